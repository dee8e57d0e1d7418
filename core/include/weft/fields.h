/* A module declares its parameters, inputs and outputs as a list of fields, ended by `{0}`. Each
 * field names a member of the module's struct, which Weft fills from the configuration's key of
 * that name. The names `type`, `backend`, `require`, `veto` and `runs` are reserved.
 *
 *   static const weft_field fields[] = {
 *       WEFT_INPUT(hot_pixels, digis, pixel_digis, WEFT_ROWS, "the pixels that were hit"),
 *       WEFT_PARAM(hot_pixels, threshold, "in ADC counts", .fallback = "100", .max = 255),
 *       {0}};
 *
 * Since: 0.1. */
#ifndef WEFT_FIELDS_H
#define WEFT_FIELDS_H

#include <weft/bins.h>
#include <weft/table.h>

/* What a member can hold
 *
 * The job owns the memory of these, as it owns that of text parameters. */

/* A list of texts. */
typedef struct weft_texts {
  uint32_t count;           /* how many there are */
  const char *const *items; /* the texts */
} weft_texts;

/* A list of floating-point numbers. */
typedef struct weft_numbers {
  uint32_t count;      /* how many there are */
  const double *items; /* the numbers */
} weft_numbers;

/* A list of integers. */
typedef struct weft_integers {
  uint32_t count;       /* how many there are */
  const int64_t *items; /* the integers */
} weft_integers;

/* A parameter of any shape that YAML can have, such as a map from names to expressions. Numbers are
 * left as text. The whole is always a list or a map: a single value becomes a list of one.
 * Since: 0.2. */
typedef struct weft_tree {
  /* WEFT_TREE_TEXT for a single value, WEFT_TREE_LIST for a list, and WEFT_TREE_MAP for a map. */
  enum { WEFT_TREE_TEXT, WEFT_TREE_LIST, WEFT_TREE_MAP } kind;
  const char *key;               /* its key, if it is in a map; else null */
  const char *text;              /* a single value's text; else null */
  const char *location;          /* such as "job.yaml:12", to begin a message */
  uint32_t count;                /* the items of a list or map */
  const struct weft_tree *items; /* in the order written, without a map's keys that are `null` */
} weft_tree;

/* An analyzer's key `per`. Besides their total, Weft then keeps its accumulators for each run or
 * block. The analyzer needs no code for that. Since: 0.2. */
typedef enum weft_period {
  WEFT_PER_JOB, /* only the total */
  WEFT_PER_RUN, /* the sums of each run too */
  WEFT_PER_LUMI /* the sums of each luminosity block too */
} weft_period;

/* What a port is connected to, such as one entry of an output's `products`. */
typedef struct weft_product {
  const char *name;          /* the entry's key or the port's name, such as "digis" */
  const char *origin;        /* the product's full name, such as "unpack.digis" */
  weft_port *port;           /* for weft_get_table() */
  const weft_schema *schema; /* its columns */
  weft_extent extent;        /* how its rows relate to events */
  /* WEFT_OF_EVENTS if each batch has it. Otherwise it has no events, and is WEFT_OF_CONDITIONS,
   * WEFT_OF_ACCUMULATOR or WEFT_OF_SUMMARY, by what made it. */
  enum { WEFT_OF_EVENTS, WEFT_OF_CONDITIONS, WEFT_OF_ACCUMULATOR, WEFT_OF_SUMMARY } role;
  weft_period per; /* of an accumulator; see weft_get_batch_sums(). Since: 0.2. */
  uint32_t rows;   /* how many an accumulator has. Since: 0.2. */
} weft_product;

/* The products that an output keeps. After those that were listed come the job's other accumulators
 * and summaries. Each of those is named LABEL_NAME, or LABEL if it is a module's only histogram. */
typedef struct weft_products {
  uint32_t count;            /* how many there are */
  const weft_product *items; /* the products */
} weft_products;

/* Fields */

