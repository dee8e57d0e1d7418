/* From the names in a configuration to products, with a check that each suits its reader. */
#include <stdio.h>
#include <string.h>
#include <weft/internal/tables.h>

#include "graph/build.h"
#include "graph/relations.h"
#include "registry/declaration.h"

/* Turns a mistake into a line of the graph's problems. Other failures are passed up. */
static weft_status note(graph *g, node *self, const char *location, weft_status status) {
  if (status == WEFT_OK) return WEFT_OK;
  self->faulty = true;
  /* A module may begin with the place of one of its keys, and that may be this very line. */
  char cause[WEFT_MESSAGE_SIZE];
  const size_t length = strlen(location);
  snprintf(cause, sizeof cause, "%s", weft_message());
  if (strncmp(cause, location, length) == 0 && strncmp(cause + length, ": ", 2) == 0)
    weft_message_set("%s", cause + length + 2);
  node_explain(self, status);
  if (status != WEFT_ERROR_CONFIG) return weft_explain(status, "%s", location);
  problems_add(&g->problems, location, "%s", weft_message());
  return WEFT_OK;
}

static bool has_label(const node *candidate, const char *text) {
  size_t length = strcspn(text, ".");
  return strlen(candidate->label) == length && strncmp(candidate->label, text, length) == 0;
}

/* A name that is no label stands for that table of the source, as it does in an expression. */
static bool names_source_table(const graph *g, const char *text) {
  FOR_EACH_NODE(candidate, g->all)
    if (has_label(candidate, text)) return false;
  return !strchr(text, '.');
}

/* A label alone names the first output. */
static bool names_next_output(const graph *g, const char *text, const node *producer,
                              const char *output) {
  const char *dot = strchr(text, '.');
  if (producer == g->source && strcmp(text, output) == 0) return names_source_table(g, text);
  return has_label(producer, text) &&
         (dot ? strcmp(dot + 1, output) == 0 : !node_output(producer, NULL));
}

const weft_column *graph_column_wanted(const graph *g, const node *producer, const char *output,
                                       const char *column) {
  FOR_EACH_NODE(reader, g->all)
    for (uint32_t i = 0; i < reader->spec->input_count; i++) {
      const spec_input *input = &reader->spec->inputs[i];
      const weft_schema *schema = input->field->schema;
      if (!schema || !names_next_output(g, input->product.text, producer, output)) continue;
      int found = weft_schema_find(schema, column);
      if (found >= 0) return &schema->columns[found];
    }
  return NULL;
}

static weft_status no_such_product(const graph *g, const char *text) {
  weft_nearest nearest = {.name = text};
  FOR_EACH_NODE(candidate, g->all) {
    if (!strchr(text, '.') && node_output(candidate, NULL))
      weft_nearest_offer(&nearest, candidate->label);
    FOR_EACH_PORT(port, candidate) {
      if (port->use != PORT_OUTPUT) continue;
      weft_nearest_offer(&nearest, port->product->full_name);
      if (candidate == g->source && !strchr(text, '.')) weft_nearest_offer(&nearest, port->name);
    }
  }
  return weft_fail(WEFT_ERROR_CONFIG, "there is no product '%s'%s", text, nearest.hint);
}

static weft_status connect_first(graph *g, node *producer, const char *text) {
  if (producer->build != NODE_CONNECTING) return graph_connect(g, producer);
  return weft_fail(WEFT_ERROR_CONFIG, "a cycle: it needs '%s', which needs it in turn", text);
}

weft_status graph_list_outputs(graph *g, node *reader, const char *label, weft_texts *names) {
  FOR_EACH_NODE(producer, g->all) {
    if (strcmp(producer->label, label) != 0) continue;
    WEFT_TRY(connect_first(g, producer, label));
    reader->faulty |= producer->faulty;
    if (producer->faulty) return weft_fail(WEFT_ERROR_CONFIG, "'%s' has a mistake", label);
    const char **items;
    WEFT_TRY(ARENA_NEW(&g->memory, items, producer->port_count));
    *names = (weft_texts){0, items};
    FOR_EACH_PORT(port, producer)
      if (port->use == PORT_OUTPUT) items[names->count++] = port->name;
    return WEFT_OK;
  }
  return no_such_product(g, label);
}

