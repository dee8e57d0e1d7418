#include "store/accumulators.h"

#include "memory/transfer.h"
#include "store/batch_sums.h"
#include "store/histograms.h"

static weft_status fill_with_zeros(const store_entry *entry, device_table *part,
                                   const scoped_allocator *in, weft_stream *stream) {
  WEFT_TRY(table_buffer_create(in, &entry->host->table, NULL, &part->buffer));
  WEFT_TRY(weft_fill(stream, part->buffer->block, 0, part->buffer->block_bytes));
  return weft_stream_finish(stream);
}

static weft_status add_part_on(store *self, const product *of, weft_device *device) {
  weft_stream *stream;
  WEFT_TRY(weft_stream_create(device, &stream));
  weft_status status = store_add_on(self, store_entry_of(self, of), of, stream,
                                    of->binning ? histogram_make_part : fill_with_zeros);
  weft_stream_destroy(stream);
  return status;
}

static weft_status make_batch_sums(store *self, const product *of, const scoped_allocator *host) {
  environment *env = self->env;
  store_entry *entry = store_entry_of(self, of);
  const memory_space space = of->producer->space;
  WEFT_TRY(ARENA_NEW(&env->memory, entry->of_batches, env->slot_count));
  for (uint32_t slot = 0; slot < env->slot_count; slot++) {
    batch_sums *own = &entry->of_batches[slot];
    WEFT_TRY(table_buffer_create_empty(host, &entry->host->table, &own->sums));
    if (space == SPACE_HOST) continue;
    WEFT_TRY(add_part_on(self, of, device_of_slot(&env->devices, space, slot)));
    own->on_device = entry->on_devices;
    WEFT_TRY(table_buffer_create(host, &own->on_device->buffer->table, NULL, &own->fetched));
  }
  return WEFT_OK;
}

weft_status accumulator_begin(store *self, const product *of) {
  environment *env = self->env;
  const node *analyzer = of->producer;
  store_entry *entry = store_entry_of(self, of);
  if (!of->accumulator_rows)
    return weft_fail(WEFT_ERROR_MISUSE, "its accumulator '%s' got no size in `create`", of->name);
  weft_table shape = {of->schema, WEFT_NO_EVENTS, .capacity = of->accumulator_rows};
  scoped_allocator host = pinned_allocator(env, &state_of(env, analyzer)->memory, analyzer);
  WEFT_TRY(table_buffer_create_empty(&host, &shape, &entry->host));
  if (of->binning) WEFT_TRY(histogram_begin(self, of));
  if (of->per) return make_batch_sums(self, of, &host);

  if (analyzer->space != SPACE_HOST) {
    const device_set *set = &env->devices.sets[analyzer->space];
    for (uint32_t d = 0; d < set->count; d++) WEFT_TRY(add_part_on(self, of, set->devices[d]));
  } else if (analyzer->type->unordered) {
    WEFT_TRY(ARENA_NEW(&env->memory, entry->of_slots, env->slot_count));
    for (uint32_t slot = 0; slot < env->slot_count; slot++)
      WEFT_TRY(table_buffer_create_empty(&host, &shape, &entry->of_slots[slot]));
  }
  return WEFT_OK;
}

weft_table *accumulator_part(const store *self, const product *of, uint32_t slot) {
  const store_entry *entry = store_entry_of(self, of);
  memory_space space = of->producer->space;
  const batch_sums *own = of->per ? &entry->of_batches[slot] : NULL;
  if (own) return &(own->on_device ? own->on_device->buffer : own->sums)->table;
  if (space == SPACE_HOST) return &(entry->of_slots ? entry->of_slots[slot] : entry->host)->table;
  return &store_find_on(entry, device_of_slot(&self->env->devices, space, slot))->buffer->table;
}

weft_status accumulator_restore(store *self, const product *of, const weft_table *saved,
                                weft_progress progress) {
  store_entry *entry = store_entry_of(self, of);
  WEFT_TRY(
      weft_explain(weft_schema_fits(saved->schema, of->schema), "the saved '%s'", of->full_name));
  if (saved->capacity != of->accumulator_rows)
    return weft_fail(WEFT_ERROR_CONFIG, "the saved '%s' has %u rows, not %u", of->full_name,
                     saved->capacity, of->accumulator_rows);
  if (progress.position <= entry->restored.position) return WEFT_OK;
  entry->restored = progress;
  weft_copy_rows(&entry->host->table, 0, saved, 0, saved->capacity);
  return WEFT_OK;
}

void accumulator_add(store *self, const product *of, weft_table *sum, const weft_table *part) {
  if (of->binning) {
    histogram_add_part(self, of, sum, part);
    return;
  }
  const char *wrapped = weft_table_add(sum, part);
  if (!wrapped) return;
  weft_message_set("the sum in column '%s' of '%s' wraps around; give it a wider type", wrapped,
                   of->full_name);
  log_record_warning(&self->env->log, of->producer->label, weft_message());
}

static weft_status add_device_part(store *self, const product *of, weft_table *sum,
                                   const device_table *part) {
  weft_stream *stream;
  WEFT_TRY(weft_stream_create(part->device, &stream));
  scope fetched = environment_scope(self->env, NO_SLOT);
  scoped_allocator host = pinned_allocator(self->env, &fetched, of->producer);
  download fetch = {&part->buffer->table};
  weft_error error = {0};
  weft_error_keep(&error, download_advance(&fetch, &host, NULL, stream));
  weft_error_keep(&error, weft_stream_finish(stream));
  if (error.status == WEFT_OK) accumulator_add(self, of, sum, &fetch.copy->table);
  scope_clear(&fetched);
  weft_stream_destroy(stream);
  return weft_error_raise(&error);
}

static weft_status add_parts(store *self, const product *of, weft_table *sum) {
  const store_entry *entry = store_entry_of(self, of);
  for (uint32_t slot = 0; entry->of_slots && slot < self->env->slot_count; slot++)
    accumulator_add(self, of, sum, &entry->of_slots[slot]->table);
  for (const device_table *part = entry->on_devices; part && !of->per; part = part->next)
    WEFT_TRY(add_device_part(self, of, sum, part));
  return of->binning ? histogram_check_fills(self, of) : WEFT_OK;
}

weft_status accumulator_snapshot(store *self, const product *of, const scoped_allocator *host,
                                 table_buffer **sum) {
  const weft_table *own = store_table(self, of);
  WEFT_TRY(table_buffer_create(host, own, NULL, sum));
  weft_copy_rows(&(*sum)->table, 0, own, 0, own->capacity);
  return add_parts(self, of, &(*sum)->table);
}

weft_status accumulator_reduce(store *self, const product *of) {
  return add_parts(self, of, store_table(self, of));
}
