#include "store/conditions.h"

#include <assert.h>
#include <stdio.h>

#include "memory/transfer.h"

weft_status payload_create(store *self, const node *provider, payload **made) {
  WEFT_TRY(weft_allocated(*made = calloc(1, sizeof **made +
                                                provider->port_count * sizeof(store_entry))));
  **made = (payload){self, provider, .memory = environment_scope(self->env, NO_SLOT),
                     .entries = (store_entry *)(*made + 1), .users = 1};
  return WEFT_OK;
}

void payload_add(payload *self) {
  lock_acquire(&self->store->lock);
  self->next = self->store->payloads;
  self->store->payloads = self;
  lock_release(&self->store->lock);
}

weft_status payload_use(payload *self, scope *user) {
  WEFT_TRY(scope_defer(user, payload_release, self));
  lock_acquire(&self->store->lock);
  self->users++;
  lock_release(&self->store->lock);
  return WEFT_OK;
}

static void drop_copies(payload *self) {
  for (uint32_t i = 0; i < self->provider->port_count; i++) store_drop_unused(&self->entries[i]);
}

void payload_release(void *data) {
  payload *self = data;
  if (!self) return;
  store *products = self->store;
  lock_acquire(&products->lock);
  assert(self->users > 0);
  const bool is_unused = --self->users == 0, ends = is_unused && !self->stays;
  if (is_unused) drop_copies(self);
  payload **link = &products->payloads;
  while (ends && *link && *link != self) link = &(*link)->next;
  if (ends && *link) *link = self->next;
  lock_release(&products->lock);
  if (!ends) return;
  scope_clear(&self->memory);
  free(self);
}

payload *conditions_find(store *self, const node *provider, uint64_t lumi) {
  lock_acquire(&self->lock);
  payload *found = self->payloads;
  while (found && !(found->provider == provider && interval_has(found->valid, lumi)))
    found = found->next;
  if (found) found->users++;
  lock_release(&self->lock);
  return found;
}

weft_status conditions_entry(const store *self, payload *const *in_force, const product *first,
                             uint64_t lumi, store_entry **entry) {
  const node *label = first->producer;
  const payload *own = label->varies ? in_force[label->varying_index] : NULL;
  *entry = store_entry_of(self, first);
  if (own) *entry = &own->entries[node_output(own->provider, first->name)->port->index];
  if (own || (!label->varies && interval_has(label->spec->interval, lumi))) return WEFT_OK;
  char named_lumi[32] = "";
  if (self->env->graph->goes_by_lumi)
    snprintf(named_lumi, sizeof named_lumi, ", lumi %u", (uint32_t)lumi);
  return weft_fail(WEFT_ERROR_CONFIG, "the conditions '%s' (%s)%s do not cover run %u%s",
                   label->label, label->spec->location,
                   label->is_derived ? ", or those that they come from," : "",
                   (uint32_t)(lumi >> 32), named_lumi);
}

static weft_status upload(const store_entry *entry, device_table *copy, const scoped_allocator *in,
                          weft_stream *stream) {
  WEFT_TRY(weft_token_create(weft_device_backend(copy->device), &copy->uploaded));
  WEFT_TRY(table_upload(in, stream, entry->host, &copy->buffer));
  WEFT_TRY(weft_token_release(copy->uploaded, WEFT_WRITE, stream));
  return weft_token_mark(copy->uploaded);
}

/* The user's stream waited for the upload and is now idle, so later users need not wait. */
static void end_use(void *used) {
  device_table *copy = used;
  lock_acquire(&copy->store->lock);
  assert(copy->users > 0);
  copy->arrived = true;
  copy->users--;
  lock_release(&copy->store->lock);
}

static weft_status begin_use(store *self, store_entry *entry, const product *of,
                             weft_stream *stream, scope *user, const weft_table **table) {
  assert(lock_is_held(&self->lock));
  weft_device *device = weft_stream_device(stream);
  if (!store_find_on(entry, device)) WEFT_TRY(store_add_on(self, entry, of, stream, upload));
  device_table *copy = store_find_on(entry, device);
  if (!copy->arrived) WEFT_TRY(weft_token_acquire(copy->uploaded, WEFT_READ, stream));
  WEFT_TRY(scope_defer(user, end_use, copy));
  copy->users++;
  *table = &copy->buffer->table;
  return WEFT_OK;
}

weft_status conditions_on_device(store *self, store_entry *entry, const product *of,
                                 weft_stream *stream, scope *user, const weft_table **table) {
  lock_acquire(&self->lock);
  weft_status status = begin_use(self, entry, of, stream, user, table);
  lock_release(&self->lock);
  return status;
}

void conditions_drop_copies(store *self) {
  lock_acquire(&self->lock);
  for (payload *it = self->payloads; it; it = it->next) drop_copies(it);
  lock_release(&self->lock);
}

/* A payload comes in the list before those that it uses. */
void conditions_destroy(store *self) {
  if (!self->env) return;
  scope_clear(&self->of_run);
  for (uint32_t i = 0; i < self->env->graph->varying.count; i++) payload_release(self->in_force[i]);
  while (self->payloads) {
    payload *first = self->payloads;
    assert(first->users == 0);
    self->payloads = first->next;
    scope_clear(&first->memory);
    free(first);
  }
}
