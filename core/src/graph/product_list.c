/* A module's weft_products: the inputs that it names and, for an output, the job's results. */
#include "graph/build.h"

#include <string.h>
#include <weft/internal/tables.h>

#include "registry/path_types.h"

typedef struct {
  graph *graph;
  node *reader;
  uint32_t count;
  weft_product *items;
} listing;

static bool is_result(const product *candidate) {
  return candidate->accumulates || node_is(candidate->producer, WEFT_SUMMARY);
}

/* Histograms are stored apart from events, so a cut and its histogram may have one name. */
static bool may_share_name(const weft_port *a, const weft_port *b) {
  return (a->product->binning && port_reads_batch(b)) ||
         (b->product->binning && port_reads_batch(a));
}

static weft_status add_item(listing *list, weft_port *port) {
  const char *name = port->name;
  for (uint32_t i = 0; i < list->count; i++)
    if (strcmp(list->items[i].name, name) == 0 && !may_share_name(list->items[i].port, port))
      return weft_fail(WEFT_ERROR_CONFIG, "'%s' and '%s' would both be named '%s'",
                       list->items[i].origin, port->product->full_name, name);
  list->items[list->count++] = port_describe(port);
  return WEFT_OK;
}

static weft_status add_with_port(listing *list, const char *name, product *kept) {
  weft_port *port;
  WEFT_TRY(weft_allocated(name));
  WEFT_TRY(node_add_port(list->graph, list->reader, name, PORT_INPUT, &port));
  port->product = kept;
  return add_item(list, port);
}

/* Conditions with several ranges are kept once for each, as NAME_runFIRST or
 * NAME_runFIRST_lumiFIRST. */
static weft_status add_named(listing *list, weft_port *port) {
  if (!port->product->next_range) return add_item(list, port);
  for (product *range = port->product; range; range = range->next_range) {
    const spec_module *spec = range->producer->spec;
    const char *name = arena_print(
        &list->graph->memory, spec->by_lumi ? "%s_run%u_lumi%u" : "%s_run%u", port->name,
        (uint32_t)(spec->interval.first >> 32), (uint32_t)spec->interval.first);
    WEFT_TRY(add_with_port(list, name, range));
  }
  return WEFT_OK;
}

static bool is_only_histogram(const product *result) {
  FOR_EACH_PORT(port, result->producer)
    if (port->use == PORT_OUTPUT && port->product->binning && port->product != result) return false;
  return result->binning;
}

static weft_status add_unless_listed(listing *list, product *result) {
  for (uint32_t i = 0; i < list->count; i++)
    if (list->items[i].port->product == result) return WEFT_OK;
  if (is_only_histogram(result) || result->producer->type == &path_counts_type)
    return add_with_port(list, result->producer->label, result);
  const char *name =
      arena_print(&list->graph->memory, "%s_%s", result->producer->label, result->name);
  return add_with_port(list, name, result);
}

weft_status node_list_products(graph *g, node *self, uint32_t first_port, bool any_columns,
                               weft_products *products) {
  listing list = {g, self};
  uint32_t end_port = self->port_count;
  size_t most = (size_t)g->product_count + end_port;
  FOR_EACH_PORT(port, self)
    for (const product *range = port->product; range->next_range; range = range->next_range) most++;
  WEFT_TRY(ARENA_NEW(&g->memory, list.items, most));

  FOR_EACH_PORT(port, self)
    if (first_port <= port->index && port->index < end_port && port->use == PORT_INPUT &&
        !port->schema)
      WEFT_TRY(add_named(&list, port));
  if (node_is(self, WEFT_WRITER))
    FOR_EACH_NODE(producer, g->created)
      FOR_EACH_PORT(port, producer)
        if (port->use == PORT_OUTPUT && is_result(port->product) &&
            (any_columns || !weft_schema_wide_column(port->product->schema)))
          WEFT_TRY(add_unless_listed(&list, port->product));
  *products = (weft_products){list.count, list.items};
  return WEFT_OK;
}
