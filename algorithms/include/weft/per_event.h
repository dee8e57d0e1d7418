/* Algorithms on the rows of each event: see docs/algorithms.md. A module calls them in a hook. They
 * queue work on its stream, take scratch memory from its context, and give the same bits on every
 * backend and for any batch. Arrays are in the module's own memory, and a result must not overlap
 * what it is made from. An index counts rows within their event, and -1 stands for none. */
#ifndef WEFT_PER_EVENT_H
#define WEFT_PER_EVENT_H

#include <weft/products.h>

/* A number for each row of a table. A table with no events counts as one event. */
typedef struct weft_jagged {
  uint32_t events, capacity;
  const uint32_t *offsets;
  const void *values;
  weft_type type;
} weft_jagged;

/* `values` is a column of the view, or any other array with its rows. */
#define weft_by_event(view, values)                                                                \
  weft_jagged_((view).events, (view).capacity, (view).offsets, values, WEFT_TYPE_OF(values))

/* The same at run time. Fails unless the table has this column, with one number per row. */
WEFT_API weft_status weft_column_by_event(const weft_table *table, const char *column,
                                          weft_jagged *values);

/* Order. NaN comes last, and -0 equals 0. */

typedef enum weft_direction { WEFT_RISING, WEFT_FALLING } weft_direction;

/* For each event, the indices of its rows in the order of their keys. Ties keep their order. */
WEFT_API weft_status weft_argsort(weft_context *ctx, weft_jagged keys, weft_direction direction,
                                  int32_t *order);

typedef enum weft_side { WEFT_LEFT, WEFT_RIGHT } weft_side;

/* For each of `values`, how many of its event's `sorted` rows are less, or for WEFT_RIGHT less or
 * equal. Both have one type. If `sorted` has no events, all events search the whole of it. */
WEFT_API weft_status weft_search(weft_context *ctx, weft_jagged sorted, weft_jagged values,
                                 weft_side side, int32_t *places);

/* One result for each event. A NaN is both the least and the greatest value. */

/* The index of the first least or greatest value. */
WEFT_API weft_status weft_argmin(weft_context *ctx, weft_jagged values, int32_t *indices);
WEFT_API weft_status weft_argmax(weft_context *ctx, weft_jagged values, int32_t *indices);

typedef enum weft_reduction { WEFT_SUM, WEFT_MINIMUM, WEFT_MAXIMUM } weft_reduction;

/* Integers are summed in 64 bits and floats in a double, and then cast to the results' type, which
 * is of the same kind. A minimum or maximum has the values' own type. An empty event gets 0, the
 * type's greatest value or its least: for a float, an infinity. */
#define weft_reduce(ctx, values, reduction, results)                                               \
  weft_reduce_as(ctx, values, reduction, WEFT_TYPE_OF(results), results)

/* For each row, what weft_reduce() gives as the sum of its event up to and including it. */
#define weft_scan(ctx, values, sums) weft_scan_as(ctx, values, WEFT_TYPE_OF(sums), sums)

WEFT_API weft_status weft_reduce_as(weft_context *ctx, weft_jagged values, weft_reduction reduction,
                                    weft_type type, void *results);
WEFT_API weft_status weft_scan_as(weft_context *ctx, weft_jagged values, weft_type type,
                                  void *sums);

/* Whole tables. Each column of the output comes from the input's column of that name. If there is
 * none, the module writes it; weft_get_output() gives the view. Lists share the input's values. */

/* Fills an output that has been put and has its offsets. Its row r becomes row indices[r] of the
 * same event in the input, or of the whole input if that has no events. Where there is no such row
 * it gets zeros, empty lists and links of -1. The output must not be declared `.like` the input. */
#define weft_take(ctx, output, input, indices)                                                     \
  weft_take_table(ctx, (output).handle, (input).handle, indices)

/* Puts an output that has those rows of the input whose `keep` is true, in their order. */
#define weft_compact(ctx, output, input, keep)                                                     \
  weft_compact_table(ctx, (output).handle, (input).handle, keep)

WEFT_API weft_status weft_take_table(weft_context *ctx, weft_port *output, weft_port *input,
                                     const int32_t *indices);
WEFT_API weft_status weft_compact_table(weft_context *ctx, weft_port *output, weft_port *input,
                                        const bool *keep);

/* How the macros above work. WEFT_TYPE_OF() takes a pointer to numbers or bools. */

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
#define WEFT_TYPE_OF(pointer) _Generic(*(pointer), WEFT_TYPES(WEFT_TYPE_CASE_) bool: WEFT_U8)
#endif
/* clang-format on */

#endif
