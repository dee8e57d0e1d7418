/* Sorting, sums and searches within each event, for any type of number. They are fast whether a
 * batch has a million events of three rows or three events of a million, and give the same bits on
 * every backend and for any batch.
 *
 * Each call queues work on the module's stream and returns, as a launch does. Its results are ready
 * for the module's next kernel. Arrays are in the module's own memory, such as a column of an
 * output or scratch memory, and a result must not overlap what it is made from. An index counts
 * rows within their event, and -1 stands for none, so it can go straight into a column of links.
 *
 * The calls take scratch memory, which lasts until the batch ends. Its size is counted by the
 * table's `capacity`.
 *
 * Hooks: batch hooks, `each_event`, and `produce` of conditions and summaries.
 * Threads: that of the hook.
 * Pointers: the arrays are borrowed until the queued work is done.
 * Since: 0.2. */
#ifndef WEFT_PER_EVENT_H
#define WEFT_PER_EVENT_H

#include <weft/products.h>

/* A number for each row of a table. Bools count as 0 and 1. A table with no events counts as one
 * event. */
typedef struct weft_jagged {
  uint32_t events, capacity; /* as in weft_table */
  const uint32_t *offsets;   /* as in weft_table */
  const void *values;        /* one for each row */
  weft_type type;            /* of the values */
} weft_jagged;

/* Makes a weft_jagged from a view and an array with its rows: one of its columns, or scratch memory
 * that a kernel has filled.
 * Hooks: any.
 * Pointers: the result borrows `values` and the view's offsets. */
#define weft_by_event(view, values)                                                                \
  weft_jagged_((view).events, (view).capacity, (view).offsets, values, WEFT_TYPE_OF(values))

/* Like weft_by_event(), for a table that is only known at run time. It fails unless the table has
 * this column, with one number in each row.
 * Hooks: any.
 * Pointers: `*values` borrows the table's arrays. */
WEFT_API weft_status weft_column_by_event(const weft_table *table, const char *column,
                                          weft_jagged *values);

/* Order
 *
 * NaN comes last, in both directions, and -0 equals 0. */

/* The direction of a sort. */
typedef enum weft_direction {
  WEFT_RISING, /* the least key first */
  WEFT_FALLING /* the greatest key first */
} weft_direction;

/* Writes an index for each row: those of each event's rows, in the order of their keys. Ties keep
 * their order. It takes 8 bytes of scratch memory a row, or 12 for keys of 64 bits; and while it
 * runs, 16 more on a GPU and 8 on a CPU. */
WEFT_API weft_status weft_argsort(weft_context *ctx, weft_jagged keys, weft_direction direction,
                                  int32_t *order);

/* Where weft_search() places a value that equals some of the sorted rows. */
typedef enum weft_side {
  WEFT_LEFT, /* before them */
  WEFT_RIGHT /* after them */
} weft_side;

/* Writes for each of `values` how many of its event's `sorted` rows are less, or with WEFT_RIGHT
 * less or equal, as NumPy's searchsorted() does. Those rows must rise, and have the type of
 * `values`. If `sorted` has no events, such as bin edges in conditions, all events search the whole
 * of it. */
WEFT_API weft_status weft_search(weft_context *ctx, weft_jagged sorted, weft_jagged values,
                                 weft_side side, int32_t *places);

/* Sums and extremes
 *
 * An event's first NaN is both its least and its greatest value. These calls take about half a byte
 * of scratch memory a row. */

/* Writes for each event the index of its first least value, or -1 if it is empty. */
WEFT_API weft_status weft_argmin(weft_context *ctx, weft_jagged values, int32_t *indices);

/* Writes for each event the index of its first greatest value, or -1 if it is empty. */
WEFT_API weft_status weft_argmax(weft_context *ctx, weft_jagged values, int32_t *indices);

/* What weft_reduce() works out. */
typedef enum weft_reduction {
  WEFT_SUM,     /* the sum; 0 for an empty event */
  WEFT_MINIMUM, /* the least value; for an empty event the type's greatest, or infinity */
  WEFT_MAXIMUM  /* the greatest value; for an empty event the type's least, or minus infinity */
} weft_reduction;

