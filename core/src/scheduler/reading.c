#include "scheduler/reading.h"

#include <assert.h>
#include <string.h>

static weft_status read_once(slot *self, source_cursor *cursor) {
  batch *filled = &self->batch;
  batch_clear(filled);
  filled->limit = self->env->limits.events;
  weft_context ctx = context_in_source(&self->resources, filled, cursor->source, STAGE_READ);
  ctx.cursor = cursor;
  weft_status status = context_new_state(&ctx, &filled->state);
  if (status == WEFT_OK) status = slot_call(self, &ctx, cursor->source->type->read, WEFT_READING);
  cursor->ended |= status == WEFT_OK && filled->count == 0;
  return weft_explain(status, "source");
}

weft_status read_batch(slot *self) {
  source_cursor *cursor = &self->scheduler->cursor;
  batch *filled = &self->batch;
  do {
    cursor->ended = !cursor_wants_more(cursor);
    if (cursor->ended || self->env->stop_requested) return WEFT_OK;
    WEFT_TRY(read_once(self, cursor));
  } while (!filled->wanted_end);

  const weft_module_type *type = cursor->source->type;
  self->progress.after_read = filled->memory.items;
  if (!type->can_reload || !type->state_size) return WEFT_OK;
  void *copy = arena_alloc(&filled->memory.notes, 1, type->state_size);
  WEFT_TRY(weft_allocated(copy));
  self->progress.state_after_read = memcpy(copy, filled->state, type->state_size);
  return WEFT_OK;
}

weft_status load_batch(slot *self) {
  const node *source = self->env->graph->source;
  batch *filled = &self->batch;
  /* Here, since a consumer that asked first would hold up later batches. */
  if (filled->ids_are_read) batch_ids(filled);
  self->progress.loaded_for_device =
      source->follows_tables && source->space != SPACE_HOST && !self->env->source_spares_device;
  weft_context ctx = context_in_source(&self->resources, filled, source, STAGE_LOAD);
  if (source->type->load)
    WEFT_TRY(weft_explain(slot_call(self, &ctx, source->type->load, WEFT_LOADING), "source"));
  FOR_EACH_PORT(port, source) {
    table_buffer *table = filled->products[port->product->index].in[SPACE_HOST];
    if (port->use != PORT_OUTPUT || !table) continue;
    if (table->table.events != filled->count)
      return weft_fail(WEFT_ERROR_MISUSE, "source: it added events after it put '%s'", port->name);
    WEFT_TRY(weft_explain(table_buffer_trim(table), "source: its output '%s'", port->name));
  }
  self->progress.loaded = true;
  return WEFT_OK;
}

void unload_batch(slot *self) {
  const node *source = self->env->graph->source;
  batch *filled = &self->batch;
  assert(source->type->can_reload);
  scope_rewind(&filled->memory, self->progress.after_read);
  FOR_EACH_PORT(port, source) {
    product_instance *instance = &filled->products[port->product->index];
    if (!instance->put_by_read) *instance = (product_instance){0};
  }
  if (filled->state)
    memcpy(filled->state, self->progress.state_after_read, source->type->state_size);
  self->progress.loaded = false;
  order_unloaded(self->order, self->index);
}

/* Reads the whole input with a second instance of the source. A stop leaves the count short, but
 * then no batch is read either. */
static weft_status count_events(scheduler *self, uint64_t *count) {
  const node *counter = self->env->graph->counter;
  source_cursor cursor = cursor_of(counter);
  WEFT_TRY(call_outside(self->store, counter, counter->type->begin_job));
  weft_error error = {0};
  while (error.status == WEFT_OK && !cursor.ended && !self->env->stop_requested)
    weft_error_keep(&error, read_once(&self->slots[0], &cursor));
  batch_clear(&self->slots[0].batch);
  weft_error_keep(&error, call_outside(self->store, counter, counter->type->end_job));
  *count = cursor.next;
  return weft_error_raise(&error);
}

/* total * part / parts, with no overflow. */
static uint64_t share(uint64_t total, uint32_t part, uint32_t parts) {
  return total / parts * part + total % parts * part / parts;
}

weft_status scheduler_seek(scheduler *self, weft_progress start) {
  environment *env = self->env;
  const node *source = env->graph->source;
  const weft_module_type *type = source->type;
  weft_context ctx = context_outside(env, self->store, source, STAGE_JOB);
  source_cursor *cursor = &self->cursor;
  *cursor = cursor_of(source);
  WEFT_TRY(selection_init(&cursor->selection, env));

  uint32_t shard = env->options.shard, shards = env->options.shards;
  uint64_t total = 0;
  if (shards > 1) {
    WEFT_TRY(env->graph->counter ? count_events(self, &total)
                                 : weft_explain(type->tell_end(&ctx, &total), "source"));
    env->first_position = share(total, shard, shards);
    env->end_position = share(total, shard + 1, shards);
    if (shard + 1 < shards) cursor->limit = env->end_position;
  } else if (type->tell_end && type->tell_end(&ctx, &total) == WEFT_OK) {
    env->end_position = total; /* only for showing progress, and a pipe has none */
  }

  env->start_position = cursor->start = WEFT_MAX(env->first_position, start.position);
  cursor->most_events = env->spec->options.max_events;
  cursor->taken = start.events;
  if (!type->seek || cursor->start == 0 || !cursor_wants_more(cursor)) return WEFT_OK;
  return weft_explain(type->seek(&ctx, cursor->start), "source");
}
