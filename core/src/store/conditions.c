#include "store/conditions.h"

#include <assert.h>

#include "memory/transfer.h"

weft_status conditions_for_run(const product *first, uint32_t run, const product **range) {
  assert(first);
  for (*range = first; *range; *range = (*range)->next_range) {
    const spec_module *spec = (*range)->producer->spec;
    if (spec->first_run <= run && run <= spec->last_run) return WEFT_OK;
  }
  return weft_fail(WEFT_ERROR_CONFIG, "the conditions '%s' (%s) do not cover run %u",
                   first->producer->label, first->producer->spec->location, run);
}

static weft_status upload(const store_entry *entry, device_table *copy, const scoped_allocator *in,
                          weft_stream *stream) {
  WEFT_TRY(weft_token_create(weft_device_backend(copy->device), &copy->uploaded));
  WEFT_TRY(table_upload(in, stream, entry->host, &copy->buffer));
  WEFT_TRY(weft_token_release(copy->uploaded, WEFT_WRITE, stream));
  return weft_token_mark(copy->uploaded);
}

/* A scope is cleared when its streams are idle, and this one's waited for the upload. */
static void end_use(void *used) {
  device_table *copy = used;
  lock_acquire(&copy->store->lock);
  assert(copy->users > 0);
  copy->arrived = true;
  copy->users--;
  lock_release(&copy->store->lock);
}

static weft_status begin_use(store *self, const product *range, weft_stream *stream, scope *user,
                             const weft_table **table) {
  assert(lock_is_held(&self->lock));
  store_entry *entry = store_entry_of(self, range);
  weft_device *device = weft_stream_device(stream);
  if (!store_find_on(entry, device)) WEFT_TRY(store_add_on(self, entry, range, stream, upload));
  device_table *copy = store_find_on(entry, device);
  if (!copy->arrived) WEFT_TRY(weft_token_acquire(copy->uploaded, WEFT_READ, stream));
  WEFT_TRY(scope_defer(user, end_use, copy));
  copy->users++;
  *table = &copy->buffer->table;
  return WEFT_OK;
}

weft_status conditions_on_device(store *self, const product *range, weft_stream *stream,
                                 scope *user, const weft_table **table) {
  lock_acquire(&self->lock);
  weft_status status = begin_use(self, range, stream, user, table);
  lock_release(&self->lock);
  return status;
}

void conditions_drop_others(store *self, const product *first, const product *kept) {
  lock_acquire(&self->lock);
  for (const product *range = first; range; range = range->next_range)
    if (range != kept) store_drop_unused(store_entry_of(self, range));
  lock_release(&self->lock);
}
