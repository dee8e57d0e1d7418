/* Getting inputs and putting outputs. `port` is a member of the module's struct that a field
 * declares. A view of the wrong type is a compile error.
 *
 * Tables are in the module's own memory. Each output is put exactly once for a batch, in any of the
 * hooks that the batch goes through. It starts with undefined contents, and must not change once
 * the module is done. It has at most WEFT_MAX_ROWS rows, and a batch that needs more is halved.
 *
 * Hooks: batch hooks, `each_event`, `read`, `load`, and `produce` of conditions and summaries.
 * Threads: that of the hook.
 * Pointers: Weft owns the table, which lasts as long as the batch. Conditions last while they are
 *   in use, and summaries until the job is destroyed.
 * Since: 0.1. */
#ifndef WEFT_PRODUCTS_H
#define WEFT_PRODUCTS_H

#include <weft/ports.h>

/* Fills `*view` with an input, ready for work on weft_stream_of(). Conditions are those whose range
 * covers the batch.
 *
 * If the module has `require` or `veto`, or an event has failed, some events have not passed. They
 * keep their index in the batch, and `passed` is 0 for them in weft_events_of().
 *
 * - Inputs of WEFT_ROWS have no rows for them. But those of a WEFT_WRITER may, so it must skip
 *   them.
 * - Inputs of WEFT_PER_EVENT still have their row, so an analyzer must look at `passed`.
 * - Whatever the module writes for them is dropped. Its outputs get no rows, or if they have one
 *   per event, zeros and links of -1. Its readers do not inherit its filters, and see those events
 *   too.
 *
 * Hooks: batch hooks and `each_event`. For tables with no events also `begin_job`, `begin_run`,
 *   `end_run`, `end_job`, `create_workspace`, and `produce` of conditions and summaries. But
 *   conditions that vary cannot be read outside a run, nor accumulators before the last run has
 *   ended. */
#define weft_get(ctx, port, view) weft_get_view_(ctx, (port).handle, WEFT_AS_((port).view_, view))

/* Puts an output with room for `capacity` rows, and fills `*out` with a view of it. The module
 * writes the rows, and offsets[0], which is 0, to offsets[events]. In `each_event`, and for a table
 * with no events, it writes no offsets: the table has just that many rows, and weft_add_rows() adds
 * more. */
#define weft_put(ctx, port, capacity, out)                                                         \
  weft_put_view_(ctx, (port).handle, capacity, WEFT_AS_((port).out_, out))

/* Puts an output of WEFT_PER_EVENT, which has a row for each event of the batch.
 * Hooks: batch hooks, `each_event`, `read` and `load`. */
#define weft_put_per_event(ctx, port, out) weft_put(ctx, port, weft_events_of(ctx).count, out)

/* Puts an output with the same rows as the port `like`, whose offsets it shares. That is an input,
 * or an output that has been put, of the same extent. An output of WEFT_ROWS that is declared with
 * `.like` must be put in this way.
 * Hooks: as for weft_put(); but in `read` and `load`, `like` must be an output. */
#define weft_put_like(ctx, port, like, out)                                                        \
  weft_put_view_like_(ctx, (port).handle, (like).handle, WEFT_AS_((port).out_, out))

/* Rows that a kernel counts
 *
 * When only a kernel can tell a table's size, count its rows in one hook and write them in the
 * next. Weft sums the counts, allocates just enough, and writes the offsets.
 *
 *   // acquire: the kernel sets counts[r] for each row r of `hits`
 *   WEFT_TRY(weft_count_rows(ctx, self->pairs, self->hits, &counts));
 *   // produce: the kernel writes the pairs of hit r in rows first[r] to first[r + 1] - 1
 *   WEFT_TRY(weft_put_counted(ctx, self->pairs, &out, &first));
 *
 * Hooks: batch hooks.
 * Pointers: the batch owns all the memory. */

/* Begins to count the rows of an output of WEFT_ROWS. `*counts` gets a `uint32_t` for each row of
 * the input `parent`. They start as zeros, and the module sets each to the number of rows that this
 * parent gives. */
#define weft_count_rows(ctx, port, parent, counts)                                                 \
  weft_count_table_rows(ctx, (port).handle, (parent).handle, counts)

/* Like weft_count_rows(), with a count for each event. */
#define weft_count_per_event(ctx, port, counts)                                                    \
  weft_count_table_rows(ctx, (port).handle, NULL, counts)

/* Puts an output whose rows were counted, with just that size and with its offsets in place. Parent
 * r has the rows first[r] to first[r + 1] - 1, so rows keep the order of their parents. `first` may
 * be null.
 * Hooks: a batch hook after the one that counted the rows. */
#define weft_put_counted(ctx, port, out, first)                                                    \
  weft_put_view_counted_(ctx, (port).handle, WEFT_AS_((port).out_, out), first)

/* Limits the rows that each event may have in an output that is being counted. An event with more
 * fails by itself in weft_put_counted(), before any rows are allocated. That call then returns an
 * error, and the batch is run again without the event.
 * Hooks: the batch hook that counts the rows, after it has begun to. Since: 0.2. */
