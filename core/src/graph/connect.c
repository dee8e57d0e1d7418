/* From the names in a configuration to products, with a check that each suits its reader. */
#include <string.h>
#include <weft/internal/tables.h>

#include "context/context.h"
#include "graph/kept.h"

/* Turns a mistake into a line of the graph's problems. Other failures are passed up. */
static weft_status note(graph *g, node *self, const char *where, weft_status status) {
  if (status == WEFT_OK) return WEFT_OK;
  self->faulty = true;
  node_explain(self, status);
  if (status != WEFT_ERROR_CONFIG) return weft_explain(status, "%s", where);
  problems_add(&g->problems, where, "%s", weft_message());
  return WEFT_OK;
}

static bool has_label(const node *candidate, const char *text) {
  size_t length = strcspn(text, ".");
  return strlen(candidate->label) == length && strncmp(candidate->label, text, length) == 0;
}

const weft_column *weft_column_wanted(const weft_context *ctx, const char *name) {
  FOR_EACH_NODE(reader, ctx->job->graph.all)
    for (uint32_t i = 0; i < reader->spec->input_count; i++) {
      const spec_input *input = &reader->spec->inputs[i];
      const weft_schema *schema = input->field->schema;
      if (!schema || !has_label(ctx->node, input->product.text)) continue;
      int found = weft_schema_find(schema, name);
      if (found >= 0) return &schema->columns[found];
    }
  return NULL;
}

static weft_status no_such_product(const graph *g, const char *text) {
  weft_nearest nearest = {.name = text};
  FOR_EACH_NODE(candidate, g->all) {
    if (!strchr(text, '.') && node_output(candidate, NULL))
      weft_nearest_offer(&nearest, candidate->label);
    FOR_EACH_PORT(port, candidate)
      if (port->use == PORT_OUTPUT) weft_nearest_offer(&nearest, port->product->full_name);
  }
  return weft_fail(WEFT_ERROR_CONFIG, "there is no product '%s'%s", text, nearest.hint);
}

/* Leaves `*found` null if the producer has a mistake of its own, which is reported there. */
static weft_status find_product(weft_job *job, const char *text, product **found) {
  const char *dot = strchr(text, '.');
  product **link = found;
  *found = NULL;
  FOR_EACH_NODE(producer, job->graph.all) {
    if (!has_label(producer, text) || producer == job->graph.counter) continue;
    if (producer->build == NODE_CONNECTING)
      return weft_fail(WEFT_ERROR_CONFIG, "a cycle: it needs '%s', which needs it in turn", text);
    WEFT_TRY(graph_connect(job, producer));
    *link = node_output(producer, dot ? dot + 1 : NULL);
    /* A module that adds its outputs in `create` has none after a mistake. */
    bool outputs_known = !producer->faulty || node_output(producer, NULL);
    if (!*link && outputs_known) return no_such_product(&job->graph, text);
    if (producer->faulty) {
      *found = NULL;
      return WEFT_OK;
    }
    link = &(*link)->next_range;
  }
  return *found ? WEFT_OK : no_such_product(&job->graph, text);
}

static weft_status check_timing(const node *reader, const product *offered) {
  bool of_conditions = node_is(offered->producer, WEFT_CONDITIONS);
  if (offered->extent != WEFT_NO_EVENTS)
    return node_runs_once(reader) ? weft_fail(WEFT_ERROR_CONFIG, "it is made for each batch")
                                  : WEFT_OK;
  if (!of_conditions && !node_is(reader, WEFT_SUMMARY) && !node_is(reader, WEFT_WRITER))
    return weft_fail(WEFT_ERROR_CONFIG, "it exists only after the last event");
  if (offered->next_range && node_runs_once(reader))
    return weft_fail(WEFT_ERROR_CONFIG, "it differs from run to run");
  return WEFT_OK;
}

static weft_status check_fit(const product *offered, const weft_schema *schema,
                             weft_extent extent) {
  if (offered->extent != extent)
    return weft_fail(WEFT_ERROR_CONFIG, "it has %s, not %s", weft_extent_text(offered->extent),
                     weft_extent_text(extent));
  if (extent == WEFT_OPAQUE && strcmp(offered->schema->name, schema->name) != 0)
    return weft_fail(WEFT_ERROR_CONFIG, "it is a %s", offered->schema->name);
  return weft_schema_fits(offered->schema, schema);
}

