#include "thread_cache.h"

thread_cache *thread_cache_of_caller(thread_cache caches[THREAD_CACHES]) {
  static atomic_uint threads;
  static _Thread_local unsigned number;
  if (!number) number = ++threads;
  return &caches[number % THREAD_CACHES];
}

block *thread_cache_take(thread_cache *self, unsigned first, unsigned last) {
  block *found = NULL;
  brief_lock_take(&self->lock);
  for (unsigned c = first; !found && c <= last && c < THREAD_CACHE_CLASSES; c++)
    if ((found = self->shelves[c])) self->shelves[c] = found->next_cached;
  self->hits += found != NULL;
  self->bytes -= found ? found->bytes : 0;
  brief_lock_release(&self->lock);
  return found;
}

bool thread_cache_put(thread_cache *self, block *freed) {
  if (freed->size_class >= THREAD_CACHE_CLASSES) return false;
  brief_lock_take(&self->lock);
  const bool fits = self->bytes + freed->bytes <= THREAD_CACHE_BYTES;
  if (fits) {
    freed->next_cached = self->shelves[freed->size_class];
    self->shelves[freed->size_class] = freed;
    self->bytes += freed->bytes;
  }
  brief_lock_release(&self->lock);
  return fits;
}

block *thread_cache_empty(thread_cache *self) {
  block *all = NULL;
  brief_lock_take(&self->lock);
  for (block **shelf = self->shelves; self->bytes && shelf < self->shelves + THREAD_CACHE_CLASSES;
       shelf++)
    for (block *each; (each = *shelf); all = each) {
      *shelf = each->next_cached;
      each->next_cached = all;
    }
  self->bytes = 0;
  brief_lock_release(&self->lock);
  return all;
}
