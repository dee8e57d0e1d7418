/* A scope owns memory and objects that end together, such as all that a batch allocates. */
#ifndef WEFT_CORE_SCOPE_H
#define WEFT_CORE_SCOPE_H

#include <weft/internal/arena.h>
#include <weft/job.h>
#include <weft/memory.h>

#define NO_SLOT UINT32_MAX

/* Not thread-safe. */
typedef struct scope {
  weft_job *job;
  uint32_t slot;
  arena notes; /* ordinary memory for bookkeeping */
  struct scope_item *items;
} scope;

/* Where an allocation comes from, which scope it goes to, and whose it is. */
typedef struct memory {
  scope *scope;
  weft_allocator *allocator;
  weft_device *device; /* null for pinned host memory */
  uint32_t module;
} memory;

/* `pointer` is the address of a pointer of any type. */
weft_status memory_take(const memory *from, size_t bytes, void *pointer);

/* Has `destroy` called when the scope is cleared. */
weft_status scope_defer(scope *self, void (*destroy)(void *object), void *object);

/* No queued work may still use the scope's memory. It can be used again afterwards. */
void scope_clear(scope *self);

#endif
