/* Inputs, outputs and tables that are only known at run time, for a binding or a module that takes
 * its columns from the configuration. These functions do all that the macros of <weft/fields.h> and
 * <weft/products.h> do, under the same rules. A port that is added is checked like one that is
 * declared, and `weft check` reports its mistakes.
 *
 * Threads: that of the hook.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.2. */
#ifndef WEFT_PORTS_H
#define WEFT_PORTS_H

#include <weft/context.h>
#include <weft/fields.h>

/* Adding ports
 *
 * Hooks: `create`. */

/* Adds an input, and connects it to the product `origin`, such as "unpack.digis". That must fit
 * `schema` and `extent`. A null schema takes any table of any extent.
 * Pointers: the job owns `*port`, which is null after a failure. The strings and the schema are
 *   borrowed until the module is destroyed. */
WEFT_API weft_status weft_add_input(weft_context *ctx, const char *name, const char *origin,
                                    const weft_schema *schema, weft_extent extent,
                                    weft_port **port);

/* Adds an input that takes any table for each of `products`, and lists them as WEFT_PRODUCTS would.
 * Each is named by the part after its dot, and those must differ.
 * Pointers: the job owns the list in `*inputs`. The strings are borrowed until the module is
 *   destroyed. */
WEFT_API weft_status weft_add_inputs(weft_context *ctx, weft_texts products, weft_products *inputs);

/* Adds an output, as WEFT_OUTPUT does.
 * Pointers: the job owns `*port`. `name` and `schema` are borrowed until the module is destroyed.
 * Since: 0.1. */
WEFT_API weft_status weft_add_output(weft_context *ctx, const char *name, const weft_schema *schema,
                                     weft_extent extent, weft_port **port);

/* Adds an analyzer's accumulator, as WEFT_ACCUMULATOR does, with 1 to WEFT_MAX_ROWS rows.
 * Pointers: the job owns `*port`. `name` and `schema` are borrowed until the module is
 *   destroyed. */
WEFT_API weft_status weft_add_accumulator(weft_context *ctx, const char *name,
                                          const weft_schema *schema, uint64_t rows,
                                          weft_port **port);

/* Says that `port` has the same rows as `like`, as `.like` does in a weft_field. Both are the
 * module's own. */
WEFT_API weft_status weft_share_rows(weft_context *ctx, weft_port *port, weft_port *like);

/* Adds an analyzer's histogram, as WEFT_HISTOGRAM does. Use it for axes that depend on parameters.
 * Pointers: the job owns `*port`. `binning` is copied, with all that it points to. `name` is
 *   borrowed until the module is destroyed. */
WEFT_API weft_status weft_add_histogram(weft_context *ctx, const char *name,
                                        const weft_binning *binning, weft_port **port);

/* Asking about products
 *
 * Hooks: any. */

/* Lists the labels of the other modules whose products can be read in a batch: producers, filters,
 * conditions and "source".
 * Hooks: `create`.
 * Pointers: the job owns the list. */
WEFT_API weft_status weft_labels(weft_context *ctx, weft_texts *labels);

/* Lists the names of a module's outputs, in order. It fails as weft_add_input() would for one of
 * them.
 * Hooks: `create`.
 * Pointers: the job owns the list. */
WEFT_API weft_status weft_outputs_of(weft_context *ctx, const char *label, weft_texts *names);

/* Tells how a reader has declared a column, so that a source can give it in that type. `output`
 * names the output that the module adds next. It gives the declaration in the fields of the first
 * module that reads that column, or null if none does.
 * Hooks: `create`.
 * Pointers: the result belongs to the reader's type. */
WEFT_API const weft_column *weft_column_wanted(const weft_context *ctx, const char *output,
                                               const char *column);

/* Tells what a port is connected to, or gives zeros for null. The schema is that of the whole
 * product. The tables that an input gets have at least the columns that it asked for, in any order.
 * Pointers: the job owns all that the result points to. */
WEFT_API weft_product weft_product_of(weft_port *port);

/* For a column of links in `input`, names the module's input whose rows they point to, or gives
 * null if it has none. `column` is an index in the schema that weft_product_of() gives.
 * Pointers: the job owns the text. */
WEFT_API const char *weft_link_target(weft_port *input, uint32_t column);

