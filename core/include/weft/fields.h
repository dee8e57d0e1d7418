/* A module declares its parameters, inputs and outputs as a list of fields, ended by `{0}`. Each
 * names a member of the module's struct, which the framework fills from the key of that name. */
#ifndef WEFT_FIELDS_H
#define WEFT_FIELDS_H

#include <weft/bins.h>
#include <weft/table.h>

/* Lists that a member can hold. The job owns their memory, as it owns text parameters. */
typedef struct weft_texts {
  uint32_t count;
  const char *const *items;
} weft_texts;

typedef struct weft_numbers {
  uint32_t count;
  const double *items;
} weft_numbers;

typedef struct weft_integers {
  uint32_t count;
  const int64_t *items;
} weft_integers;

/* A parameter of any shape, such as a map from names to expressions. Numbers are still text. The
 * whole is a list or a map, since a single value stands for a list of one. */
typedef struct weft_tree {
  enum { WEFT_TREE_TEXT, WEFT_TREE_LIST, WEFT_TREE_MAP } kind;
  const char *key;      /* within a map; else null */
  const char *text;     /* of WEFT_TREE_TEXT; else null */
  const char *location; /* such as "job.yaml:12", to begin a message */
  uint32_t count;
  const struct weft_tree *items; /* as they were written, less a map's keys that are `null` */
} weft_tree;

/* An analyzer's key `per`: besides their total, its accumulators are kept for each of these. */
typedef enum weft_period { WEFT_PER_JOB, WEFT_PER_RUN, WEFT_PER_LUMI } weft_period;

/* One entry of an output's `products`. After those come the job's accumulators and summaries that
 * were not listed, each named LABEL_NAME, or LABEL for a module's only histogram. */
typedef struct weft_product {
  const char *name;   /* the key, such as "digis" */
  const char *origin; /* such as "unpack.digis" */
  weft_port *port;
  const weft_schema *schema;
  weft_extent extent;
  enum { WEFT_OF_EVENTS, WEFT_OF_CONDITIONS, WEFT_OF_ACCUMULATOR, WEFT_OF_SUMMARY } role;
  weft_period per; /* of an accumulator; see weft_get_batch_sums() */
  uint32_t rows;   /* of an accumulator */
} weft_product;

typedef struct weft_products {
  uint32_t count;
  const weft_product *items;
} weft_products;

typedef enum weft_field_kind {
  WEFT_FIELD_FLAG = 1, /* bool */
  WEFT_FIELD_I32,
  WEFT_FIELD_U32,
  WEFT_FIELD_I64,
  WEFT_FIELD_U64,
  WEFT_FIELD_F32,
  WEFT_FIELD_F64,
  WEFT_FIELD_TEXT,     /* const char * */
  WEFT_FIELD_TEXTS,    /* weft_texts */
  WEFT_FIELD_NUMBERS,  /* weft_numbers */
  WEFT_FIELD_INTEGERS, /* weft_integers */
  WEFT_FIELD_CHOICE,
  WEFT_FIELD_BYTES,
  WEFT_FIELD_FILE,
  WEFT_FIELD_FILES,
  WEFT_FIELD_PRODUCTS,
  WEFT_FIELD_INPUT,
  WEFT_FIELD_OUTPUT,
  WEFT_FIELD_ACCUMULATOR,
  WEFT_FIELD_TREE /* const weft_tree * */
} weft_field_kind;

typedef struct weft_field {
  const char *name;
  weft_field_kind kind;
  size_t offset;
  const weft_schema *schema; /* of a port; null on an input that takes any table */
  weft_extent extent;
  const char *choices;
  const char *help;
  const char *fallback; /* the default, as YAML */
  bool optional;        /* may be left out although it has no default; the member stays zero */
  /* The range of a number, or of each in a list. In the macros, a limit that is left out is open.
   * In a field that is filled by hand, a limit of 0 is open unless the two make a range: {0, 0} is
   * any number, {1, 0} is 1 or more, and {0, 9} is 0 to 9. */
  double min, max;
  bool untracked; /* cannot change the results, so it may differ on resuming or in a shard */
  /* The name of another port. An output has its rows, and is put with weft_put_like(). An input
   * must have them, or the job is refused. */
  const char *like;
  const char *written_;
  const weft_binning *binning; /* of an accumulator that is a histogram */
  void *reserved_[2];
} weft_field;