/* Leaves `*found` null if the producer has a mistake of its own, which is reported there. */
static weft_status find_product(graph *g, const char *text, product **found) {
  const char *dot = strchr(text, '.');
  product **link = found;
  *found = NULL;
  if (names_source_table(g, text) && g->source->build != NODE_CONNECTING) {
    WEFT_TRY(graph_connect(g, g->source));
    if (g->source->faulty || (*found = node_output(g->source, text))) return WEFT_OK;
  }
  FOR_EACH_NODE(producer, g->all) {
    if (!has_label(producer, text) || producer == g->counter) continue;
    WEFT_TRY(connect_first(g, producer, text));
    *link = node_output(producer, dot ? dot + 1 : NULL);
    /* A module that adds its outputs in `create` has none after a mistake. */
    bool outputs_known = !producer->faulty || node_output(producer, NULL);
    if (!*link && outputs_known) return no_such_product(g, text);
    if (producer->faulty) {
      *found = NULL;
      return WEFT_OK;
    }
    link = &(*link)->next_range;
  }
  return *found ? WEFT_OK : no_such_product(g, text);
}

static weft_status check_timing(const node *reader, const product *offered) {
  bool of_conditions = node_is(offered->producer, WEFT_CONDITIONS);
  if (offered->extent != WEFT_NO_EVENTS)
    return node_runs_once(reader) ? weft_fail(WEFT_ERROR_CONFIG, "it is made for each batch")
                                  : WEFT_OK;
  if (!of_conditions && !node_is(reader, WEFT_SUMMARY) && !node_is(reader, WEFT_WRITER))
    return weft_fail(WEFT_ERROR_CONFIG, "it exists only after the last event");
  if (offered->producer->varies && node_is(reader, WEFT_SUMMARY))
    return weft_fail(WEFT_ERROR_CONFIG, "it differs from run to run");
  for (; offered && node_is(reader, WEFT_WRITER); offered = offered->next_range)
    if (offered->producer->is_derived || offered->producer->type->chooses_intervals)
      return weft_fail(WEFT_ERROR_CONFIG, "its intervals are known only as the events come");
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

static weft_status check_input(const node *reader, const product *offered,
                               const weft_field *field) {
  WEFT_TRY(check_timing(reader, offered));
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

weft_status node_add_input(graph *g, node *self, const char *name, const char *text,
                           const weft_field *field, weft_port **port) {
  product *found;
  *port = NULL;
  WEFT_TRY(find_product(g, text, &found));
  self->faulty |= !found;
  if (!found) return WEFT_OK;
  const weft_schema *schema = field->schema;
  bool named = schema && schema->name;
  WEFT_TRY(weft_explain(check_input(self, found, field), "'%s' cannot be its '%s'%s%s", text, name,
                        named ? ", a table of " : "", named ? schema->name : ""));
  WEFT_TRY(node_add_port(g, self, name, PORT_INPUT, port));
  (*port)->product = found;
  (*port)->schema = schema;
  self->is_derived |= node_is(self, WEFT_CONDITIONS) && found->producer->varies;
  self->varies |= self->is_derived;
  for (; found && node_is(self, WEFT_WRITER); found = found->next_range)
    found->producer->is_stored = true;
  return WEFT_OK;
}

/* `guarded` is the one input that the filter applies to, or null for the whole module. */
static weft_status connect_filter(graph *g, node *self, port_use use, const char *text,
                                  weft_port *guarded) {
  product *found;
  WEFT_TRY(find_product(g, text, &found));
  self->faulty |= !found;
  if (!found) return WEFT_OK;
  if (node_runs_once(self) || (guarded && !port_reads_batch(guarded)))
    return weft_fail(WEFT_ERROR_CONFIG, "'%s' cannot filter what has no events", text);
  WEFT_TRY(weft_explain(check_fit(found, &weft_decisions_schema, WEFT_PER_EVENT),
                        "'%s' is not a filter's decision", text));
  weft_port *port;
  WEFT_TRY(node_add_port(g, self, use == PORT_VETO ? "veto" : "require", use, &port));
  const weft_port **filters = guarded ? &guarded->filters : &self->filters;
  port->product = found;
  port->schema = &weft_decisions_schema;
  port->next_filter = *filters;
  *filters = port;
  return WEFT_OK;
}

static weft_status connect_filters(graph *g, node *self, const spec_filters *filters,
                                   weft_port *guarded) {
  for (uint32_t i = 0; i < filters->require_count + filters->veto_count; i++) {
    bool veto = i >= filters->require_count;
    const spec_reference *filter =
        veto ? &filters->veto[i - filters->require_count] : &filters->require[i];
    WEFT_TRY(note(g, self, filter->location,
                  connect_filter(g, self, veto ? PORT_VETO : PORT_REQUIRE, filter->text, guarded)));
  }
  return WEFT_OK;
}

/* A module that was written before there were arrays and texts would take them for numbers. */
static weft_status check_known_columns(const node *reader, weft_port *port) {
  if (port->schema || reader->type->any_columns) return WEFT_OK;
  const weft_column *wide = weft_schema_wide_column(port_describe(port).schema);
  for (const product *range = port->product->next_range; range && !wide; range = range->next_range)
    wide = weft_schema_wide_column(range->schema);
  if (!wide) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG,
                   "'%s' cannot be its '%s': the column '%s' is %s, and the type '%s' takes no "
                   "arrays or texts, since it does not set .any_columns",
                   port->product->full_name, port->name, wide->name, weft_value_type(wide).text,
                   reader->type->name);
}

static weft_status connect_input(graph *g, node *self, const spec_input *input) {
  weft_port *port;
  WEFT_TRY(node_add_input(g, self, input->name, input->product.text, input->field, &port));
  if (!port) return WEFT_OK;
  if (input->field->kind == WEFT_FIELD_INPUT)
    memcpy((char *)self->self + input->field->offset, &port, sizeof port);
  if (input->columns.count) WEFT_TRY(port_keep_columns(g, port, input->columns));
  WEFT_TRY(check_known_columns(self, port));
  return connect_filters(g, self, &input->filters, port);
}

/* Null for an optional input that was left out. */
static weft_port *port_of_field(const node *self, const char *name) {
  weft_port *port = NULL;
  FOR_EACH_FIELD(field, self->type->fields)
    if (strcmp(field->name, name) == 0)
      memcpy(&port, (char *)self->self + field->offset, sizeof port);
  return port;
}

static weft_status create(graph *g, node *self) {
  FOR_EACH_FIELD(field, self->type->fields) {
    if (field->kind == WEFT_FIELD_PRODUCTS)
      WEFT_TRY(node_list_products(g, self, 0, self->type->any_columns,
                                  (void *)((char *)self->self + field->offset)));
    if (field->like && port_of_field(self, field->name) && port_of_field(self, field->like))
      WEFT_TRY(port_share_rows(port_of_field(self, field->name), port_of_field(self, field->like)));
  }
  weft_status status = g->create(g->create_data, self);
  /* An input that it added has a mistake of its own, which is reported there. */
  if (self->faulty && status == WEFT_ERROR_CONFIG) return WEFT_OK;
  WEFT_TRY(status);
  WEFT_TRY(relations_check(self));
  if (self->spec->per && !node_output(self, NULL))
    return weft_fail(WEFT_ERROR_CONFIG, "`per` needs a histogram or another accumulator");
  if (!node_is(self, WEFT_FILTER)) return WEFT_OK;
  const product *first = node_output(self, NULL);
  return declaration_check_decisions(first ? first->schema : NULL, first ? first->extent : 0);
}

weft_status graph_connect(graph *g, node *self) {
  if (self->build != NODE_NEW) return WEFT_OK;
  const spec_module *spec = self->spec;
  self->build = NODE_CONNECTING;
  for (uint32_t i = 0; i < spec->input_count; i++)
    WEFT_TRY(
        note(g, self, spec->inputs[i].product.location, connect_input(g, self, &spec->inputs[i])));
  WEFT_TRY(connect_filters(g, self, &spec->filters, NULL));
  if (!self->faulty) WEFT_TRY(note(g, self, spec->location, create(g, self)));
  self->build = NODE_CONNECTED;
  g->created.items[g->created.count++] = self;
  return WEFT_OK;
}
