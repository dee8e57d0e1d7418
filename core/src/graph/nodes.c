/* Making nodes and their ports. */
#include <string.h>
#include <weft/internal/kinds.h>

#include "job/state.h"

static const char *const place_names[PLACE_COUNT] = {WEFT_BACKEND_NAMES};

const char *place_name(place where) {
  return place_names[where];
}

weft_status place_named(const char *backend, place *where) {
  weft_nearest nearest = {.name = backend};
  for (*where = 0; *where < PLACE_COUNT; ++*where) {
    if (strcmp(backend, place_names[*where]) == 0) return WEFT_OK;
    weft_nearest_offer(&nearest, place_names[*where]);
  }
  return weft_fail(WEFT_ERROR_CONFIG, "'%s' is not cpu, sim or cuda%s", backend, nearest.hint);
}

const char *node_role(const node *self) {
  switch (self->type->kind) {
  case WEFT_WRITER: return "output";
  case WEFT_CONDITIONS: return "conditions";
  case WEFT_SERVICE: return "service";
  default: return "module";
  }
}

weft_status node_add_port(graph *g, node *self, const char *name, port_use use, weft_port **port) {
  WEFT_TRY(ARENA_NEW(&g->memory, *port, 1));
  **port = (weft_port){.owner = self, .name = name, .use = use, .index = self->port_count++};
  *self->last_port = *port;
  self->last_port = &(*port)->next;
  return WEFT_OK;
}

product *node_output(const node *self, const char *name) {
  FOR_EACH_PORT(port, self)
    if (port->use == PORT_OUTPUT && (!name || strcmp(port->name, name) == 0)) return port->product;
  return NULL;
}

weft_status node_add_output(graph *g, node *self, const char *name, const weft_schema *schema,
                            weft_extent extent, weft_port **port) {
  if (node_output(self, name)) return weft_fail(WEFT_ERROR_MISUSE, "it has two outputs '%s'", name);
  product *made;
  WEFT_TRY(ARENA_NEW(&g->memory, made, 1));
  *made = (product){.producer = self, .name = name, .schema = schema, .extent = extent};
  made->full_name = arena_print(&g->memory, "%s.%s", self->label, name);
  WEFT_TRY(weft_allocated(made->full_name));
  if (extent == WEFT_NO_EVENTS) WEFT_TRY(ARENA_NEW(&g->memory, made->constant, 1));
  WEFT_TRY(node_add_port(g, self, name, PORT_OUTPUT, port));
  made->index = g->product_count++;
  (*port)->product = made;
  (*port)->schema = schema;
  return WEFT_OK;
}

static weft_status add_declared_outputs(graph *g, node *self) {
  FOR_EACH_FIELD(field, self->type->fields) {
    if (field->kind != WEFT_FIELD_OUTPUT && field->kind != WEFT_FIELD_ACCUMULATOR) continue;
    weft_port *port;
    WEFT_TRY(node_add_output(g, self, field->name, field->schema, field->extent, &port));
    port->product->accumulates = field->kind == WEFT_FIELD_ACCUMULATOR;
    memcpy((char *)self->self + field->offset, &port, sizeof port);
  }
  return WEFT_OK;
}

weft_status graph_add_node(weft_job *job, const spec_module *spec, node **added) {
  graph *g = &job->graph;
  node *self;
  WEFT_TRY(ARENA_NEW(&g->memory, self, 1));
  self->spec = spec;
  self->type = spec->type;
  self->label = spec->label;
  self->last_port = &self->ports;
  self->lasting = (scope){.job = job, .slot = NO_SLOT};
  WEFT_TRY(weft_allocated(self->self = arena_alloc(&g->memory, 1, spec->type->size)));
  if (spec->parameters) memcpy(self->self, spec->parameters, spec->type->size);
  *added = g->all.items[g->all.count++] = self;
  return add_declared_outputs(g, self);
}

weft_status node_explain(const node *self, weft_status status) {
  if (node_is(self, WEFT_SOURCE)) return weft_explain(status, "source");
  return weft_explain(status, "%s '%s'", node_role(self), self->label);
}