/* What a field is, and so which type its member has. */
typedef enum weft_field_kind {
  WEFT_FIELD_FLAG = 1,    /* a `bool` */
  WEFT_FIELD_I32,         /* an `int32_t` */
  WEFT_FIELD_U32,         /* a `uint32_t` */
  WEFT_FIELD_I64,         /* an `int64_t` */
  WEFT_FIELD_U64,         /* a `uint64_t` */
  WEFT_FIELD_F32,         /* a `float` */
  WEFT_FIELD_F64,         /* a `double` */
  WEFT_FIELD_TEXT,        /* a `const char *` */
  WEFT_FIELD_TEXTS,       /* a weft_texts */
  WEFT_FIELD_NUMBERS,     /* a weft_numbers */
  WEFT_FIELD_INTEGERS,    /* a weft_integers */
  WEFT_FIELD_CHOICE,      /* an `int`; see WEFT_CHOICE */
  WEFT_FIELD_BYTES,       /* a `uint64_t`; see WEFT_BYTES */
  WEFT_FIELD_FILE,        /* a `const char *`; see WEFT_FILE */
  WEFT_FIELD_FILES,       /* a weft_texts; see WEFT_FILES */
  WEFT_FIELD_PRODUCTS,    /* a weft_products; see WEFT_PRODUCTS */
  WEFT_FIELD_INPUT,       /* a port; see WEFT_INPUT */
  WEFT_FIELD_OUTPUT,      /* a port; see WEFT_OUTPUT */
  WEFT_FIELD_ACCUMULATOR, /* a port; see WEFT_ACCUMULATOR */
  WEFT_FIELD_TREE         /* a `const weft_tree *`. Since: 0.2. */
} weft_field_kind;

/* One parameter, input or output of a module type. The macros below fill it in. A type that is made
 * at run time can do so itself: a parameter needs only `name`, `kind` and `offset`. */
typedef struct weft_field {
  const char *name;          /* its key in the configuration, or an output's name */
  weft_field_kind kind;      /* what it is */
  size_t offset;             /* of its member in the module's struct */
  const weft_schema *schema; /* a port's columns; null for an input that takes any table */
  weft_extent extent;        /* how a port's rows relate to events */
  const char *choices;       /* the names of a choice, such as "fast|exact" */
  const char *help;          /* what `weft describe` prints */
  const char *fallback;      /* the default, as YAML; with none the key is required */
  /* It may be left out although it has no default. Its member then stays zero, so an input has a
   * null `handle`. See weft_given(). */
  bool optional;
  /* The range of a number, or of each in a list. In the macros, a side that is left out has no
   * limit. In a field that is filled by hand, 0 means no limit unless the two make a range: {0, 0}
   * is any number, {1, 0} is 1 or more, and {0, 9} is 0 to 9. */
  double min, max;
  /* It cannot change the results, so it may differ between shards and on resuming. Since: 0.2. */
  bool untracked;
  /* The name of another port that has the same rows. An output must then be put with
   * weft_put_like(). For an input, the job is refused if the two come from tables with other rows,
   * or if a filter acts on only one. Two tables of a source cannot be checked ahead, so the job
   * stops at the first event in which they differ. The job warns of inputs that do not say `like`,
   * but would have the same rows if it were not for a filter. Since: 0.2. */
  const char *like;
  const char *written_;
  const weft_binning *binning; /* the axes of a histogram. Since: 0.2. */
  void *reserved_[2];
} weft_field;

/* Macros for fields
 *
 * `module` is the type of the module's struct. In all but the histograms, `...` is the help text,
 * and then any of `.fallback`, `.optional`, `.untracked`, `.min` and `.max`, or for a port `.like`:
 * see weft_field. A member of the wrong type is a compile error. In C++ these need C++17. */

/* Declares a parameter. Its member is a `bool`, an integer of 32 or 64 bits, a `float`, a `double`
 * or a `const char *`; or a weft_texts, weft_numbers or weft_integers; or a `const weft_tree *`. */
#define WEFT_PARAM(module, member, ...)                                                            \
  WEFT_FIELD_OF_KIND_(module, member, WEFT_KIND_OF_(((module *)0)->member), NULL, WEFT_ROWS, NULL, \
                      __VA_ARGS__)

/* Declares a choice among `names`, which reads like "fast|exact". Its member is an `int`, and gets
 * the index of the name. */
#define WEFT_CHOICE(module, member, names, ...)                                                    \
  WEFT_FIELD_(module, member, int, WEFT_FIELD_CHOICE, NULL, WEFT_ROWS, names, __VA_ARGS__)

/* Declares a size, which is written like 4096, 500MB or 2GiB. Its member is a `uint64_t`. */
#define WEFT_BYTES(module, member, ...)                                                            \
  WEFT_PLAIN_FIELD_(module, member, uint64_t, WEFT_FIELD_BYTES, __VA_ARGS__)