/* Like weft_link_target(), but names the product that the links point into, such as "source.hits",
 * even if the module does not read it. Gives null if that is not known.
 * Hooks: `create`.
 * Pointers: the job owns the text. */
WEFT_API const char *weft_link_origin(weft_port *input, uint32_t column);

/* Tells whether two inputs are sure to have the same rows, behind the same filters. */
WEFT_API bool weft_have_same_rows(const weft_port *a, const weft_port *b);

/* Gives a histogram's axes, or null if the product is no histogram.
 * Pointers: the job owns the result. */
WEFT_API const weft_binning *weft_binning_of(const weft_port *port);

/* Sparing a table the copy
 *
 * A source or an output may be able to do its work on a device, as `hdf5` does its compression.
 * That pays only for tables that are there anyway. */

/* Says that the module's `device` hooks are only for these tables. A source's table is then on the
 * device if all its readers are, and an output's if it was made there. The module runs on the
 * device only if one of them is, and it has its other tables on the host. If the module's own
 * `backend` key names a device, that holds for all of these.
 *
 * An output gets such a table with only the rows of the events that passed. A source needs
 * `can_reload`. Its `produce` stands in for `load`: it gets all events, and a failure stops the
 * job. Hooks: `create` of sources and outputs. */
WEFT_API weft_status weft_follow_tables(weft_context *ctx, weft_port *const *ports, uint32_t count);

/* Whether a table that was given to weft_follow_tables() is on the device. A source asks in each
 * `load`, and may put the table there all the same. For it the answer turns to no if the device
 * runs short of memory.
 * Hooks: any from `begin_job` on. */
WEFT_API bool weft_is_on_device(const weft_context *ctx, const weft_port *port);

/* Making only what is read
 *
 * A source with a thousand columns should load only those that the job uses. Since columns may be
 * dropped after `create`, look a column up in the table that you get, with weft_schema_find().
 *
 * Hooks: `prune`. */

/* Drops the columns that no module reads from an output with events that weft_add_output() made.
 * `*left` gets the others, in their old order, and the output's tables have just those from now on.
 * It is null if no module reads even the rows; the output then has no columns, and need not be put.
 * Pointers: the job owns `*left`. */
WEFT_API weft_status weft_prune_output(weft_context *ctx, weft_port *port,
                                       const weft_schema **left);

/* Names the columns that the module needs of an input that takes any table with events. It then
 * gets only these, in this order. There may be none. */
WEFT_API weft_status weft_prune_input(weft_context *ctx, weft_port *port, weft_texts columns);

/* Getting and putting
 *
 * Hooks: batch hooks, `each_event`, `read`, `load`, and `produce` of conditions and summaries. */

/* weft_get() as a function. The table may have more columns than were asked for, and in another
 * order, so find each with weft_schema_find(). An output may get null: see <weft/output.h>.
 * Hooks: as for weft_get().
 * Pointers: as for weft_get(). Since: 0.1. */
WEFT_API weft_status weft_get_table(weft_context *ctx, weft_port *port, const weft_table **table);

/* weft_put() as a function. For a table of WEFT_PER_EVENT, `capacity` must be the number of events.
 * Pointers: as for weft_put(). Since: 0.1. */
WEFT_API weft_status weft_put_table(weft_context *ctx, weft_port *port, uint64_t capacity,
                                    weft_table **table);

/* weft_put_like() as a function.
 * Hooks: as for weft_put_like().
 * Pointers: as for weft_put(). */
WEFT_API weft_status weft_put_table_like(weft_context *ctx, weft_port *port, weft_port *like,
                                         weft_table **table);

/* weft_count_rows() as a function, or with a null `parent` weft_count_per_event().
 * Hooks: batch hooks.
 * Pointers: the batch owns `*counts`. */
WEFT_API weft_status weft_count_table_rows(weft_context *ctx, weft_port *port, weft_port *parent,
                                           uint32_t **counts);

/* weft_cap_rows() as a function.
 * Hooks: the batch hook that counts the rows. */
WEFT_API weft_status weft_cap_table_rows(weft_context *ctx, weft_port *port, uint32_t most);

