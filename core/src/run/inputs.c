/* Bringing a module its inputs: in its memory, in order on its stream, and only for its events. */
#include <string.h>

#include "run/step.h"

static bool has_arrived(const slot *owner, const weft_port *port) {
  const node *producer = port->product->producer;
  return owner->steps[producer->index].work.phase == STEP_DONE &&
         (port->place == producer->place || owner->products[port->product->index].on_host);
}

bool step_inputs_ready(const slot *owner, const step *self) {
  FOR_EACH_PORT(port, self->node)
    if (port_reads_batch(port) && !has_arrived(owner, port)) return false;
  return true;
}

bool input_is_decided(const slot *owner, const weft_port *input) {
  FOR_EACH_PORT(port, input->owner)
    if ((port_filters(port, NULL) || port_filters(port, input)) && !has_arrived(owner, port))
      return false;
  return true;
}

/* Clears the events that the filters on `guarded` reject; for null, the module's own filters. */
static uint32_t apply_filters(const slot *owner, const node *module, const weft_port *guarded,
                              uint8_t *passed) {
  uint32_t events = slot_events(owner), passing = 0;
  FOR_EACH_PORT(port, module) {
    if (!port_filters(port, guarded)) continue;
    const weft_table *table = &owner->products[port->product->index].in[PLACE_HOST]->table;
    const uint8_t *decisions = table->columns[weft_schema_find(table->schema, "pass")].values;
    for (uint32_t e = 0; e < events; e++)
      passed[e] &= (decisions[e] != 0) == (port->use == PORT_REQUIRE);
  }
  for (uint32_t e = 0; e < events; e++) passing += passed[e];
  return passing;
}

weft_status step_choose_events(slot *owner, step *self) {
  WEFT_TRY(ARENA_NEW(&owner->memory.notes, self->work.passed, slot_events(owner)));
  memcpy(self->work.passed, owner->batch.alive + owner->begin, slot_events(owner));
  self->work.passing = apply_filters(owner, self->node, NULL, self->work.passed);
  return WEFT_OK;
}

static weft_status send_events(slot *owner, const node *module, lane *on, const uint8_t *passed,
                               weft_events *events) {
  *events = (weft_events){slot_events(owner), owner->batch.ids + owner->begin, passed};
  if (module->place == PLACE_HOST) return WEFT_OK;
  size_t id_bytes = events->count * sizeof *events->ids, bytes = id_bytes + events->count;
  memory host = slot_memory(owner, PLACE_HOST, module),
         device = slot_memory(owner, module->place, module);
  char *staged, *sent;
  WEFT_TRY(memory_take(&host, bytes, &staged));
  WEFT_TRY(memory_take(&device, bytes, &sent));
  memcpy(staged, events->ids, id_bytes);
  memcpy(staged + id_bytes, passed, events->count);
  events->ids = (const weft_event_id *)sent;
  events->passed = (const uint8_t *)sent + id_bytes;
  return weft_copy_to_device(lane_use(on, module), sent, staged, bytes);
}

weft_status step_events(slot *owner, step *self, weft_events *events) {
  if (!self->work.on_device.count) {
    WEFT_TRY(send_events(owner, self->node, self->lane, self->work.passed, events));
    self->work.on_device = *events;
  }
  *events = self->work.on_device;
  return WEFT_OK;
}

static weft_status upload(slot *owner, step *self, const product *wanted, weft_token **token) {
  place where = self->node->place;
  holding *held = &owner->products[wanted->index];
  memory device = slot_memory(owner, where, wanted->producer);
  weft_stream *stream = self->lane->stream;
  if (!*token) WEFT_TRY(weft_token_create(owner->job->sites[where].backend, token));
  slot_signal(owner, WEFT_SIGNAL_BEGIN, WEFT_UPLOADING, wanted->producer, self->lane);
  weft_status status = table_upload(&device, stream, held->in[PLACE_HOST], &held->in[where]);
  slot_fail(owner, wanted->producer,
            weft_explain(status, "copying '%s' to the device", wanted->full_name));
  slot_signal(owner, WEFT_SIGNAL_END, WEFT_UPLOADING, wanted->producer, self->lane);
  WEFT_TRY(status);
  weft_token_reset(*token);
  WEFT_TRY(weft_token_release(*token, WEFT_WRITE, stream));
  return wanted->readers[where] > 1 ? weft_token_mark(*token) : WEFT_OK;
}

