/* Ports and tables that are only known at run time. These plain calls do all that the macros of
 * <weft/fields.h> and <weft/products.h> do, under the same rules. docs/run-time-modules.md has an
 * example. Names and schemas are borrowed until the module is destroyed. */
#ifndef WEFT_PORTS_H
#define WEFT_PORTS_H

#include <weft/context.h>
#include <weft/fields.h>

/* In `create` */

/* Connects an input to the product `origin`, such as "unpack.digis", which must fit `schema` and
 * `extent`. A null schema takes any table of any extent. After a failure there is no port. */
WEFT_API weft_status weft_add_input(weft_context *ctx, const char *name, const char *origin,
                                    const weft_schema *schema, weft_extent extent,
                                    weft_port **port);

/* An input for each of the products, listed as WEFT_PRODUCTS would: each is named by the part after
 * its dot, and those must differ. The job owns the list. */
WEFT_API weft_status weft_add_inputs(weft_context *ctx, weft_texts products, weft_products *inputs);

WEFT_API weft_status weft_add_output(weft_context *ctx, const char *name, const weft_schema *schema,
                                     weft_extent extent, weft_port **port);

WEFT_API weft_status weft_add_accumulator(weft_context *ctx, const char *name,
                                          const weft_schema *schema, uint64_t rows,
                                          weft_port **port);

/* What `.like` says in a field. */
WEFT_API weft_status weft_share_rows(weft_context *ctx, weft_port *port, weft_port *like);

/* An accumulator with axes. The binning is copied, with all that it points to. */
WEFT_API weft_status weft_add_histogram(weft_context *ctx, const char *name,
                                        const weft_binning *binning, weft_port **port);

/* The labels of the other modules whose products can be read in a batch, with "source". */
WEFT_API weft_status weft_labels(weft_context *ctx, weft_texts *labels);

/* The names of a module's outputs, in order. It fails as weft_add_input() would for one of them. */
WEFT_API weft_status weft_outputs_of(weft_context *ctx, const char *label, weft_texts *names);

/* A column of the output that is added next under this name, as the first module that reads it
 * declares it in its fields. Null if none does. */
WEFT_API const weft_column *weft_column_wanted(const weft_context *ctx, const char *output,
                                               const char *column);

/* From `create` on: what a port is connected to. The schema is that of the whole product. Its
 * tables have at least the columns that the input asked for, in any order. */
WEFT_API weft_product weft_product_of(weft_port *port);

/* From `create` on: the name of the module's input that has the rows which a column of links in
 * another input points to. Null if there is none. `column` counts in weft_product_of()'s schema. */
WEFT_API const char *weft_link_target(weft_port *input, uint32_t column);

/* In `create`: the product that those links point into, such as "source.hits". Null if that is not
 * known. */
WEFT_API const char *weft_link_origin(weft_port *input, uint32_t column);

/* From `create` on: whether two inputs are sure to have the same rows, behind the same filters. */
WEFT_API bool weft_have_same_rows(const weft_port *a, const weft_port *b);

/* From `create` on: a histogram's axes, which the job owns. Null if the product is no histogram. */
WEFT_API const weft_binning *weft_binning_of(const weft_port *port);

/* In `prune` */

/* Drops the columns that no module reads from an output that weft_add_output() made. `*left` has
 * the others, in their old order. It is null if no module reads even the rows; the output then has
 * no columns, and need not be put. */
WEFT_API weft_status weft_prune_output(weft_context *ctx, weft_port *port,
                                       const weft_schema **left);

/* An input that takes any table with events gets only these columns, in this order. There may be
 * none. */
WEFT_API weft_status weft_prune_input(weft_context *ctx, weft_port *port, weft_texts columns);

/* Getting and putting */

/* `*table` is borrowed from the batch, or for a table with no events from the job. */
WEFT_API weft_status weft_get_table(weft_context *ctx, weft_port *port, const weft_table **table);

WEFT_API weft_status weft_put_table(weft_context *ctx, weft_port *port, uint64_t capacity,
                                    weft_table **table);
WEFT_API weft_status weft_put_table_like(weft_context *ctx, weft_port *port, weft_port *like,
                                         weft_table **table);

/* A null `parent` counts per event. `first` may be null. */
WEFT_API weft_status weft_count_table_rows(weft_context *ctx, weft_port *port, weft_port *parent,
                                           uint32_t **counts);
WEFT_API weft_status weft_cap_table_rows(weft_context *ctx, weft_port *port, uint32_t most);
WEFT_API weft_status weft_put_table_counted(weft_context *ctx, weft_port *port, weft_table **table,
                                            const uint32_t **first);
WEFT_API weft_status weft_put_table_first(weft_context *ctx, weft_port *port, weft_port *counted);

/* A table that the module has put already. */
WEFT_API weft_status weft_get_output_table(weft_context *ctx, weft_port *port, weft_table **table);

WEFT_API weft_status weft_count_table_values(weft_context *ctx, weft_port *port, uint32_t column);
WEFT_API weft_status weft_put_table_counted_values(weft_context *ctx, weft_port *port,
                                                   weft_table **table);

/* The table stays where it is, but its arrays may move. */
WEFT_API weft_status weft_add_table_rows(weft_context *ctx, weft_port *port, uint32_t count,
                                         weft_table **table);
WEFT_API weft_status weft_add_table_values(weft_context *ctx, weft_port *port, uint32_t column,
                                           uint32_t row, uint32_t count);

/* Gives a list column of the table just put `count` values: those at `values`, or new ones if that
 * is null. */
WEFT_API weft_status weft_put_table_values(weft_context *ctx, weft_port *port, uint32_t column,
                                           const void *values, uint64_t count);

/* On the host: a column of the table just put, which has no lists, takes the values that lie at
 * `values`. They must last as long as the batch, with 128 bytes after them that can be read. */
WEFT_API weft_status weft_borrow_column(weft_context *ctx, weft_port *port, uint32_t column,
                                        const void *values);

/* On the host: puts a copy of a table that fits the port's schema and extent. The context's events
 * are those of `from` that begin at `first_event`. */
WEFT_API weft_status weft_put_copy(weft_context *ctx, weft_port *port, const weft_table *from,
                                   uint32_t first_event);

WEFT_API weft_status weft_get_accumulator(weft_context *ctx, weft_port *port, weft_table **table);

/* In a batch: a view for the calls of <weft/histogram.h>, in the module's own memory. */
struct weft_histogram_out;
WEFT_API weft_status weft_get_histogram(weft_context *ctx, weft_port *port,
                                        struct weft_histogram_out *histogram);

/* For opaque products. `pointer` is the address of a pointer. */
WEFT_API weft_status weft_put_object(weft_context *ctx, weft_port *port, void *object,
                                     void (*destroy)(void *object));
WEFT_API weft_status weft_get_object(weft_context *ctx, weft_port *port, void *pointer);

#endif
