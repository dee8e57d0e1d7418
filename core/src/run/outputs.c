/* What happens to a module's products between its last hook and their consumers. */
#include "run/step.h"

weft_status step_take_batch_products(slot *owner, step *self) {
  FOR_EACH_PORT(port, self->node) {
    holding *held = &owner->products[port->product->index];
    const holding *whole = &owner->batch.products[port->product->index];
    if (port->use != PORT_OUTPUT || !whole->put) continue;
    *held = *whole;
    held->final = true;
    if (!whole->in[PLACE_HOST] || slot_events(owner) == owner->batch.count) continue;
    memory host = slot_memory(owner, PLACE_HOST, self->node);
    WEFT_TRY(stored_slice(&host, &whole->in[PLACE_HOST]->table, owner->begin, slot_events(owner),
                          &held->in[PLACE_HOST]));
  }
  return WEFT_OK;
}

/* For a module that was not called. A device gets it like any other table on the host. */
static weft_status put_nothing(slot *owner, const product *made, holding *held) {
  if (made->extent == WEFT_OPAQUE) return WEFT_OK;
  memory host = slot_memory(owner, PLACE_HOST, made->producer);
  weft_table shape = {made->schema, made->extent, slot_events(owner)};
  return stored_create_empty(&host, &shape, &held->in[PLACE_HOST]);
}

static weft_status drop_rejected(slot *owner, step *self, stored **table) {
  weft_events events;
  WEFT_TRY(step_events(owner, self, &events));
  memory own = slot_memory(owner, self->node->place, self->node);
  WEFT_TRY(
      table_select(&own, lane_use(self->lane, self->node), &(*table)->table, events.passed, table));
  return self->node->place == PLACE_HOST ? stored_trim(*table) : WEFT_OK;
}

static weft_status publish(slot *owner, step *self, const product *made) {
  holding *held = &owner->products[made->index];
  held->on_host = held->made_in == PLACE_HOST;
  if (held->final) return WEFT_OK;
  if (!self->work.passing) return put_nothing(owner, made, held);
  if (!held->put) return weft_fail(WEFT_ERROR_MISUSE, "it was never published");
  if (made->extent == WEFT_OPAQUE) return WEFT_OK;
  stored **table = &held->in[held->made_in];
  bool complete = held->selected || self->work.passing == slot_events(owner);
  /* The lists of events that did not pass need not have been written. */
  if (held->on_host) WEFT_TRY(complete ? stored_trim(*table) : stored_check_offsets(*table));
  return complete ? WEFT_OK : drop_rejected(owner, self, table);
}

weft_status step_publish(slot *owner, step *self) {
  if (node_commits(self->node)) return WEFT_OK;
  FOR_EACH_PORT(port, self->node)
    if (port->use == PORT_OUTPUT)
      WEFT_TRY(weft_explain(publish(owner, self, port->product), "its output '%s'", port->name));
  if (!self->token || !self->work.passing) return WEFT_OK;
  weft_token_reset(self->token);
  WEFT_TRY(weft_token_release(self->token, WEFT_WRITE, self->lane->stream));
  return self->node->marks ? weft_token_mark(self->token) : WEFT_OK;
}
