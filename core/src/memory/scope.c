#include "memory/scope.h"

#include <string.h>
#include <weft/internal/basics.h>

/* A block, or an object with its destructor. */
struct scope_item {
  struct scope_item *next;
  block *block;
  weft_device *device;
  uint32_t module;
  bool is_scratch;
  void *object;
  void (*destroy)(void *object);
};

static void announce(const scope *self, const struct scope_item *item, weft_signal_kind kind) {
  if (!self->observer) return;
  weft_signal signal = {.kind = kind,
                        .module = item->module,
                        .slot = self->slot,
                        .device = item->device,
                        .bytes = item->block->bytes};
  self->observer->observe(self->observer, &signal);
}

weft_status scope_allocate(const scoped_allocator *from, size_t bytes, void *pointer) {
  scope *self = from->scope;
  struct scope_item *item = self->spare_items;
  if (item)
    self->spare_items = item->next;
  else
    WEFT_TRY(ARENA_NEW(&self->notes, item, 1));
  *item = (struct scope_item){.next = self->items,
                              .device = from->device,
                              .module = from->module,
                              .is_scratch = from->is_scratch};
  WEFT_TRY(block_create(from->allocator, bytes, &item->block));
  self->items = item;
  self->bytes += bytes;
  self->peak_bytes = WEFT_MAX(self->peak_bytes, self->bytes);
  announce(self, item, WEFT_SIGNAL_ALLOCATE);
  memcpy(pointer, &item->block->data, sizeof(void *));
  return WEFT_OK;
}

static void release_block(scope *self, const struct scope_item *item) {
  announce(self, item, WEFT_SIGNAL_RELEASE);
  self->bytes -= item->block->bytes;
  block_release(item->block);
}

bool scope_free_scratch(scope *self, uint32_t module, const void *address, bool at_once) {
  for (struct scope_item **link = &self->items, *item; (item = *link); link = &item->next) {
    if (!item->is_scratch || item->module != module || item->block->data != address) continue;
    item->is_scratch = false;
    if (!at_once) return true;
    release_block(self, item);
    *link = item->next;
    item->next = self->spare_items;
    self->spare_items = item;
    return true;
  }
  return false;
}

weft_status scope_defer(scope *self, void (*destroy)(void *object), void *object) {
  struct scope_item *item;
  WEFT_TRY(ARENA_NEW(&self->notes, item, 1));
  *item = (struct scope_item){.next = self->items, .object = object, .destroy = destroy};
  self->items = item;
  return WEFT_OK;
}

block *scope_find_block(const scope *self, const void *address) {
  for (const struct scope_item *item = self->items; item; item = item->next)
    if (item->block && (uintptr_t)address - (uintptr_t)item->block->data < item->block->bytes)
      return item->block;
  return NULL;
}

void scope_rewind(scope *self, const struct scope_item *last) {
  for (; self->items != last; self->items = self->items->next) {
    struct scope_item *item = self->items;
    if (item->block)
      release_block(self, item);
    else
      item->destroy(item->object);
  }
}

void scope_clear(scope *self) {
  scope_rewind(self, NULL);
  arena_clear(&self->notes);
  self->spare_items = NULL;
  self->peak_bytes = 0;
}