/* In each macro `...` is the help text, then any of .fallback, .optional, .untracked, .min
 * and .max, or for a port .like. C++ must be C++17 or later. */

/* A flag, number, text, list or tree, by the member's type. */
#define WEFT_PARAM(module, member, ...)                                                            \
  WEFT_FIELD_OF_KIND_(module, member, WEFT_KIND_OF_(((module *)0)->member), NULL, WEFT_ROWS, NULL, \
                      __VA_ARGS__)

/* An int: the index of one of `names`, which reads like "deflate|none". */
#define WEFT_CHOICE(module, member, names, ...)                                                    \
  WEFT_FIELD_(module, member, int, WEFT_FIELD_CHOICE, NULL, WEFT_ROWS, names, __VA_ARGS__)

/* A uint64_t, written like 4096, 500MB or 2GiB. */
#define WEFT_BYTES(module, member, ...)                                                            \
  WEFT_PLAIN_FIELD_(module, member, uint64_t, WEFT_FIELD_BYTES, __VA_ARGS__)

/* A file that the module reads, or a list of files and patterns, each expanded in sorted order.
 * They must exist, and enter the job's provenance. */
#define WEFT_FILE(module, member, ...)                                                             \
  WEFT_PLAIN_FIELD_(module, member, const char *, WEFT_FIELD_FILE, __VA_ARGS__)
#define WEFT_FILES(module, member, ...)                                                            \
  WEFT_PLAIN_FIELD_(module, member, weft_texts, WEFT_FIELD_FILES, __VA_ARGS__)

/* The products that an output keeps. */
#define WEFT_PRODUCTS(module, member, ...)                                                         \
  WEFT_PLAIN_FIELD_(module, member, weft_products, WEFT_FIELD_PRODUCTS, __VA_ARGS__)

/* A port, whose member has the type `table_port`. An input of WEFT_NO_EVENTS takes conditions. */
#define WEFT_INPUT(module, member, table, extent, ...)                                             \
  WEFT_FIELD_(module, member, table##_port, WEFT_FIELD_INPUT, &table##_schema, extent, NULL,       \
              __VA_ARGS__)
#define WEFT_OUTPUT(module, member, table, extent, ...)                                            \
  WEFT_FIELD_(module, member, table##_port, WEFT_FIELD_OUTPUT, &table##_schema, extent, NULL,      \
              __VA_ARGS__)

/* An input that takes any table with events. Its member is a weft_port *. */
#define WEFT_ANY_INPUT(module, member, ...)                                                        \
  WEFT_PLAIN_FIELD_(module, member, weft_port *, WEFT_FIELD_INPUT, __VA_ARGS__)

/* An analyzer's table that is summed over devices and shards. It has no list column. */
#define WEFT_ACCUMULATOR(module, member, table, ...)                                               \
  WEFT_FIELD_(module, member, table##_port, WEFT_FIELD_ACCUMULATOR, &table##_schema,               \
              WEFT_NO_EVENTS, NULL, __VA_ARGS__)

/* An analyzer's histogram, whose member is a weft_port *. `...` is a weft_axis for each axis, such
 * as {.bins = 60, .low = 60, .high = 120, .label = "mass"}. */
#define WEFT_HISTOGRAM(module, member, help, ...)                                                  \
  WEFT_HISTOGRAM_(module, member, help, weft_counts, false, __VA_ARGS__)
#define WEFT_WEIGHTED_HISTOGRAM(module, member, help, ...)                                         \
  WEFT_HISTOGRAM_(module, member, help, weft_weights, true, __VA_ARGS__)

/* The rest is how the macros above work. A member of another type is a compile error. The last
 * arguments are kept as text too, since nothing else tells `.min = 0` from no `.min` at all. */

