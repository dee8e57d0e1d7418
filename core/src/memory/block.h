/* A block is one allocation of device or pinned memory, with a count of its owners. Its scope is
 * the first; a further one lets it outlive the scope's batch, but not its backend. Thread-safe. */
#ifndef WEFT_CORE_BLOCK_H
#define WEFT_CORE_BLOCK_H

#include <stdatomic.h>
#include <weft/memory.h>

typedef struct block {
  weft_allocator *allocator;
  void *data, *handle;
  size_t bytes;
  _Atomic uint32_t owners;
} block;

/* The caller is its one owner. */
weft_status block_create(weft_allocator *allocator, size_t bytes, block **made);

void block_retain(block *self);

/* The last owner frees it, so each must have waited for its own queued work. */
void block_release(block *self);

#endif
