/* A list with every macro of <weft/fields.h>, to be compiled as C and as C++. */
#ifndef EVERY_FIELD_H
#define EVERY_FIELD_H

#include <weft/module.h>

#define COUNT_COLUMNS(X) X(uint64_t, count)
WEFT_TABLE(counts, COUNT_COLUMNS);

typedef struct every {
  bool flag;
  int32_t i32;
  uint32_t u32;
  int64_t i64;
  uint64_t u64, bytes;
  float f32;
  double f64;
  const char *text, *file;
  weft_texts texts, files;
  weft_numbers numbers;
  weft_integers integers;
  const weft_tree *tree;
  int choice;
  weft_products products;
  counts_port input, output, accumulator;
  weft_port *any, *histogram;
} every;

#define EVERY_FIELD                                                                                \
  WEFT_PARAM(every, flag, "a flag"),                                                               \
      WEFT_PARAM(every, i32, "a number, with a comma", .max = 0, .min = -5),                       \
      WEFT_PARAM(every, u32, "all", .max = 9, .untracked = true, .min = 1, .optional = true,       \
                 .fallback = "2"),                                                                 \
      WEFT_PARAM(every, i64, "a last comma", .min = 0, ), WEFT_PARAM(every, u64, "u64"),           \
      WEFT_PARAM(every, f32, "f32"), WEFT_PARAM(every, f64, "f64"),                                \
      WEFT_PARAM(every, text, "text"), WEFT_PARAM(every, texts, "texts"),                          \
      WEFT_PARAM(every, numbers, "numbers"), WEFT_PARAM(every, integers, "integers"),              \
      WEFT_PARAM(every, tree, "tree"),                                                             \
      WEFT_CHOICE(every, choice, "a|b", "choice", .fallback = "b"),                                \
      WEFT_BYTES(every, bytes, "bytes"), WEFT_FILE(every, file, "file", .optional = true),         \
      WEFT_FILES(every, files, "files"), WEFT_PRODUCTS(every, products, "products"),               \
      WEFT_INPUT(every, input, counts, WEFT_PER_EVENT, "input", .optional = true),                 \
      WEFT_OUTPUT(every, output, counts, WEFT_ROWS, "output", .like = "any"),                      \
      WEFT_ANY_INPUT(every, any, "any"),                                                           \
      WEFT_ACCUMULATOR(every, accumulator, counts, "accumulator"),                                 \
      WEFT_WEIGHTED_HISTOGRAM(every, histogram, "histogram", {2, 0, 1, "x"},                       \
                              {3, -1, 1, "y", "cm"})

WEFT_EXTERN const weft_field *fields_from_cxx(void);

#endif
