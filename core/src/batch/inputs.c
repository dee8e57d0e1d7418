#include "batch/inputs.h"

#include <assert.h>
#include <string.h>

#include "batch/relation_checks.h"
#include "store/conditions.h"

static bool has_arrived(const attempt *self, const weft_port *port) {
  const node *producer = port->product->producer;
  return step_of(self, producer)->phase == STEP_DONE &&
         (port->space == producer->space || instance_of(self, port->product)->on_host);
}

bool inputs_are_ready(const attempt *self, const node *module) {
  FOR_EACH_PORT(port, module)
    if (port_reads_batch(port) && !has_arrived(self, port)) return false;
  return true;
}

static bool have_arrived(const attempt *self, const weft_port *filters) {
  while (filters && has_arrived(self, filters)) filters = filters->next_filter;
  return !filters;
}

bool input_is_decided(const attempt *self, const weft_port *input) {
  return have_arrived(self, input->owner->filters) && have_arrived(self, input->filters);
}

/* Clears the events that the filters reject. Returns how many are left. */
static uint32_t apply_filters(const attempt *self, const weft_port *filters,
                              uint8_t *restrict passed) {
  size_t events = attempt_events(self);
  for (const weft_port *filter = filters; filter; filter = filter->next_filter) {
    const weft_table *table = &instance_of(self, filter->product)->in[SPACE_HOST]->table;
    const uint8_t *decisions = table->columns[weft_schema_find(table->schema, "pass")].values;
    uint8_t vetoes = filter->use == PORT_VETO;
    for (size_t e = 0; e < events; e++) passed[e] &= (uint8_t)(decisions[e] != 0) ^ vetoes;
  }
  uint32_t passing = 0;
  for (size_t e = 0; e < events; e++) passing += passed[e];
  return passing;
}

weft_status inputs_choose_events(attempt *self, step *reader) {
  uint32_t events = attempt_events(self);
  const weft_port *filters = reader->module->filters;
  WEFT_TRY(ARENA_NEW(&self->memory.notes, reader->passed, events));
  memcpy(reader->passed, self->batch->alive + self->begin, events);
  reader->passing =
      filters || self->batch->failed_count ? apply_filters(self, filters, reader->passed) : events;
  return WEFT_OK;
}

/* Copies an array about the attempt's events to the module's device. On the host it is in place. */
static weft_status send_events(attempt *self, const node *module, slot_stream *on,
                               const weft_event_id *ids, const uint8_t *passed,
                               weft_events *events) {
  *events = (weft_events){attempt_events(self), ids, passed};
  if (module->space == SPACE_HOST) return WEFT_OK;
  size_t id_bytes = ids ? events->count * sizeof *ids : 0, bytes = id_bytes + events->count;
  scoped_allocator host = attempt_allocator(self, SPACE_HOST, module);
  scoped_allocator device = attempt_allocator(self, module->space, module);
  char *staged, *sent;
  WEFT_TRY(scope_allocate(&host, bytes, &staged));
  WEFT_TRY(scope_allocate(&device, bytes, &sent));
  if (ids) {
    memcpy(staged, ids, id_bytes);
    events->ids = (const weft_event_id *)sent;
  }
  memcpy(staged + id_bytes, passed, events->count);
  events->passed = (const uint8_t *)sent + id_bytes;
  return weft_copy_to_device(slot_stream_use(on, module), sent, staged, bytes);
}

weft_status inputs_events(attempt *self, step *reader, weft_events *events) {
  if (!reader->own_events.count) {
    const weft_event_id *ids = batch_ids(self->batch) + self->begin;
    WEFT_TRY(send_events(self, reader->module, reader->stream, ids, reader->passed, events));
    reader->own_events = *events;
  }
  *events = reader->own_events;
  return WEFT_OK;
}

/* Orders the module's stream after whatever brings the product to its device. */
static weft_status bring_to_device(attempt *self, step *reader, const product *wanted) {
  const environment *env = self->resources->env;
  memory_space space = reader->module->space;
  product_instance *instance = instance_of(self, wanted);
  weft_stream *stream = slot_stream_use(reader->stream, reader->module);
  if (instance->made_in == space)
    return weft_token_acquire(step_of(self, wanted->producer)->resources->token, WEFT_READ, stream);
  if (wanted->extent == WEFT_OPAQUE) return WEFT_OK;
  weft_token **token = &self->resources->uploads[wanted->index * SPACE_COUNT + space];
  if (instance->in[space]) return weft_token_acquire(*token, WEFT_READ, stream);

  assert(instance->on_host);
  if (!*token) WEFT_TRY(weft_token_create(env->devices.sets[space].backend, token));
  scoped_allocator device = attempt_allocator(self, space, wanted->producer);
  weft_signal signal = attempt_signal(self, WEFT_UPLOADING, wanted->producer, reader->stream);
  environment_signal(env, &signal);
  weft_status status =
      table_upload(&device, stream, instance->in[SPACE_HOST], &instance->in[space]);
  attempt_fail(self, wanted->producer,
               weft_explain(status, "copying '%s' to the device", wanted->full_name));
  signal.kind = WEFT_SIGNAL_END;
  environment_signal(env, &signal);
  WEFT_TRY(status);
  weft_token_reset(*token);
  WEFT_TRY(weft_token_release(*token, WEFT_WRITE, stream));
  return wanted->readers[space] > 1 ? weft_token_mark(*token) : WEFT_OK;
}