#define weft_cap_rows(ctx, port, most) weft_cap_table_rows(ctx, (port).handle, most)

/* The table that weft_put_first() puts, with a row for each parent. `first` is the index within the
 * event of the parent's first counted row, and `count` is how many it has. Since: 0.2. */
#define WEFT_FIRST_ROW_COLUMNS(X) X(uint32_t, first) X(uint32_t, count)
WEFT_TABLE(weft_first_rows, WEFT_FIRST_ROW_COLUMNS);

/* Puts and fills a weft_first_rows table for the output `counted`, so that later modules can go
 * from a parent to its rows. It has the rows of the parent, or one for each event.
 * Hooks: a batch hook after the one that counted the rows. Since: 0.2. */
#define weft_put_first(ctx, port, counted)                                                         \
  weft_put_table_first(ctx, (port).handle, (counted).handle)

/* A table that has been put */

/* Fills `*out` with an output that the module has put already, such as in an earlier hook.
 * Since: 0.2. */
#define weft_get_output(ctx, port, out)                                                            \
  weft_get_output_view_(ctx, (port).handle, WEFT_AS_((port).out_, out))

/* Gives a list column of a table that has been put, such as `out.samples`, room for `count` values
 * in all. The module writes those, and each row's start and length. Lists may lie in any order,
 * with gaps. */
#define weft_put_values(ctx, list, count) weft_borrow_values(ctx, list, NULL, count)

/* Like weft_put_values(), but the list uses values that exist already, with no copy.
 * Pointers: `values` is borrowed. It must be in the module's own memory, and last as long as the
 *   table, as scratch memory and an input's values do. */
#define weft_borrow_values(ctx, list, values, count)                                               \
  weft_attach_values_(ctx, &(list), (list).start, values, count)

/* Begins to count the values of a list column whose lengths only a kernel knows, such as
 * `out.samples`. The lengths start as zeros, and the module sets them. If the rows are counted too,
 * the whole takes three hooks; see weft_then().
 * Hooks: batch hooks. Since: 0.2. */
#define weft_count_values(ctx, list) weft_count_list_(ctx, (list).start)

/* Fills `*out` again with a table whose values were counted. Those lists now have their starts in
 * place, and just enough room for the values, which the module writes.
 * Hooks: a batch hook after the one that counted the values. Since: 0.2. */
#define weft_put_counted_values(ctx, port, out)                                                    \
  weft_put_view_counted_values_(ctx, (port).handle, WEFT_AS_((port).out_, out))

/* Adds `count` rows at the end of a table that has been put, perhaps with no rows. The first new
 * row is the old `out.capacity`. The table must not have one row per event, or share its rows.
 * Hooks: `each_event`, and `produce` of conditions and summaries.
 * Pointers: the table's arrays may move, so this fills `*out` anew. Keep no pointer into them.
 * Since: 0.2. */
#define weft_add_rows(ctx, port, count, out)                                                       \
  weft_add_view_rows_(ctx, (port).handle, count, WEFT_AS_((port).out_, out))

/* Gives one row a list of `count` new values in a column such as `out.samples`, and sets its start
 * and length.
 * Hooks: `each_event`, and `produce` of conditions and summaries.
 * Pointers: the values may move, so this updates `list`. Keep no pointer into them. Since: 0.2. */
#define weft_add_values(ctx, list, row, count)                                                     \
  weft_add_list_(ctx, &(list), (list).start, row, count)

/* Opaque products
 *
 * See WEFT_OPAQUE_TYPE. */

/* Puts a pointer to a struct as an output of WEFT_OPAQUE.
 * Hooks: batch hooks, `read` and `load`.
 * Pointers: the batch owns `object` from this call on, even if the call fails. When the batch's
 *   work is done, it gives it to `destroy`, unless that is null. */
#define weft_put_opaque(ctx, port, object, destroy)                                                \
  weft_put_object(ctx, (port).handle, WEFT_AS_((port).object_, object), destroy)

/* Stores the pointer of an opaque input in `*object`. It is null if no event passed for the
 * producer.
 * Hooks: batch hooks and `each_event`.
 * Pointers: the batch owns the object. */
#define weft_get_opaque(ctx, port, object)                                                         \
  ((void)sizeof(*(port).object_ = **(object)), weft_get_object(ctx, (port).handle, object))

/* Accumulators
 *
 * See WEFT_ACCUMULATOR. In `end_job`, weft_get() gives an analyzer the sum over all devices, unless
 * the outcome is WEFT_BROKEN. */

/* Gives an accumulator 1 to WEFT_MAX_ROWS rows, which start as zeros.
 * Hooks: `create`.
 * Pointers: arguments are borrowed only for the call. */
#define weft_size_accumulator(ctx, port, rows) weft_size_port_(ctx, (port).handle, rows)

/* Fills `*out` with this device's copy of an accumulator. Kernels must add to it with atomics,
 * since those of several batches may overlap. Count in 64 bits: an integer that overflows here
 * wraps around unnoticed. If one does in the sum over devices, the job warns.
 * Hooks: an analyzer's batch hooks and `each_event`, but not `prepare`.
 * Pointers: the job owns the table; use it for this batch alone. */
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
