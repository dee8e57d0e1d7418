#include "graph/build.h"

#include <assert.h>
#include <string.h>
#include <weft/internal/histograms.h>

weft_status node_add_port(graph *g, node *self, const char *name, port_use use, weft_port **port) {
  WEFT_TRY(ARENA_NEW(&g->memory, *port, 1));
  **port = (weft_port){.owner = self, .name = name, .use = use, .index = self->port_count++};
  *self->last_port = *port;
  self->last_port = &(*port)->next;
  return WEFT_OK;
}

weft_status node_add_output(graph *g, node *self, const weft_field *field, weft_port **port) {
  const char *name = field->name;
  if (node_output(self, name)) return weft_fail(WEFT_ERROR_MISUSE, "it has two outputs '%s'", name);
  product *made;
  WEFT_TRY(ARENA_NEW(&g->memory, made, 1));
  *made = (product){.producer = self,
                    .name = name,
                    .full_name = arena_print(&g->memory, "%s.%s", self->label, name),
                    .schema = field->schema,
                    .extent = field->extent,
                    .accumulates = field->kind == WEFT_FIELD_ACCUMULATOR,
                    .per = self->spec->per};
  WEFT_TRY(weft_allocated(made->full_name));
  if (field->binning) {
    WEFT_TRY(weft_binning_copy(&g->memory, field->binning, &made->binning));
    made->accumulator_rows = weft_binning_rows(made->binning);
  }
  WEFT_TRY(node_add_port(g, self, name, PORT_OUTPUT, port));
  made->index = g->product_count++;
  made->port = *port;
  made->rows.product = made;
  (*port)->product = made;
  (*port)->schema = field->schema;
  return WEFT_OK;
}

weft_status port_share_rows(weft_port *port, const weft_port *like) {
  assert(like);
  weft_extent extent = port->product->extent;
  bool in_circle = false;
  for (const weft_port *it = like; it; it = it->like) in_circle |= it == port;
  if (in_circle || port->like || (port->use == PORT_INPUT && like->use != PORT_INPUT) ||
      extent != like->product->extent || (extent != WEFT_ROWS && extent != WEFT_PER_EVENT))
    return weft_fail(
        WEFT_ERROR_MISUSE,
        "its '%s' cannot have the rows of its '%s'. Both must be tables with events, of "
        "one extent, and an input can only have the rows of another input",
        port->name, like->name);
  port->like = like;
  if (port->use == PORT_OUTPUT) port->product->rows.like = &like->product->rows;
  return WEFT_OK;
}

weft_status graph_add_node(graph *g, const spec_module *spec, node **added) {
  node *self;
  WEFT_TRY(ARENA_NEW(&g->memory, self, 1));
  *self = (node){.id = g->all.count, .spec = spec, .type = spec->type, .label = spec->label};
  self->last_port = &self->ports;
  self->varies = spec->type->chooses_intervals;
  WEFT_TRY(weft_allocated(self->self = arena_alloc(&g->memory, 1, spec->type->size)));
  if (spec->parameters) memcpy(self->self, spec->parameters, spec->type->size);
  *added = g->all.items[g->all.count++] = self;

  FOR_EACH_FIELD(field, self->type->fields) {
    if (field->kind != WEFT_FIELD_OUTPUT && field->kind != WEFT_FIELD_ACCUMULATOR) continue;
    weft_port *port;
    WEFT_TRY(node_add_output(g, self, field, &port));
    memcpy((char *)self->self + field->offset, &port, sizeof port);
  }
  return WEFT_OK;
}

size_t graph_most_nodes(const job_spec *spec) {
  size_t most = 1;
  for (uint32_t i = 0; i < spec->module_count; i++)
    most += spec->modules[i].type->kind == WEFT_CONDITIONS ? 1 : 3;
  return most;
}

weft_status graph_build(graph *g, const job_spec *spec, bool sharded) {
  node_list *lists[] = {&g->all,      &g->created, &g->needed, &g->producers, &g->consumers,
                        &g->services, &g->steps,   &g->paths,  &g->varying};
  for (size_t i = 0; i < WEFT_COUNT_OF(lists); i++)
    WEFT_TRY(ARENA_NEW(&g->memory, lists[i]->items, graph_most_nodes(spec)));
  for (uint32_t i = 0; i < spec->module_count; i++) {
    node *added;
    WEFT_TRY(graph_add_node(g, &spec->modules[i], &added));
    if (node_is(added, WEFT_SOURCE)) g->source = added;
    node *before = i ? g->all.items[i - 1] : NULL;
    if (!before || strcmp(before->label, added->label) != 0) continue;
    before->next_range = added;
    before->varies = added->varies = true;
  }
  if (sharded && !g->source->type->seek) WEFT_TRY(graph_add_node(g, g->source->spec, &g->counter));

  /* Outputs come after all modules, whose results they keep unasked. */
  FOR_EACH_NODE(it, g->all)
    if (!node_is(it, WEFT_WRITER) && !node_is(it, WEFT_SERVICE)) WEFT_TRY(graph_connect(g, it));
  FOR_EACH_NODE(it, g->all) WEFT_TRY(graph_connect(g, it));
  WEFT_TRY(problems_raise(&g->problems));

  FOR_EACH_NODE(it, g->all)
    if (it == g->source || node_is_consumer(it) || node_is(it, WEFT_SUMMARY) ||
        node_is(it, WEFT_SERVICE))
      graph_mark_needed(it);
  return WEFT_OK;
}

weft_status graph_place(graph *g, memory_space space) {
  FOR_EACH_NODE(it, g->all) {
    if (!it->needed) continue;
    memory_space own = space;
    if (it->spec->backend) WEFT_TRY(space_of_backend(it->spec->backend, &own));
    if (node_run_on(it, own, it->spec->backend != NULL) != WEFT_OK)
      problems_add(&g->problems, it->spec->location, "%s '%s': %s", node_role(it), it->label,
                   weft_message());
  }
  WEFT_TRY(problems_raise(&g->problems));
  return graph_follow_tables(g);
}
