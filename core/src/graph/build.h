/* Building a graph, on the thread that creates the job. Only these calls change one. In order:
 * graph_build(), graph_place(), any nodes that Weft adds itself, pruning, graph_plan_demand(),
 * graph_plan(), graph_outline(). */
#ifndef WEFT_CORE_BUILD_H
#define WEFT_CORE_BUILD_H

#include "graph/graph.h"

/* Validation may add a clone and a comparison for each module, and sharding a second source. */
size_t graph_most_nodes(const job_spec *spec);

/* Adds and connects the spec's modules, and finds which of them run. `g` is zeroed but for
 * `create`, which is called once a module's declared inputs are connected, and may add ports. */
weft_status graph_build(graph *g, const job_spec *spec, bool sharded);

/* Finds where each runs. `space` is the job's. */
weft_status graph_place(graph *g, memory_space space);

/* The last part of that. */
weft_status graph_follow_tables(graph *g);

/* `spec` is borrowed. */
weft_status graph_add_node(graph *g, const spec_module *spec, node **added);
weft_status node_add_port(graph *g, node *self, const char *name, port_use use, weft_port **port);

/* Adds the output or accumulator that the field describes. */
weft_status node_add_output(graph *g, node *self, const weft_field *field, weft_port **port);

/* See weft_share_rows(). Both ports are of one module. */
weft_status port_share_rows(weft_port *port, const weft_port *like);

/* connect.c */

/* Resolves a module's references and creates it, after those it depends on. Mistakes go to the
 * graph's `problems`, and leave it faulty. */
weft_status graph_connect(graph *g, node *self);

/* Connects an input to the product that `text` names, which must suit the field. If that product's
 * module is faulty, so is this one, and `*port` is null. */
weft_status node_add_input(graph *g, node *self, const char *name, const char *text,
                           const weft_field *field, weft_port **port);

/* See weft_outputs_of(). If that module is faulty, so is the reader. */
weft_status graph_list_outputs(graph *g, node *reader, const char *label, weft_texts *names);

/* See weft_column_wanted(). */
const weft_column *graph_column_wanted(const graph *g, const node *producer, const char *output,
                                       const char *column);

/* prune.c */

/* Narrows an input that takes any table to these columns. */
weft_status port_keep_columns(graph *g, weft_port *input, weft_texts columns);

/* See weft_prune_output(). Its readers are pruned already. */
weft_status port_drop_unread(graph *g, weft_port *output, const weft_schema **left);

/* Gives each product with rows its `selected`, once all are pruned. */
weft_status graph_plan_selections(graph *g);

/* product_list.c */

/* Lists the module's untyped inputs, from the port with this index on. An output also gets the
 * results of the job; without `any_columns`, only those with no arrays or texts. */
weft_status node_list_products(graph *g, node *self, uint32_t first_port, bool any_columns,
                               weft_products *products);

/* demand.c: gives modules their `demands`, and puts `created` in an order that allows for them. */
weft_status graph_plan_demand(graph *g);

/* plan.c */

void graph_mark_needed(node *self);

/* Chooses the module's implementation. Unless `insist`, the host's will do for any space. */
weft_status node_run_on(node *self, memory_space space, bool insist);

weft_status graph_plan(graph *g);

/* outline.c */

/* A lack of memory shows in graph_outline(). */
void graph_add_remark(graph *g, const node *by, const char *text);
weft_status graph_outline(graph *g);

#endif
