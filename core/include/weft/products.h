/* Getting inputs and publishing outputs. Tables are in the module's own memory, belong to the
 * batch, and must not change once the module is done. Each output is put exactly once, in any of
 * the module's hooks, with undefined contents. A view of the wrong type is a compile error. */
#ifndef WEFT_PRODUCTS_H
#define WEFT_PRODUCTS_H

#include <weft/ports.h>

/* Events that did not pass the module's filters have no rows in its inputs of WEFT_ROWS. Whatever
 * it writes for them is dropped. An output is the exception: its inputs may still hold rows of such
 * events, which it must skip by weft_events_of(). */
#define weft_get(ctx, port, view) weft_get_view_(ctx, (port).handle, WEFT_AS_((port).view_, view))

/* A table with room for `capacity` rows. The module writes offsets[0] to offsets[events]. With no
 * events, and in `each_event`, there is nothing to write: the table has just that many rows. */
#define weft_put(ctx, port, capacity, out)                                                         \
  weft_put_view_(ctx, (port).handle, capacity, WEFT_AS_((port).out_, out))

#define weft_put_per_event(ctx, port, out) weft_put(ctx, port, weft_events_of(ctx).count, out)

/* A table with the same rows as `like`: an input, or an output that is put already. It shares that
 * table's offsets. */
#define weft_put_like(ctx, port, like, out)                                                        \
  weft_put_view_like_(ctx, (port).handle, (like).handle, WEFT_AS_((port).out_, out))

/* A table whose size only a kernel knows. In `acquire`, take `counts`, which start as zeros, and
 * have the kernel write how many rows each row of the input `parent` gives (each event, if that has
 * one row per event). In the next hook, weft_put_counted() gives a table of just that size with its
 * offsets in place. Parent row r then has the rows first[r] to first[r + 1] - 1. A batch with too
 * many rows is split. */
#define weft_count_rows(ctx, port, parent, counts)                                                 \
  weft_count_table_rows(ctx, (port).handle, (parent).handle, counts)
#define weft_count_per_event(ctx, port, counts)                                                    \
  weft_count_table_rows(ctx, (port).handle, NULL, counts)
#define weft_put_counted(ctx, port, out, first)                                                    \
  weft_put_view_counted_(ctx, (port).handle, WEFT_AS_((port).out_, out), first)

/* After weft_count_rows(), in the same hook: an event may have at most this many rows. One with
 * more fails by itself in weft_put_counted(), before any are allocated, and the batch is run again.
 */
#define weft_cap_rows(ctx, port, most) weft_cap_table_rows(ctx, (port).handle, most)

/* Publishes `first` of the output `counted`, for later modules. For each row of the parent, this
 * table has the index of its first counted row within the event, and how many it has. */
#define WEFT_FIRST_ROW_COLUMNS(X) X(uint32_t, first) X(uint32_t, count)
WEFT_TABLE(weft_first_rows, WEFT_FIRST_ROW_COLUMNS);
#define weft_put_first(ctx, port, counted)                                                         \
  weft_put_table_first(ctx, (port).handle, (counted).handle)

/* A table that the module has put already, such as in an earlier hook. */
#define weft_get_output(ctx, port, out)                                                            \
  weft_get_output_view_(ctx, (port).handle, WEFT_AS_((port).out_, out))

/* Gives a list column of a table just put, such as `out.samples`, room for `count` values. The
 * module writes each row's start and length. */
#define weft_put_values(ctx, list, count) weft_borrow_values(ctx, list, NULL, count)

/* The same with values that exist already, in the module's kind of memory, and outlast the batch:
 * scratch memory, or an input's values. */
#define weft_borrow_values(ctx, list, values, count)                                               \
  weft_attach_values_(ctx, &(list), (list).start, values, count)

/* Lists whose lengths only a kernel knows. Put the table, name each such list, and have the kernel
 * write its lengths, which start as zeros. In the next hook, weft_put_counted_values() gives the
 * table again, with those lists' starts in place and just enough room for their values. */
#define weft_count_values(ctx, list) weft_count_list_(ctx, (list).start)
#define weft_put_counted_values(ctx, port, out)                                                    \
  weft_put_view_counted_values_(ctx, (port).handle, WEFT_AS_((port).out_, out))

/* In `each_event`, or with no events: a table that has been put, perhaps with no rows, gets `count`
 * more at its end. Its arrays may move, so this fills `out` anew. */
#define weft_add_rows(ctx, port, count, out)                                                       \
  weft_add_view_rows_(ctx, (port).handle, count, WEFT_AS_((port).out_, out))

/* Likewise gives one row a list of `count` new values, and sets its start and length. */
#define weft_add_values(ctx, list, row, count)                                                     \
  weft_add_list_(ctx, &(list), (list).start, row, count)

/* The batch owns `object` from this call on, even if it fails, and gives it to `destroy` (if not
 * null) when its devices are done. A consumer gets null if no event passed for the producer. */
#define weft_put_opaque(ctx, port, object, destroy)                                                \
  weft_put_object(ctx, (port).handle, WEFT_AS_((port).object_, object), destroy)
#define weft_get_opaque(ctx, port, object)                                                         \
  ((void)sizeof(*(port).object_ = **(object)), weft_get_object(ctx, (port).handle, object))

/* In `create`: how many rows an accumulator has. They start as zeros. */
#define weft_size_accumulator(ctx, port, rows) weft_size_port_(ctx, (port).handle, rows)

/* In a batch: the accumulator's copy on this device. Kernels of several batches may overlap, so
 * they add with atomics. An integer that overflows there wraps around unnoticed, so count in 64
 * bits. In `end_job`, weft_get() gives the sum over devices, unless the outcome is WEFT_BROKEN; in
 * `begin_run` and `end_run` it fails. */
#define weft_accumulate(ctx, port, out)                                                            \
  weft_accumulator_view_(ctx, (port).handle, WEFT_AS_((port).out_, out))

/* What the macros call. */
WEFT_API weft_status weft_get_view_(weft_context *ctx, weft_port *port, void *view);
WEFT_API weft_status weft_put_view_(weft_context *ctx, weft_port *port, uint64_t capacity,
                                    void *out);
WEFT_API weft_status weft_put_view_like_(weft_context *ctx, weft_port *port, weft_port *like,
                                         void *out);
WEFT_API weft_status weft_put_view_counted_(weft_context *ctx, weft_port *port, void *out,
                                            const uint32_t **first);
WEFT_API weft_status weft_attach_values_(weft_context *ctx, void *list, const uint32_t *start,
                                         const void *values, uint64_t count);
WEFT_API weft_status weft_get_output_view_(weft_context *ctx, weft_port *port, void *out);
WEFT_API weft_status weft_count_list_(weft_context *ctx, const uint32_t *start);
WEFT_API weft_status weft_put_view_counted_values_(weft_context *ctx, weft_port *port, void *out);
WEFT_API weft_status weft_add_view_rows_(weft_context *ctx, weft_port *port, uint32_t count,
                                         void *out);
WEFT_API weft_status weft_add_list_(weft_context *ctx, void *list, const uint32_t *start,
                                    uint32_t row, uint32_t count);
WEFT_API weft_status weft_size_port_(weft_context *ctx, weft_port *port, uint64_t rows);
WEFT_API weft_status weft_accumulator_view_(weft_context *ctx, weft_port *port, void *out);

/* Structs of different types cannot be assigned, where pointers to them would only get a warning.
 */
#define WEFT_AS_(typed, pointer) ((void)sizeof(*(typed) = *(pointer)), (pointer))

#endif
