#include "memory/scope.h"

#include <string.h>

#include "job/state.h"

/* A block of memory, or an object with its destructor. */
struct scope_item {
  struct scope_item *next;
  void *object;
  void (*destroy)(void *object);
  memory from;
  size_t bytes;
};

static void announce(const struct scope_item *item, weft_signal_kind kind) {
  const scope *self = item->from.scope;
  /* Services begin after modules are created, and end before they are destroyed. */
  if (!self->job->observed) return;
  job_signal(self->job, &(weft_signal){.kind = kind,
                                       .module = item->from.module,
                                       .slot = WEFT_MIN(self->slot, self->job->slot_count),
                                       .device = item->from.device,
                                       .bytes = item->bytes});
}

weft_status memory_take(const memory *from, size_t bytes, void *pointer) {
  scope *self = from->scope;
  struct scope_item *item;
  WEFT_TRY(ARENA_NEW(&self->notes, item, 1));
  *item = (struct scope_item){.next = self->items, .from = *from, .bytes = bytes};
  WEFT_TRY(weft_alloc(from->allocator, NULL, WEFT_MAX(bytes, 1), &item->object));
  self->items = item;
  announce(item, WEFT_SIGNAL_ALLOCATE);
  memcpy(pointer, &item->object, sizeof item->object);
  return WEFT_OK;
}

weft_status scope_defer(scope *self, void (*destroy)(void *object), void *object) {
  struct scope_item *item;
  WEFT_TRY(ARENA_NEW(&self->notes, item, 1));
  *item = (struct scope_item){.next = self->items, .object = object, .destroy = destroy};
  self->items = item;
  return WEFT_OK;
}

void scope_clear(scope *self) {
  for (; self->items; self->items = self->items->next) {
    struct scope_item *item = self->items;
    if (item->destroy) {
      item->destroy(item->object);
    } else {
      announce(item, WEFT_SIGNAL_RELEASE);
      weft_free(item->from.allocator, NULL, item->object);
    }
  }
  arena_clear(&self->notes);
}
