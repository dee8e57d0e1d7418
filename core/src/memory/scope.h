/* A scope owns memory and objects that end together, such as all that an attempt allocates. It
 * belongs to whatever embeds it, has no lock, and may start zeroed. */
#ifndef WEFT_CORE_SCOPE_H
#define WEFT_CORE_SCOPE_H

#include <weft/internal/arena.h>
#include <weft/service.h>

#include "memory/block.h"

#define NO_SLOT UINT32_MAX

/* Is told of each block that a scope takes or gives up. */
typedef struct scope_observer {
  void (*observe)(const struct scope_observer *self, weft_signal *signal);
} scope_observer;

typedef struct scope {
  const scope_observer *observer; /* may be null */
  uint32_t slot;                  /* whose batch or attempt it is; else NO_SLOT */
  arena notes;                    /* ordinary memory for bookkeeping */
  uint64_t bytes, peak_bytes;     /* of its blocks: now, and at most since it was cleared */
  struct scope_item *items, *spare_items;
} scope;

/* Where an allocation comes from, which scope gets it, and which module it is counted for. */
typedef struct scoped_allocator {
  scope *scope;
  weft_allocator *allocator;
  weft_device *device; /* null for pinned host memory */
  uint32_t module;
  bool is_scratch; /* so the module may free it early */
} scoped_allocator;

/* `pointer` is the address of a pointer of any type. */
weft_status scope_allocate(const scoped_allocator *from, size_t bytes, void *pointer);

/* Ends the module's use of its scratch block that begins at this address, and if `at_once` gives it
 * up. False if there is none. */
bool scope_free_scratch(scope *self, uint32_t module, const void *address, bool at_once);

/* Has `destroy` called when the scope is cleared. */
weft_status scope_defer(scope *self, void (*destroy)(void *object), void *object);

/* The scope's block that holds this address, or null. block_retain() keeps it beyond the scope. */
block *scope_find_block(const scope *self, const void *address);

/* Gives up the blocks and objects that came after `last`, which was `self->items` at some time
 * and has not been freed. */
void scope_rewind(scope *self, const struct scope_item *last);

/* No queued work may still use the scope's memory. It can be used again afterwards. */
void scope_clear(scope *self);

#endif