/* Orders the module's stream after whatever brings the product to its device. */
static weft_status bring_to_device(slot *owner, step *self, const product *wanted) {
  place where = self->node->place;
  const holding *held = &owner->products[wanted->index];
  weft_stream *stream = lane_use(self->lane, self->node);
  if (held->made_in == where)
    return weft_token_acquire(owner->steps[wanted->producer->index].token, WEFT_READ, stream);
  if (wanted->extent == WEFT_OPAQUE) return WEFT_OK;
  weft_token **token = &owner->uploads[wanted->index * PLACE_COUNT + where];
  return held->in[where] ? weft_token_acquire(*token, WEFT_READ, stream)
                         : upload(owner, self, wanted, token);
}

static weft_status select_events(slot *owner, step *self, const uint8_t *passed,
                                 const weft_table **table) {
  weft_events events;
  WEFT_TRY(passed == self->work.passed
               ? step_events(owner, self, &events)
               : send_events(owner, self->node, self->lane, passed, &events));
  memory own = slot_memory(owner, self->node->place, self->node);
  stored *selected;
  WEFT_TRY(table_select(&own, self->lane->stream, *table, events.passed, &selected));
  *table = &selected->table;
  return self->node->place == PLACE_HOST ? stored_trim(selected) : WEFT_OK;
}

weft_status input_select_at_producer(slot *owner, const weft_port *input, lane *on,
                                     const weft_table **table) {
  uint32_t count = slot_events(owner);
  uint8_t *passed;
  WEFT_TRY(ARENA_NEW(&owner->memory.notes, passed, count));
  memset(passed, 1, count);
  apply_filters(owner, input->owner, NULL, passed);
  if (apply_filters(owner, input->owner, input, passed) == count) return WEFT_OK;

  const node *producer = input->product->producer;
  memory device = slot_memory(owner, producer->place, producer);
  weft_events events;
  stored *selected;
  WEFT_TRY(send_events(owner, producer, on, passed, &events));
  WEFT_TRY(table_select(&device, on->stream, *table, events.passed, &selected));
  *table = &selected->table;
  return WEFT_OK;
}

/* An output skips the events that its own filters reject, so that needs no copy. */
static weft_status hide_rejected(slot *owner, step *self, const weft_port *port,
                                 const weft_table **table) {
  uint32_t events = slot_events(owner);
  bool guarded = false;
  FOR_EACH_PORT(filter, self->node) guarded |= filter->guards == port;
  if (guarded) {
    uint8_t *passed;
    WEFT_TRY(ARENA_NEW(&owner->memory.notes, passed, events));
    memcpy(passed, self->work.passed, events);
    return apply_filters(owner, self->node, port, passed) < events
               ? select_events(owner, self, passed, table)
               : WEFT_OK;
  }
  if (self->work.passing == events || (*table)->extent != WEFT_ROWS ||
      node_is(self->node, WEFT_WRITER))
    return WEFT_OK;
  return select_events(owner, self, self->work.passed, table);
}

static weft_status gather_conditions(slot *owner, step *self, const weft_port *port,
                                     const weft_table **table) {
  product *range;
  WEFT_TRY(conditions_for_run(port->product, owner->batch.ids[0].run, &range));
  *table = constant_table(range);
  if (self->node->place == PLACE_HOST) return WEFT_OK;
  if (port->product->next_range && !order_awaits_other_run(owner))
    conditions_drop_others(owner->job, port->product, range);
  return conditions_on_device(range, lane_use(self->lane, self->node), &owner->memory, table);
}

static weft_status gather(slot *owner, step *self, const weft_port *port,
                          const weft_table **table) {
  const node *module = self->node;
  if (!port_reads_batch(port))
    return node_is(module, WEFT_WRITER) ? WEFT_OK : gather_conditions(owner, self, port, table);
  if (module->in_place) return WEFT_OK;
  if (module->place != PLACE_HOST) WEFT_TRY(bring_to_device(owner, self, port->product));
  if (port->product->extent == WEFT_OPAQUE) return WEFT_OK;
  *table = &owner->products[port->product->index].in[module->place]->table;
  return hide_rejected(owner, self, port, table);
}

weft_status step_gather_inputs(slot *owner, step *self) {
  WEFT_TRY(ARENA_NEW(&owner->memory.notes, self->work.inputs, self->node->port_count));
  FOR_EACH_PORT(port, self->node)
    if (port->use == PORT_INPUT)
      WEFT_TRY(gather(owner, self, port, &self->work.inputs[port->index]));
  return WEFT_OK;
}