static weft_status check_input(const weft_port *port, const weft_field *field) {
  const product *offered = port->product;
  WEFT_TRY(check_timing(port->owner, offered));
  if (field->schema) {
    for (; offered; offered = offered->next_range)
      WEFT_TRY(check_fit(offered, field->schema, field->extent));
    return WEFT_OK;
  }
  if (offered->extent == WEFT_OPAQUE) return weft_fail(WEFT_ERROR_CONFIG, "it is not a table");
  if (offered->extent == WEFT_NO_EVENTS && field->kind != WEFT_FIELD_PRODUCTS)
    return weft_fail(WEFT_ERROR_CONFIG, "it has no events");
  return WEFT_OK;
}

static weft_status connect_port(weft_job *job, node *self, const char *name, port_use use,
                                const char *text, weft_port **port) {
  product *found;
  *port = NULL;
  WEFT_TRY(find_product(job, text, &found));
  if (!found) {
    self->faulty = true;
    return WEFT_OK;
  }
  WEFT_TRY(node_add_port(&job->graph, self, name, use, port));
  (*port)->product = found;
  return WEFT_OK;
}

static weft_status connect_filter(weft_job *job, node *self, port_use use, const char *text,
                                  const weft_port *guards) {
  weft_port *port;
  WEFT_TRY(connect_port(job, self, use == PORT_VETO ? "veto" : "require", use, text, &port));
  if (!port) return WEFT_OK;
  port->guards = guards;
  port->schema = &weft_decisions_schema;
  if (node_runs_once(self) || (guards && !port_reads_batch(guards)))
    return weft_fail(WEFT_ERROR_CONFIG, "'%s' cannot filter what has no events", text);
  return weft_explain(check_fit(port->product, port->schema, WEFT_PER_EVENT),
                      "'%s' is not a filter's decision", text);
}

static weft_status connect_gate(weft_job *job, node *self, const spec_gate *filters,
                                const weft_port *guards) {
  for (uint32_t i = 0; i < filters->require_count + filters->veto_count; i++) {
    bool veto = i >= filters->require_count;
    const spec_reference *filter =
        veto ? &filters->veto[i - filters->require_count] : &filters->require[i];
    WEFT_TRY(
        note(&job->graph, self, filter->location,
             connect_filter(job, self, veto ? PORT_VETO : PORT_REQUIRE, filter->text, guards)));
  }
  return WEFT_OK;
}

static weft_status connect_input(weft_job *job, node *self, const spec_input *input) {
  const weft_field *field = input->field;
  weft_port *port;
  WEFT_TRY(connect_port(job, self, input->name, PORT_INPUT, input->product.text, &port));
  if (!port) return WEFT_OK;
  port->schema = field->schema;
  if (field->kind == WEFT_FIELD_INPUT)
    memcpy((char *)self->self + field->offset, &port, sizeof port);
  WEFT_TRY(weft_explain(check_input(port, field), "'%s' cannot be its '%s'%s%s",
                        input->product.text, input->name, field->schema ? ", a table of " : "",
                        field->schema ? field->schema->name : ""));
  return connect_gate(job, self, &input->gate, port);
}

static weft_status create(weft_job *job, node *self) {
  WEFT_TRY(list_kept_products(&job->graph, self));
  self->must_destroy = true;
  weft_context ctx = context_outside(job, self, STAGE_CREATE);
  return self->type->create ? context_call(&ctx, self->type->create) : WEFT_OK;
}

weft_status graph_connect(weft_job *job, node *self) {
  graph *g = &job->graph;
  if (self->build != NODE_NEW) return WEFT_OK;
  const spec_module *spec = self->spec;
  self->build = NODE_CONNECTING;
  for (uint32_t i = 0; i < spec->input_count; i++)
    WEFT_TRY(note(g, self, spec->inputs[i].product.location,
                  connect_input(job, self, &spec->inputs[i])));
  WEFT_TRY(connect_gate(job, self, &spec->gate, NULL));
  self->build = NODE_CONNECTED;
  if (!self->faulty) WEFT_TRY(note(g, self, spec->location, create(job, self)));
  g->created.items[g->created.count++] = self;
  return WEFT_OK;
}
