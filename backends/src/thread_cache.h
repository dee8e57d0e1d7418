/* Freed blocks of the `cpu` backend, kept for the thread that used them. That thread finds them
 * with no shared lock, and still in its core's cache. The allocator counts them as live.
 * Thread-safe. */
#ifndef WEFT_THREAD_CACHE_H
#define WEFT_THREAD_CACHE_H

#include "block_table.h"
#include "brief_lock.h"

/* More threads than this share caches. Large blocks gain nothing, and would pile up. */
enum { THREAD_CACHES = 64, THREAD_CACHE_BYTES = 8 << 20, THREAD_CACHE_CLASSES = 52 };

typedef struct thread_cache {
  brief_lock lock;
  uint64_t bytes, hits;
  block *shelves[THREAD_CACHE_CLASSES];
  char apart[64]; /* keeps the next one's lock off these cache lines */
} thread_cache;

thread_cache *thread_cache_of_caller(thread_cache caches[THREAD_CACHES]);

/* A block of a size class from `first` to `last`, or null. */
block *thread_cache_take(thread_cache *self, unsigned first, unsigned last);

/* False if it has no room. */
bool thread_cache_put(thread_cache *self, block *freed);

/* Takes all its blocks, linked by `next_cached`. */
block *thread_cache_empty(thread_cache *self);

#endif
