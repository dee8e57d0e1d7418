#include "store/store.h"

#include <assert.h>

weft_status store_init(store *self, environment *env) {
  WEFT_TRY(ARENA_NEW(&env->memory, self->entries, env->graph->product_count));
  WEFT_TRY(weft_allocated(
      self->in_force = arena_alloc(&env->memory, env->graph->varying.count, sizeof(void *))));
  self->env = env;
  lock_init(&self->lock, LOCK_STORE);
  return WEFT_OK;
}

void store_destroy(store *self) {
  if (!self->env) return;
  for (uint32_t i = 0; i < self->env->graph->product_count; i++) {
    store_drop_unused(&self->entries[i]);
    assert(!self->entries[i].on_devices && "no batch outlives the job");
  }
  lock_destroy(&self->lock);
}

device_table *store_find_on(const store_entry *entry, const weft_device *device) {
  device_table *table = entry->on_devices;
  while (table && table->device != device) table = table->next;
  return table;
}

static void drop(device_table *table) {
  weft_token_destroy(table->uploaded);
  scope_clear(&table->memory);
  free(table);
}

weft_status store_add_on(store *self, store_entry *entry, const product *of, weft_stream *stream,
                         store_filler *fill) {
  device_table *table;
  WEFT_TRY(WEFT_NEW(table, 1));
  *table = (device_table){.store = self,
                          .device = weft_stream_device(stream),
                          .memory = environment_scope(self->env, NO_SLOT),
                          .next = entry->on_devices};
  scoped_allocator in = device_allocator(table->device, &table->memory, of->producer);
  weft_error error = {0};
  weft_error_keep(&error, fill(entry, table, &in, stream));
  if (error.status == WEFT_OK) {
    entry->on_devices = table;
    return WEFT_OK;
  }
  (void)weft_stream_finish(stream); /* part of the work may be queued */
  drop(table);
  return weft_explain(weft_error_raise(&error), "'%s'", of->full_name);
}

void store_drop_unused(store_entry *entry) {
  for (device_table **link = &entry->on_devices; *link;) {
    device_table *table = *link;
    if (table->users) {
      link = &table->next;
    } else {
      *link = table->next;
      drop(table);
    }
  }
}
