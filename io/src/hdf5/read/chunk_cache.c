/* Batches and chunks seldom begin together, so neighbouring batches share decoded chunks. Reading
 * moves forward: a chunk is dropped once it lies behind, and no batch in flight has used it. */
#include "dataset.h"

#include <assert.h>

void chunk_cache_init(chunk_cache *self) {
  pthread_mutex_init(&self->mutex, NULL);
  pthread_cond_init(&self->changed, NULL);
}

static void chunk_free(decoded_chunk *self) {
  assert(self->users == 0);
  free(self->data.bytes);
  free(self);
}

void chunk_cache_destroy(chunk_cache *self) {
  for (size_t i = 0; i < self->count; i++) chunk_free(self->chunks[i]);
  free(self->chunks);
  pthread_cond_destroy(&self->changed);
  pthread_mutex_destroy(&self->mutex);
}

/* Where the chunk is in the cache, or would be. */
static size_t place_of(const chunk_cache *self, uint64_t number) {
  size_t low = 0, high = self->count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (self->chunks[middle]->number < number)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static decoded_chunk *find(const chunk_cache *self, uint64_t number) {
  const size_t at = place_of(self, number);
  return at < self->count && self->chunks[at]->number == number ? self->chunks[at] : NULL;
}

static void erase(chunk_cache *self, size_t first, size_t count) {
  for (size_t i = first; i < first + count; i++) chunk_free(self->chunks[i]);
  self->count -= count;
  if (count)
    memmove(&self->chunks[first], &self->chunks[first + count],
            (self->count - first) * sizeof(decoded_chunk *));
}

static void drop_passed(chunk_cache *self, const cache_policy *policy) {
  size_t passed = 0;
  for (; passed < self->count; passed++) {
    const decoded_chunk *it = self->chunks[passed];
    if (!it->ready || it->users || it->number >= self->reached ||
        it->used_in + policy->in_flight > policy->batch)
      break;
  }
  erase(self, 0, passed);
}

static weft_status insert(chunk_cache *self, uint64_t number, decoded_chunk **added) {
  if (self->count == self->capacity) {
    decoded_chunk **larger =
        reallocarray(self->chunks, 2 * self->count + 4, sizeof(decoded_chunk *));
    WEFT_TRY(weft_allocated(larger));
    self->chunks = larger;
    self->capacity = 2 * self->count + 4;
  }
  WEFT_TRY(WEFT_NEW(*added, 1));
  (*added)->number = number;
  const size_t at = place_of(self, number);
  memmove(&self->chunks[at + 1], &self->chunks[at], (self->count++ - at) * sizeof(decoded_chunk *));
  self->chunks[at] = *added;
  return WEFT_OK;
}

/* Lets go of the lock meanwhile. A failure leaves nothing, so each reader gets its own message. */
static weft_status decode(h5_dataset *self, uint64_t number) {
  chunk_cache *cache = &self->cache;
  decoded_chunk *added;
  drop_passed(cache, self->file->policy);
  WEFT_TRY(insert(cache, number, &added));
  pthread_mutex_unlock(&cache->mutex);
  weft_status status = fetch_chunk(self, added);
  pthread_mutex_lock(&cache->mutex);
  added->ready = true;
  added->used_in = self->file->policy->batch;
  if (status != WEFT_OK) erase(cache, place_of(cache, number), 1);
  pthread_cond_broadcast(&cache->changed);
  return status;
}

/* A chunk that follows closely and that no thread has begun with, or 0. */
static uint64_t next_to_decode(const h5_dataset *self, uint64_t number) {
  const uint64_t end = WEFT_MIN(number + self->file->policy->threads, self->chunk_count);
  while (++number < end)
    if (!find(&self->cache, number)) return number;
  return 0;
}

/* Many batches may need one large chunk. Rather than wait for it, a thread decodes a later one. */
weft_status chunk_acquire(h5_dataset *self, uint64_t number, decoded_chunk **found) {
  chunk_cache *cache = &self->cache;
  weft_status status = WEFT_OK;
  bool works_ahead = true;
  pthread_mutex_lock(&cache->mutex);
  cache->reached = number - number % self->chunks_across;
  while (status == WEFT_OK && !((*found = find(cache, number)) && (*found)->ready)) {
    const uint64_t later = *found && works_ahead ? next_to_decode(self, number) : 0;
    if (!*found)
      status = decode(self, number);
    else if (later)
      works_ahead = decode(self, later) == WEFT_OK;
    else
      pthread_cond_wait(&cache->changed, &cache->mutex);
  }
  if (status == WEFT_OK) {
    (*found)->users++;
    (*found)->used_in = self->file->policy->batch;
    if ((*found)->unwritten) self->file->unwritten = self->path;
  }
  pthread_mutex_unlock(&cache->mutex);
  return status;
}

void chunk_release(h5_dataset *self, decoded_chunk *used) {
  pthread_mutex_lock(&self->cache.mutex);
  used->users--;
  pthread_mutex_unlock(&self->cache.mutex);
}

void dataset_prefetch(h5_dataset *self, span rows) {
  if (self->problem || self->method == CONTIGUOUS || rows.count == 0) return;
  const uint64_t height = self->chunk_sizes[0];
  const uint64_t end = ((rows.first + rows.count - 1) / height + 1) * self->chunks_across;
  pthread_mutex_lock(&self->cache.mutex);
  for (uint64_t number = rows.first / height * self->chunks_across;
       number < WEFT_MIN(end, self->chunk_count); number++) {
    decoded_chunk *known = find(&self->cache, number);
    if (known)
      known->used_in = self->file->policy->batch;
    else if (decode(self, number) != WEFT_OK)
      break;
  }
  pthread_mutex_unlock(&self->cache.mutex);
}
