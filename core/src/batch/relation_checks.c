#include "batch/relation_checks.h"

#include "batch/error_context.h"
#include "graph/relations.h"

static uint32_t rows_of_event(const weft_table *table, uint32_t event) {
  return weft_first_row(table, event + 1) - weft_first_row(table, event);
}

static events_text name_event(const attempt *self, uint32_t event) {
  return name_events(batch_span(self->batch, self->begin + event, self->begin + event + 1));
}

static weft_status compare_rows(attempt *self, const step *reader, const weft_port *input) {
  const product *own = rows_root(&input->product->rows);
  const product *other = rows_root(&input->like->product->rows);
  const weft_table *a = &instance_of(self, own)->in[SPACE_HOST]->table;
  const weft_table *b = &instance_of(self, other)->in[SPACE_HOST]->table;
  for (uint32_t e = 0; e < a->events; e++)
    if (reader->passed[e] && rows_of_event(a, e) != rows_of_event(b, e))
      return weft_fail(WEFT_ERROR_CONFIG,
                       "its '%s' must have the rows of its '%s', but in %s '%s' has %u and '%s' %u",
                       input->name, input->like->name, name_event(self, e).text, own->full_name,
                       rows_of_event(a, e), other->full_name, rows_of_event(b, e));
  return WEFT_OK;
}

weft_status check_input_rows(attempt *self, const step *reader) {
  const node *module = reader->module;
  environment *env = self->resources->env;
  module_state *state = state_of(env, module);
  FOR_EACH_PORT(input, module) {
    if (input->use != PORT_INPUT || input->product->extent != WEFT_ROWS) continue;
    if (input->like && rows_are_unproven(input)) WEFT_TRY(compare_rows(self, reader, input));
    if (node_is(module, WEFT_WRITER) || module->original || state->warned_of_rows) continue;
    for (const weft_port *other = input->next; other; other = other->next) {
      if (other->use != PORT_INPUT || other->product->extent != WEFT_ROWS) continue;
      if (!rows_differ_by_filter(input, &instance_of(self, input->product)->rows, other,
                                 &instance_of(self, other->product)->rows))
        continue;
      state->warned_of_rows = true;
      environment_warn_of(env, module);
    }
  }
  return WEFT_OK;
}

/* A copy for this check alone, so that it leaves the job's own copies and waits as they are. */
static weft_status fetch(attempt *self, const step *reader, const product *wanted,
                         const weft_table **table) {
  const product_instance *instance = instance_of(self, wanted);
  memory_space space = instance->made_in;
  *table = &instance->in[space]->table;
  if (space == SPACE_HOST) return WEFT_OK;
  const step *producer = step_of(self, wanted->producer);
  weft_stream *stream = slot_stream_use(producer->stream, reader->module);
  scoped_allocator host = attempt_allocator(self, SPACE_HOST, reader->module);
  scoped_allocator device = attempt_allocator(self, space, reader->module);
  download copy = {*table};
  while (copy.stage != DOWNLOAD_LAST) {
    WEFT_TRY(download_advance(&copy, &host, &device, stream));
    WEFT_TRY(weft_stream_finish(stream));
  }
  *table = &copy.copy->table;
  return table_buffer_trim(copy.copy);
}

static weft_status check_column(attempt *self, const step *producer, const product *made,
                                uint32_t c, const product *target) {
  const weft_table *table, *into;
  WEFT_TRY(fetch(self, producer, made, &table));
  WEFT_TRY(fetch(self, producer, target, &into));
  const weft_column *column = &made->schema->columns[c];
  const weft_column_data *data = &table->columns[c];
  size_t items = weft_value_items(column);
  for (uint32_t e = 0; e < table->events; e++) {
    if (!producer->passed[e] || !self->batch->alive[self->begin + e]) continue;
    uint32_t rows = rows_of_event(into, e);
    for (uint32_t r = weft_first_row(table, e); r < weft_first_row(table, e + 1); r++) {
      const int32_t *links =
          (const int32_t *)data->values + (column->list ? data->start[r] : r) * items;
      for (size_t i = 0; i < (column->list ? data->length[r] : 1) * items; i++)
        if (links[i] < -1 || links[i] >= (int64_t)rows)
          return weft_fail(WEFT_ERROR_MISUSE,
                           "its output '%s' has the link %d in column '%s', but in %s '%s' has %u "
                           "rows",
                           made->name, links[i], column->name, name_event(self, e).text,
                           target->full_name, rows);
    }
  }
  return WEFT_OK;
}

weft_status check_links(attempt *self, const step *producer) {
  FOR_EACH_PORT(port, producer->module) {
    const product *made = port->product;
    for (uint32_t c = 0; port->use == PORT_OUTPUT && c < made->schema->column_count; c++) {
      const product *target = link_target(made, &made->schema->columns[c]);
      if (target && !target->unread) WEFT_TRY(check_column(self, producer, made, c, target));
    }
  }
  return WEFT_OK;
}