/* Writes a result for each event. A minimum or maximum has the values' own type. Integers are
 * summed in 64 bits and floats in a double. The sum is then cast to the type of `results`, which
 * may be any integer type for integers, and `float` or `double` for floats.
 *
 * The order of a sum depends only on the event's own rows. Up to 32 rows are added from left to
 * right. In a longer event, each whole block of 32 rows is summed first, then each whole block of
 * 32 such blocks, and so on. The largest blocks and what is left after them are then added from
 * left to right: 70 rows are two blocks and six rows. */
#define weft_reduce(ctx, values, reduction, results)                                               \
  weft_reduce_as(ctx, values, reduction, WEFT_TYPE_OF(results), results)

/* Writes for each row the sum of its event's rows up to and including it, as weft_reduce() would
 * work that out. So an event's last sum equals its total. */
#define weft_scan(ctx, values, sums) weft_scan_as(ctx, values, WEFT_TYPE_OF(sums), sums)

/* weft_reduce() as a function, for results whose `type` is only known at run time. */
WEFT_API weft_status weft_reduce_as(weft_context *ctx, weft_jagged values, weft_reduction reduction,
                                    weft_type type, void *results);

/* weft_scan() as a function, for sums whose `type` is only known at run time. */
WEFT_API weft_status weft_scan_as(weft_context *ctx, weft_jagged values, weft_type type,
                                  void *sums);

/* Whole tables
 *
 * Each column of the output comes from the input's column of that name, and may be of any kind. If
 * the input has none, the module writes it; weft_get_output() gives the view. Lists share the
 * input's values, with no copy, and links are copied as they are. */

/* Fills an output that has been put and has its offsets. Its row r becomes row indices[r] of the
 * same event in the input, or of the whole input if that has no events. Where there is no such row,
 * it gets zeros, empty lists and links of -1. It takes 4 bytes of scratch memory a row.
 *
 * - To sort a table, weft_put_like() the input, and take the order from weft_argsort().
 * - To keep each event's leading row, weft_put_per_event(), and take from weft_argmax().
 * - To follow links or look rows up in conditions, weft_put_like() the table that has the indices.
 *
 * It fails if the output's field says `.like` the input, directly or through another port. A sorted
 * table has as many rows, but not the same ones, so links into the input would point at the wrong
 * rows. */
#define weft_take(ctx, output, input, indices)                                                     \
  weft_take_table(ctx, (output).handle, (input).handle, indices)

/* Puts an output of WEFT_ROWS with those rows of the input whose `keep`, a `bool`, is true, in
 * their order. The input must have events. It takes 8 bytes of scratch memory a row.
 * Hooks: batch hooks and `each_event`. */
#define weft_compact(ctx, output, input, keep)                                                     \
  weft_compact_table(ctx, (output).handle, (input).handle, keep)

/* weft_take() as a function, for ports that are added at run time. */
WEFT_API weft_status weft_take_table(weft_context *ctx, weft_port *output, weft_port *input,
                                     const int32_t *indices);

/* weft_compact() as a function, for ports that are added at run time.
 * Hooks: batch hooks and `each_event`. */
WEFT_API weft_status weft_compact_table(weft_context *ctx, weft_port *output, weft_port *input,
                                        const bool *keep);

/* Types */

static inline weft_jagged weft_jagged_(uint32_t events, uint32_t capacity, const uint32_t *offsets,
                                       const void *values, weft_type type) {
  weft_jagged made = {events, capacity, offsets, values, type};
  return made;
}

/* clang-format off */
#ifdef __cplusplus
#define WEFT_TYPE_CASE_(code, c_type, name)                                                        \
  extern "C++" constexpr weft_type weft_type_of_(const c_type *) { return code; }
WEFT_TYPES(WEFT_TYPE_CASE_)
WEFT_TYPE_CASE_(WEFT_U8, bool, )
#define WEFT_TYPE_OF(pointer) weft_type_of_(static_cast<decltype(+(pointer))>(nullptr))
#else
#define WEFT_TYPE_CASE_(code, c_type, name) c_type: code,

/* Gives the weft_type of the numbers or bools that `pointer` points to. */
#define WEFT_TYPE_OF(pointer) _Generic(*(pointer), WEFT_TYPES(WEFT_TYPE_CASE_) bool: WEFT_U8)
#endif
/* clang-format on */

#endif