/* weft_put_counted() as a function. `first` may be null.
 * Hooks: a batch hook after the one that counted the rows.
 * Pointers: the batch owns `*table` and `*first`. */
WEFT_API weft_status weft_put_table_counted(weft_context *ctx, weft_port *port, weft_table **table,
                                            const uint32_t **first);

/* weft_put_first() as a function.
 * Hooks: a batch hook after the one that counted the rows. */
WEFT_API weft_status weft_put_table_first(weft_context *ctx, weft_port *port, weft_port *counted);

/* weft_get_output() as a function.
 * Pointers: as for weft_put(). */
WEFT_API weft_status weft_get_output_table(weft_context *ctx, weft_port *port, weft_table **table);

/* weft_count_values() as a function. `column` is the index of the list in the output's schema.
 * Hooks: batch hooks. */
WEFT_API weft_status weft_count_table_values(weft_context *ctx, weft_port *port, uint32_t column);

/* weft_put_counted_values() as a function.
 * Hooks: a batch hook after the one that counted the values.
 * Pointers: the batch owns `*table`. */
WEFT_API weft_status weft_put_table_counted_values(weft_context *ctx, weft_port *port,
                                                   weft_table **table);

/* weft_add_rows() as a function.
 * Hooks: `each_event`, and `produce` of conditions and summaries.
 * Pointers: as for weft_put(). `*table` stays where it is, but its arrays may move. */
WEFT_API weft_status weft_add_table_rows(weft_context *ctx, weft_port *port, uint32_t count,
                                         weft_table **table);

/* weft_add_values() as a function. `column` is the index of the list in the output's schema.
 * Hooks: `each_event`, and `produce` of conditions and summaries.
 * Pointers: the list's values may move. */
WEFT_API weft_status weft_add_table_values(weft_context *ctx, weft_port *port, uint32_t column,
                                           uint32_t row, uint32_t count);

/* weft_borrow_values() as a function, or with null `values` weft_put_values(). `column` is the
 * index of the list in the output's schema.
 * Pointers: `values` is borrowed for as long as the table lasts. */
WEFT_API weft_status weft_put_table_values(weft_context *ctx, weft_port *port, uint32_t column,
                                           const void *values, uint64_t count);

/* Gives a column of a table that has been put the values that lie at `values`, with no copy. The
 * column must not be one of lists.
 * Hooks: `read`, `load`, `each_event`, and batch hooks on the host.
 * Pointers: `values` is borrowed for as long as the batch lasts, and 128 bytes after them must be
 *   readable. */
WEFT_API weft_status weft_borrow_column(weft_context *ctx, weft_port *port, uint32_t column,
                                        const void *values);

/* Puts a copy of some events of `from`, a table in host memory that fits the port's schema and
 * extent. It takes as many events as the context has, from `first_event` on. A table with no events
 * is copied whole.
 * Hooks: as for weft_put(), but only on the host. */
WEFT_API weft_status weft_put_copy(weft_context *ctx, weft_port *port, const weft_table *from,
                                   uint32_t first_event);

/* weft_accumulate() as a function.
 * Hooks: as for weft_accumulate().
 * Pointers: the job owns `*table`; use it for this batch alone. */
WEFT_API weft_status weft_get_accumulator(weft_context *ctx, weft_port *port, weft_table **table);

struct weft_histogram_out;

/* Gives a view of a histogram for the calls of <weft/histogram.h>, in the module's own memory.
 * Hooks: an analyzer's batch hooks and `each_event`, but not `prepare`.
 * Pointers: the job owns what the view points to; use it for this batch alone. */
WEFT_API weft_status weft_get_histogram(weft_context *ctx, weft_port *port,
                                        struct weft_histogram_out *histogram);

/* weft_put_opaque() as a function.
 * Hooks: batch hooks, `read` and `load`.
 * Pointers: the batch owns `object` from this call on, even if the call fails. */
WEFT_API weft_status weft_put_object(weft_context *ctx, weft_port *port, void *object,
                                     void (*destroy)(void *object));

/* weft_get_opaque() as a function. `pointer` is the address of a pointer.
 * Hooks: batch hooks and `each_event`.
 * Pointers: the batch owns the object. */
WEFT_API weft_status weft_get_object(weft_context *ctx, weft_port *port, void *pointer);

#endif
