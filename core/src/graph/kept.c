/* The list of products that an output keeps: those it names, and the job's results. */
#include "graph/kept.h"

#include <string.h>

typedef struct {
  graph *graph;
  node *output;
  uint32_t count;
  weft_product *items;
} listing;

static bool is_result(const product *candidate) {
  return candidate->accumulates || node_is(candidate->producer, WEFT_SUMMARY);
}

static weft_status add_item(listing *list, const char *name, weft_port *port) {
  WEFT_TRY(weft_allocated(name));
  for (uint32_t i = 0; i < list->count; i++)
    if (strcmp(list->items[i].name, name) == 0)
      return weft_fail(WEFT_ERROR_CONFIG, "'%s' and '%s' would both be stored as '%s'",
                       list->items[i].origin, port->product->full_name, name);
  const product *kept = port->product;
  weft_product *item = &list->items[list->count++];
  *item = (weft_product){name, kept->full_name, port, kept->schema, kept->extent, WEFT_OF_EVENTS};
  if (kept->accumulates) item->role = WEFT_OF_ACCUMULATOR;
  if (node_is(kept->producer, WEFT_SUMMARY)) item->role = WEFT_OF_SUMMARY;
  if (node_is(kept->producer, WEFT_CONDITIONS)) item->role = WEFT_OF_CONDITIONS;
  return WEFT_OK;
}

static weft_status add_with_port(listing *list, const char *name, product *kept) {
  weft_port *port;
  WEFT_TRY(node_add_port(list->graph, list->output, name, PORT_INPUT, &port));
  port->product = kept;
  return add_item(list, name, port);
}

/* Conditions with several run ranges are kept once for each, as NAME_runFIRST. */
static weft_status add_named(listing *list, weft_port *port) {
  if (!port->product->next_range) return add_item(list, port->name, port);
  for (product *range = port->product; range; range = range->next_range) {
    const char *name =
        arena_print(&list->graph->memory, "%s_run%u", port->name, range->producer->spec->first_run);
    WEFT_TRY(add_with_port(list, name, range));
  }
  return WEFT_OK;
}

static weft_status add_unless_listed(listing *list, product *result) {
  for (uint32_t i = 0; i < list->count; i++)
    if (list->items[i].port->product == result) return WEFT_OK;
  const char *name =
      arena_print(&list->graph->memory, "%s_%s", result->producer->label, result->name);
  return add_with_port(list, name, result);
}

static weft_status fill(listing *list) {
  uint32_t configured = list->output->port_count;
  FOR_EACH_PORT(port, list->output)
    if (port->index < configured && port->use == PORT_INPUT && !port->schema)
      WEFT_TRY(add_named(list, port));
  if (!node_is(list->output, WEFT_WRITER)) return WEFT_OK;
  FOR_EACH_NODE(producer, list->graph->created)
    FOR_EACH_PORT(port, producer)
      if (port->use == PORT_OUTPUT && is_result(port->product))
        WEFT_TRY(add_unless_listed(list, port->product));
  return WEFT_OK;
}

weft_status list_kept_products(graph *g, node *self) {
  FOR_EACH_FIELD(field, self->type->fields) {
    if (field->kind != WEFT_FIELD_PRODUCTS) continue;
    listing list = {g, self};
    size_t most = (size_t)g->product_count + self->port_count;
    FOR_EACH_PORT(port, self)
      for (const product *range = port->product; range->next_range; range = range->next_range)
        most++;
    WEFT_TRY(ARENA_NEW(&g->memory, list.items, most));
    WEFT_TRY(fill(&list));
    weft_products products = {list.count, list.items};
    memcpy((char *)self->self + field->offset, &products, sizeof products);
  }
  return WEFT_OK;
}