/* Declares a file that the module reads. It must exist, and enters the job's provenance. Its member
 * is a `const char *`. */
#define WEFT_FILE(module, member, ...)                                                             \
  WEFT_PLAIN_FIELD_(module, member, const char *, WEFT_FIELD_FILE, __VA_ARGS__)

/* Like WEFT_FILE, for a list of files and patterns. Each pattern is expanded in sorted order. Its
 * member is a weft_texts. */
#define WEFT_FILES(module, member, ...)                                                            \
  WEFT_PLAIN_FIELD_(module, member, weft_texts, WEFT_FIELD_FILES, __VA_ARGS__)

/* Declares the products that an output keeps, which may be any tables. Its member is a
 * weft_products. */
#define WEFT_PRODUCTS(module, member, ...)                                                         \
  WEFT_PLAIN_FIELD_(module, member, weft_products, WEFT_FIELD_PRODUCTS, __VA_ARGS__)

/* Declares an input. `table` is a name given to WEFT_TABLE, and the member has the type
 * `TABLE_port`. An input of WEFT_NO_EVENTS takes conditions, or in a summary also results.
 *
 * It takes any product that has its columns, by name and type, so it need declare only those that
 * it reads. It may read bools as `uint8_t`, and links as `int32_t`. The job warns if a column is
 * offered in another unit. */
#define WEFT_INPUT(module, member, table, extent, ...)                                             \
  WEFT_FIELD_(module, member, table##_port, WEFT_FIELD_INPUT, &table##_schema, extent, NULL,       \
              __VA_ARGS__)

/* Declares an output. `table` is a name given to WEFT_TABLE, and the member has the type
 * `TABLE_port`. Conditions and summaries have only outputs of WEFT_NO_EVENTS, and no other module
 * has those. Analyzers, outputs and services have none at all. */
#define WEFT_OUTPUT(module, member, table, extent, ...)                                            \
  WEFT_FIELD_(module, member, table##_port, WEFT_FIELD_OUTPUT, &table##_schema, extent, NULL,      \
              __VA_ARGS__)

/* Declares an input that takes any table with events, for weft_get_table(). Its member is a
 * `weft_port *`. It sees bools as WEFT_U8 and links as WEFT_I32. It takes arrays and texts only if
 * the module's type sets `any_columns`. */
#define WEFT_ANY_INPUT(module, member, ...)                                                        \
  WEFT_PLAIN_FIELD_(module, member, weft_port *, WEFT_FIELD_INPUT, __VA_ARGS__)

/* Declares an analyzer's accumulator: a table that it adds to, and that Weft sums over devices and
 * shards. Its member has the type `TABLE_port`. See weft_size_accumulator() and weft_accumulate().
 *
 * Its columns are numbers or fixed arrays of them, and each must be a sum: keep a total and a
 * count, and let a summary work out the mean. A `float` gets a warning, since it stops counting at
 * 2^24. HDF5 outputs store it as `/job/LABEL_NAME`, and save it as the job runs, so the job can be
 * resumed. */
#define WEFT_ACCUMULATOR(module, member, table, ...)                                               \
  WEFT_FIELD_(module, member, table##_port, WEFT_FIELD_ACCUMULATOR, &table##_schema,               \
              WEFT_NO_EVENTS, NULL, __VA_ARGS__)

/* Declares an analyzer's histogram, which counts in 64 bits. Its member is a `weft_port *`, for
 * weft_get_histogram(). `...` is a weft_axis for each of one to four axes, such as
 * `{.bins = 60, .low = 60, .high = 120, .label = "mass"}`.
 *
 * A histogram is an accumulator, so it is stored, resumed and merged like one. `weft merge` refuses
 * files whose axes differ, even in a label or unit.
 *
 * Since: 0.2. */
#define WEFT_HISTOGRAM(module, member, help, ...)                                                  \
  WEFT_HISTOGRAM_(module, member, help, weft_counts, false, __VA_ARGS__)

/* Like WEFT_HISTOGRAM, but each fill has a weight. See weft_weights. Since: 0.2. */
#define WEFT_WEIGHTED_HISTOGRAM(module, member, help, ...)                                         \
  WEFT_HISTOGRAM_(module, member, help, weft_weights, true, __VA_ARGS__)

/* The rest is how the macros above work. The last arguments are kept as text too, since nothing
 * else tells `.min = 0` from no `.min` at all. */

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
