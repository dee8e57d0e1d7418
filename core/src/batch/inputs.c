#include "batch/inputs.h"

#include <assert.h>
#include <string.h>

#include "batch/relation_checks.h"
#include "batch/selection.h"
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

weft_status inputs_events(attempt *self, step *reader, weft_events *events) {
  const node *module = reader->module;
  *events = reader->own_events;
  if (events->count) return WEFT_OK;
  *events =
      (weft_events){attempt_events(self), batch_ids(self->batch) + self->begin, reader->passed};
  if (module->space == SPACE_HOST) return WEFT_OK;

  const size_t id_bytes = events->count * sizeof *events->ids, bytes = id_bytes + events->count;
  scoped_allocator host = attempt_allocator(self, SPACE_HOST, module);
  scoped_allocator device = attempt_allocator(self, module->space, module);
  char *staged, *sent;
  WEFT_TRY(scope_allocate(&host, bytes, &staged));
  WEFT_TRY(scope_allocate(&device, bytes, &sent));
  memcpy(mempcpy(staged, events->ids, id_bytes), events->passed, events->count);
  WEFT_TRY(weft_copy_to_device(slot_stream_use(reader->stream, module), sent, staged, bytes));
  events->ids = (const weft_event_id *)sent;
  events->passed = (const uint8_t *)sent + id_bytes;
  reader->own_events = *events;
  return WEFT_OK;
}

static weft_status upload(attempt *self, step *reader, const product *wanted,
                          const table_buffer *from, table_buffer **to) {
  const environment *env = self->resources->env;
  scoped_allocator device = attempt_allocator(self, reader->module->space, wanted->producer);
  weft_signal signal = attempt_signal(self, WEFT_UPLOADING, wanted->producer, reader->stream);
  environment_signal(env, &signal);
  weft_status status = table_upload(&device, reader->stream->stream, from, to);
  attempt_fail(self, wanted->producer,
               weft_explain(status, "copying '%s' to the device", wanted->full_name));
  signal.kind = WEFT_SIGNAL_END;
  environment_signal(env, &signal);
  return status;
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
  WEFT_TRY(upload(self, reader, wanted, instance->in[SPACE_HOST], &instance->in[space]));
  weft_token_reset(*token);
  WEFT_TRY(weft_token_release(*token, WEFT_WRITE, stream));
  return wanted->readers[space] > 1 ? weft_token_mark(*token) : WEFT_OK;
}

/* The events that pass both the input's own filters and its module's. `passed` may be null. */
static weft_status select_for_input(attempt *self, const weft_port *input, const uint8_t *passed,
                                    selection **chosen) {
  const uint32_t count = attempt_events(self);
  uint8_t *both;
  WEFT_TRY(ARENA_NEW(&self->memory.notes, both, count));
  if (passed) memcpy(both, passed, count);
  if (!passed) selection_apply(self, input->owner->filters, memset(both, 1, count));
  return selection_find(self, both, selection_apply(self, input->filters, both), chosen);
}

weft_status input_select_at_producer(attempt *self, const weft_port *input, slot_stream *on,
                                     const weft_table **table) {
  selection *chosen;
  WEFT_TRY(select_for_input(self, input, NULL, &chosen));
  if (!chosen) return WEFT_OK;
  table_buffer *selected;
  WEFT_TRY(selection_copy_table(self, chosen, input->product->producer, on, *table, &selected));
  *table = &selected->table;
  return WEFT_OK;
}

/* If few events passed, only theirs cross to the device. */
static weft_status copy_selected(attempt *self, step *reader, slot_stream *on,
                                 const product *wanted, selection *chosen, table_buffer **copy) {
  const node *module = reader->module;
  const product_instance *instance = instance_of(self, wanted);
  const bool sends_few = !instance->in[on->space] && 2 * chosen->passing <= attempt_events(self);
  if (on->space != SPACE_HOST && !sends_few) WEFT_TRY(bring_to_device(self, reader, wanted));
  const weft_table *from = &instance->in[sends_few ? SPACE_HOST : on->space]->table;
  if (wanted->selected != wanted->schema)
    WEFT_TRY(table_keep_columns(&self->memory, wanted->selected, &from));

  const environment *env = self->resources->env;
  scoped_allocator host = attempt_allocator(self, SPACE_HOST, module);
  weft_signal signal = attempt_signal(self, WEFT_SELECTING, wanted->producer, on);
  environment_signal(env, &signal);
  weft_error error;
  error.status = WEFT_OK;
  weft_error_keep(&error, sends_few ? table_buffer_pack(&host, from, chosen->passed, copy)
                                    : selection_copy_table(self, chosen, module, on, from, copy));
  signal.kind = WEFT_SIGNAL_END;
  environment_signal(env, &signal);
  WEFT_TRY(weft_error_raise(&error));
  if (sends_few) return upload(self, reader, wanted, *copy, copy);
  return on->space == SPACE_HOST ? table_buffer_trim(*copy) : WEFT_OK;
}

static weft_status gather_table(attempt *self, step *reader, const weft_port *port,
                                const weft_table **table) {
  const node *module = reader->module;
  const product *wanted = port->product;
  const product_instance *instance = instance_of(self, wanted);
  selection *chosen =
      wanted->extent == WEFT_ROWS && !port_keeps_rejected(port) ? reader->selection : NULL;
  if (port->filters) WEFT_TRY(select_for_input(self, port, reader->passed, &chosen));
  if (!chosen || chosen == instance->selection) {
    if (port->space != SPACE_HOST) WEFT_TRY(bring_to_device(self, reader, wanted));
    if (wanted->extent != WEFT_OPAQUE) *table = &instance->in[port->space]->table;
    return WEFT_OK;
  }

  slot_stream *on = port->space == SPACE_HOST ? &self->resources->streams[0] : reader->stream;
  weft_stream *stream = slot_stream_use(on, module);
  const void *shared;
  WEFT_TRY(selection_find_copy(chosen, wanted, port->space, stream, &shared));
  if ((*table = shared)) return WEFT_OK;
  table_buffer *copy;
  WEFT_TRY(copy_selected(self, reader, on, wanted, chosen, &copy));
  *table = &copy->table;
  return selection_add_copy(self, chosen, wanted, port->space, stream, *table);
}

static weft_status gather_conditions(attempt *self, step *reader, const weft_port *port,
                                     const weft_table **table) {
  store *products = self->resources->store;
  const batch *of = self->batch;
  store_entry *entry;
  WEFT_TRY(
      conditions_entry(products, of->payloads, port->product, lumi_key(of->run, of->lumi), &entry));
  *table = &entry->host->table;
  if (reader->module->space == SPACE_HOST) return WEFT_OK;
  weft_stream *stream = slot_stream_use(reader->stream, reader->module);
  return conditions_on_device(products, entry, port->product, stream, &self->memory, table);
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
      WEFT_TRY(gather_table(self, reader, port, table));
      if (port->kept) WEFT_TRY(table_keep_columns(&self->memory, port->kept, table));
    }
  }
  return WEFT_OK;
}