/* Replaces a table in the module's memory with a copy of the events that passed. */
static weft_status select_events(attempt *self, const node *module, slot_stream *on,
                                 const uint8_t *passed_there, const weft_table **table) {
  scoped_allocator own = attempt_allocator(self, module->space, module);
  table_buffer *selected;
  WEFT_TRY(table_select(&own, on->stream, *table, passed_there, &selected));
  *table = &selected->table;
  return module->space == SPACE_HOST ? table_buffer_trim(selected) : WEFT_OK;
}

weft_status input_select_at_producer(attempt *self, const weft_port *input, slot_stream *on,
                                     const weft_table **table) {
  uint32_t count = attempt_events(self);
  uint8_t *passed;
  WEFT_TRY(ARENA_NEW(&self->memory.notes, passed, count));
  memset(passed, 1, count);
  apply_filters(self, input->owner->filters, passed);
  if (apply_filters(self, input->filters, passed) == count) return WEFT_OK;
  const node *producer = input->product->producer;
  weft_events events;
  WEFT_TRY(send_events(self, producer, on, NULL, passed, &events));
  return select_events(self, producer, on, events.passed, table);
}

static weft_status hide_rejected(attempt *self, step *reader, const weft_port *port,
                                 const weft_table **table) {
  const node *module = reader->module;
  uint32_t count = attempt_events(self);
  weft_events events;
  if (port->filters) {
    uint8_t *passed;
    WEFT_TRY(ARENA_NEW(&self->memory.notes, passed, count));
    memcpy(passed, reader->passed, count);
    if (apply_filters(self, port->filters, passed) == count) return WEFT_OK;
    WEFT_TRY(send_events(self, module, reader->stream, NULL, passed, &events));
  } else {
    /* An output skips the events that its own filters reject, so it needs no copy. */
    if (reader->passing == count || (*table)->extent != WEFT_ROWS || node_is(module, WEFT_WRITER))
      return WEFT_OK;
    WEFT_TRY(inputs_events(self, reader, &events));
  }
  return select_events(self, module, reader->stream, events.passed, table);
}

static weft_status gather_conditions(attempt *self, step *reader, const weft_port *port,
                                     const weft_table **table) {
  store *products = self->resources->store;
  const product *range;
  WEFT_TRY(conditions_for_run(port->product, self->batch->run, &range));
  *table = store_table(products, range);
  if (reader->module->space == SPACE_HOST) return WEFT_OK;
  if (port->product->next_range && !self->older_run_in_flight)
    conditions_drop_others(products, port->product, range);
  weft_stream *stream = slot_stream_use(reader->stream, reader->module);
  return conditions_on_device(products, range, stream, &self->memory, table);
}

weft_status inputs_gather(attempt *self, step *reader) {
  const node *module = reader->module;
  WEFT_TRY(check_input_rows(self, reader));
  WEFT_TRY(ARENA_NEW(&self->memory.notes, reader->inputs, module->port_count));
  FOR_EACH_PORT(port, module) {
    if (port->use != PORT_INPUT) continue;
    const weft_table **table = &reader->inputs[port->index];
    if (!port_reads_batch(port)) {
      if (node_is(module, WEFT_WRITER)) continue; /* it stores these at the end */
      weft_status status = gather_conditions(self, reader, port, table);
      reader->cannot_set_up = status != WEFT_OK;
      WEFT_TRY(status);
    } else if (!module->in_place) {
      if (module->space != SPACE_HOST) WEFT_TRY(bring_to_device(self, reader, port->product));
      if (port->product->extent == WEFT_OPAQUE) continue;
      *table = &instance_of(self, port->product)->in[module->space]->table;
      if (port->kept) WEFT_TRY(table_keep_columns(&self->memory, port->kept, table));
      WEFT_TRY(hide_rejected(self, reader, port, table));
    }
  }
  return WEFT_OK;
}