#define WEFT_PLAIN_FIELD_(module, member, type, kind, ...)                                         \
  WEFT_FIELD_(module, member, type, kind, NULL, WEFT_ROWS, NULL, __VA_ARGS__)
#define WEFT_FIELD_(module, member, type, kind, ...)                                               \
  WEFT_FIELD_OF_KIND_(module, member, WEFT_IF_TYPE_(((module *)0)->member, type, kind), __VA_ARGS__)
#define WEFT_HISTOGRAM_(module, member, help, table, weighted, ...)                                \
  WEFT_FIELD_(module, member, weft_port *, WEFT_FIELD_ACCUMULATOR, &table##_schema,                \
              WEFT_NO_EVENTS, NULL, help, .binning = WEFT_BINNING_(weighted, __VA_ARGS__))

/* clang-format off */
#define WEFT_PARAMETER_TYPES_(X)                                                                   \
  X(bool, FLAG) X(int32_t, I32) X(uint32_t, U32) X(int64_t, I64) X(uint64_t, U64) X(float, F32)    \
  X(double, F64) X(const char *, TEXT) X(weft_texts, TEXTS) X(weft_numbers, NUMBERS)               \
  X(weft_integers, INTEGERS) X(const weft_tree *, TREE)

#ifndef __cplusplus

#define WEFT_FIELD_OF_KIND_(module, member, kind, schema, extent, choices, ...)                    \
  {#member, kind, offsetof(module, member), schema, extent, choices,                               \
   .written_ = #__VA_ARGS__, .help = __VA_ARGS__}
#define WEFT_BINNING_(weighted, ...) (&(const weft_binning){{__VA_ARGS__}, weighted})
#define WEFT_IF_TYPE_(member, type, kind) _Generic(member, type: kind)
#define WEFT_KIND_CASE_(type, kind) , type: WEFT_FIELD_##kind
#define WEFT_KIND_OF_(member) _Generic(member WEFT_PARAMETER_TYPES_(WEFT_KIND_CASE_))
/* clang-format on */

#else

/* C++ has no designators in any order, so each becomes an assignment. */
#define WEFT_FIELD_OF_KIND_(module, member, its_kind, its_schema, its_extent, its_choices, ...)    \
  [] {                                                                                             \
    weft_field weft_field_ = {};                                                                   \
    weft_field_.name = #member;                                                                    \
    weft_field_.kind = its_kind;                                                                   \
    weft_field_.offset = offsetof(module, member);                                                 \
    weft_field_.schema = its_schema;                                                               \
    weft_field_.extent = its_extent;                                                               \
    weft_field_.choices = its_choices;                                                             \
    weft_field_.written_ = #__VA_ARGS__;                                                           \
    WEFT_ASSIGN_(weft_field_, .help = __VA_ARGS__, .name, .name, .name, .name, .name, .name)       \
    return weft_field_;                                                                            \
  }()
#define WEFT_ASSIGN_(to, a, b, c, d, e, f, ...)                                                    \
  (void)(to a), (void)(to b), (void)(to c), (void)(to d), (void)(to e), (void)(to f);
#define WEFT_BINNING_(weighted, ...)                                                               \
  ([] {                                                                                            \
    static const weft_binning weft_binning_ = {{__VA_ARGS__}, weighted};                           \
    return &weft_binning_;                                                                         \
  }())

extern "C++" {
template <typename T> struct weft_type_of_member_ {};
template <typename T>
constexpr weft_field_kind weft_if_type_(weft_type_of_member_<T>, weft_field_kind kind) {
  return kind;
}
#define WEFT_KIND_CASE_(type, kind)                                                                \
  constexpr weft_field_kind weft_kind_of_(weft_type_of_member_<type>) {                            \
    return WEFT_FIELD_##kind;                                                                      \
  }
WEFT_PARAMETER_TYPES_(WEFT_KIND_CASE_)
}
#define WEFT_IF_TYPE_(member, type, kind)                                                          \
  weft_if_type_<type>(weft_type_of_member_<decltype(member)>(), kind)
#define WEFT_KIND_OF_(member) weft_kind_of_(weft_type_of_member_<decltype(member)>())

#endif
#endif
