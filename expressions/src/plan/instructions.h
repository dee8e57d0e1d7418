/* A pass runs a list of instructions for each instance of a level. They work on registers, each of
 * which holds a word. For kernels and host code. */
#ifndef WEFT_EXPRESSIONS_INSTRUCTIONS_H
#define WEFT_EXPRESSIONS_INSTRUCTIONS_H

#include "graph/operations.h"

#include <weft/histogram.h>
#include <weft/reasons.h>

enum { REGISTERS = 48, MOST_OPERANDS = WEFT_MAX_AXES + 2, NO_REGISTER = 255 };

/* A fill has these operands, then its axes. It lacks the first two if they are NO_REGISTER. */
enum { FILL_MASK, FILL_WEIGHT, FILL_AXES };

/* An array of parents has this many more entries than there are children, for the CPU's variant. */
enum { PARENTS_SPARE = 16 };

typedef struct instruction {
  uint8_t op, to;
  uint8_t from[MOST_OPERANDS];
  uint32_t type; /* of the array */
  uint32_t size; /* of the array, or as much of it as an index can reach */
  uint64_t constant;
  void *array;
} instruction;

/* How many instances a level has. On a GPU, the host may know only a bound. */
typedef struct instances {
  const uint32_t *count_at; /* null if the bound is exact */
  uint32_t capacity;
} instances;

WEFT_FUNCTION uint32_t count_of(instances of) {
  return of.count_at ? *of.count_at : of.capacity;
}

/* X(type, its C type, the word for an `item`, the item for a `word`). Words in memory are i64. */
/* clang-format off */
#define ARRAY_TYPES(X)                                                                             \
  X(WEFT_U8, uint8_t, item, word) X(WEFT_U16, uint16_t, item, word)                                \
  X(WEFT_U32, uint32_t, item, word) X(WEFT_U64, uint64_t, item, word)                              \
  X(WEFT_I8, int8_t, (int64_t)item, word) X(WEFT_I16, int16_t, (int64_t)item, word)                \
  X(WEFT_I32, int32_t, (int64_t)item, word) X(WEFT_I64, int64_t, item, word)                       \
  X(WEFT_F32, float, of_float(item), as_float(word))                                               \
  X(WEFT_F64, double, of_float(item), as_float(word))

#define LOAD_CASE(code, c_type, to_word, to_item)                                                  \
  case code: { const c_type item = ((const c_type *)array)[at]; return (uint64_t)(to_word); }
WEFT_FUNCTION uint64_t load_word(const void *array, uint32_t type, uint64_t at) {
  switch (type) {
    ARRAY_TYPES(LOAD_CASE)
    default: return 0;
  }
}

#define STORE_CASE(code, c_type, to_word, to_item)                                                 \
  case code: ((c_type *)array)[at] = (c_type)(to_item); break;
WEFT_FUNCTION void store_word(void *array, uint32_t type, uint64_t at, uint64_t word) {
  switch (type) {
    ARRAY_TYPES(STORE_CASE)
    default: break;
  }
}
/* clang-format on */

/* As in NumPy, a NaN is above all numbers. */
WEFT_FUNCTION uint64_t search_sorted(const instruction *it, uint64_t first, uint64_t count,
                                     double wanted) {
  uint64_t low = 0, high = first < it->size && count <= it->size - first ? count : 0;
  while (low < high) {
    const uint64_t middle = low + (high - low) / 2,
                   word = load_word(it->array, it->type, first + middle);
    const double found = it->type >= WEFT_F32   ? as_float(word)
                         : it->type == WEFT_U64 ? (double)word
                                                : (double)(int64_t)word;
    if ((int64_t)float_order(found) < (int64_t)float_order(wanted) + (int64_t)it->constant)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

#endif
