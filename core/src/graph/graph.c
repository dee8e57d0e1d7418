#include "graph/graph.h"

#include <string.h>

weft_product port_describe(weft_port *port) {
  const product *of = port->product;
  weft_product item = {port->name, of->full_name,  port,   port->kept ? port->kept : of->schema,
                       of->extent, WEFT_OF_EVENTS, of->per};
  item.rows = of->accumulator_rows;
  if (of->accumulates) item.role = WEFT_OF_ACCUMULATOR;
  if (node_is(of->producer, WEFT_SUMMARY)) item.role = WEFT_OF_SUMMARY;
  if (node_is(of->producer, WEFT_CONDITIONS)) item.role = WEFT_OF_CONDITIONS;
  return item;
}

bool port_is_field(const weft_port *output) {
  FOR_EACH_FIELD(field, output->owner->type->fields)
    if (field->kind == WEFT_FIELD_OUTPUT && strcmp(field->name, output->name) == 0) return true;
  return false;
}

product *node_output(const node *self, const char *name) {
  FOR_EACH_PORT(port, self)
    if (port->use == PORT_OUTPUT && (!name || strcmp(port->name, name) == 0)) return port->product;
  return NULL;
}

const char *node_role(const node *self) {
  switch (self->type->kind) {
  case WEFT_WRITER: return "output";
  case WEFT_CONDITIONS: return "conditions";
  case WEFT_SERVICE: return "service";
  default: return "module";
  }
}

weft_status node_explain(const node *self, weft_status status) {
  if (node_is(self, WEFT_SOURCE)) return weft_explain(status, "source");
  return weft_explain(status, "%s '%s'", node_role(self), self->label);
}
