/* Keeps freed blocks by size class. No device call is made under the lock. */
#include <inttypes.h>
#include <weft/internal/blocks.h>
#include <weft/internal/resources.h>

#include "backend.h"
#include "block_table.h"
#include "recording.h"
#include "thread_cache.h"

enum {
  LARGEST_LOG2 = 46,
  SIZE_CLASSES = 4 * LARGEST_LOG2,
  /* A request may take a block of up to twice its size. Otherwise sizes that vary from batch to
   * batch would fill every class in their range. */
  CLASSES_ABOVE = 4
};

typedef struct shelf {
  block *ready;                  /* a stack: the last one freed is warm in the caches */
  block *pending, *last_pending; /* a queue: the first one freed is likeliest to be out of use */
} shelf;

struct weft_allocator {
  weft_backend *backend;
  weft_device *device; /* null for pinned memory */
  _Atomic uint64_t budget;
  thread_cache *thread_caches; /* null unless the backend is `cpu` */
  char apart[64];              /* keeps the lock off the cache line of what all threads read */
  pthread_mutex_t lock, trimming;
  uint64_t reserved; /* for blocks that the system is being asked for */
  weft_memory_usage usage;
  block_table blocks;
  shelf shelves[SIZE_CLASSES];
};

/* In units of the alignment, the sizes go 1 to 8, and then in four steps to each doubling. */
static unsigned class_of(size_t bytes) {
  size_t below = bytes ? (bytes - 1) / BLOCK_ALIGNMENT : 0;
  if (below < 8) return (unsigned)below;
  unsigned shift = 61 - (unsigned)__builtin_clzll(below);
  return 4 * shift + (unsigned)(below >> shift);
}

static size_t size_of(unsigned size_class) {
  size_t units =
      size_class < 8 ? size_class + 1 : (size_t)(size_class % 4 + 5) << (size_class / 4 - 1);
  return units * BLOCK_ALIGNMENT;
}

static void shelve(weft_allocator *self, block *cached) {
  shelf *home = &self->shelves[cached->size_class];
  if (cached->event) {
    cached->next_cached = NULL;
    *(home->pending ? &home->last_pending->next_cached : &home->pending) = cached;
    home->last_pending = cached;
  } else {
    cached->next_cached = home->ready;
    home->ready = cached;
  }
}

static block *pop(block **list) {
  block *first = *list;
  if (first) *list = first->next_cached;
  return first;
}

static block *take_pending_on(shelf *home, const weft_stream *stream) {
  for (block *before = NULL, *each = home->pending; each; before = each, each = each->next_cached) {
    if (each->stream != stream) continue;
    if (each == home->last_pending) home->last_pending = before;
    return pop(before ? &before->next_cached : &home->pending);
  }
  return NULL;
}

/* For a block that is off its shelf. Call it without the lock. */
static bool settle(block *cached) {
  bool done = true;
  if (cached->event && (weft_event_query(cached->event, &done) != WEFT_OK || !done)) return false;
  weft_event_destroy(cached->event);
  cached->event = NULL;
  cached->stream = NULL;
  return true;
}

/* Under the lock, which it may drop for a while. */
static block *take_from(weft_allocator *self, shelf *home, const weft_stream *stream) {
  if (home->ready) return pop(&home->ready);
  /* The host writes to a pinned block at once, so no stream's order protects it. */
  block *found = self->device && stream ? take_pending_on(home, stream) : NULL;
  if (found || !home->pending) return found;
  found = pop(&home->pending);
  pthread_mutex_unlock(&self->lock);
  bool usable = settle(found);
  pthread_mutex_lock(&self->lock);
  if (!usable) shelve(self, found);
  return usable ? found : NULL;
}

static block *take_cached(weft_allocator *self, const weft_stream *stream, unsigned size_class) {
  pthread_mutex_lock(&self->lock);
  /* Under a budget, a block that is too large could crowd out a request that fits. */
  unsigned last = size_class + (self->budget ? 0 : CLASSES_ABOVE);
  block *found = NULL;
  for (; !found && size_class <= last; size_class++)
    found = take_from(self, &self->shelves[size_class], stream);
  self->usage.allocations++;
  self->usage.misses += !found;
  if (found) {
    found->live = true;
    self->usage.cached -= found->bytes;
    self->usage.live += found->bytes;
  }
  pthread_mutex_unlock(&self->lock);
  return found;
}

static weft_status reserve(weft_allocator *self, size_t bytes) {
  pthread_mutex_lock(&self->lock);
  uint64_t budget = self->budget, held = self->usage.live + self->usage.cached + self->reserved;
  bool fits = !budget || held + bytes <= budget;
  if (fits) self->reserved += bytes;
  pthread_mutex_unlock(&self->lock);
  if (fits) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MEMORY, "%" PRIu64 " bytes of a budget of %" PRIu64 " are in use",
                   held, budget);
}

/* A job lives through a block that is refused, but its outputs do not live through a failed malloc,
 * and HDF5 may crash. What they need grows with the batches that are in flight. */
static weft_status leave_room(weft_allocator *self, size_t bytes) {
  enum { SMALL = 16 << 10, MOST_ROOM = 256 << 20 };
  if (bytes <= SMALL || (self->device && self->backend->ops == &cuda_ops)) return WEFT_OK;
  uint64_t left = weft_address_space_left();
  if (left == UINT64_MAX) return WEFT_OK;
  pthread_mutex_lock(&self->lock);
  uint64_t held = self->usage.live + self->usage.cached, asked = self->reserved + bytes;
  pthread_mutex_unlock(&self->lock);
  if (asked + WEFT_MIN(2 * held, MOST_ROOM) <= left) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MEMORY, "out of host memory: ulimit leaves %" PRIu64 " bytes", left);
}

static weft_status obtain(weft_allocator *self, block *fresh) {
  WEFT_TRY(leave_room(self, fresh->bytes));
  WEFT_TRY(reserve(self, fresh->bytes));
  weft_status status =
      self->backend->ops->allocate(self->backend, self->device, fresh->bytes, &fresh->memory);
  pthread_mutex_lock(&self->lock);
  self->reserved -= fresh->bytes;
  if (status == WEFT_OK) {
    block_table_add(&self->blocks, fresh);
    self->usage.live += fresh->bytes;
    self->usage.peak = WEFT_MAX(self->usage.peak, self->usage.live + self->usage.cached);
  }
  pthread_mutex_unlock(&self->lock);
  return status;
}

static weft_status make_block(weft_allocator *self, unsigned size_class, block **made) {
  block *fresh;
  WEFT_TRY(WEFT_NEW(fresh, 1));
  *fresh = (block){.bytes = size_of(size_class), .size_class = size_class, .live = true};
  weft_status status = obtain(self, fresh);
  if (status == WEFT_ERROR_MEMORY) {
    weft_allocator_trim(self);
    status = obtain(self, fresh);
  }
  if (status == WEFT_OK) *made = fresh;
  if (status != WEFT_OK) free(fresh);
  return status;
}

static weft_status find_block(weft_allocator *self, weft_stream *stream, size_t bytes,
                              block **found) {
  const backend_ops *ops = self->backend->ops;
  if (stream &&
      (self->device ? stream->device != self->device : stream->device->backend != self->backend))
    return weft_fail(WEFT_ERROR_MISUSE, "the stream is of another device");
  if (bytes >> LARGEST_LOG2) return weft_fail(WEFT_ERROR_MEMORY, "no device has that much");
  if (ops->admit_allocation) WEFT_TRY(ops->admit_allocation(self->backend));
  *found = take_cached(self, stream, class_of(bytes));
  return *found ? WEFT_OK : make_block(self, class_of(bytes), found);
}

static void poison(weft_allocator *self, weft_stream *stream, const block *spoiled) {
  const backend_ops *ops = self->backend->ops;
  if (ops->poison) ops->poison(self->backend, stream, spoiled->memory, spoiled->bytes);
}

static weft_status allocate(weft_allocator *self, weft_stream *stream, size_t bytes,
                            block **found) {
  weft_status status = find_block(self, stream, bytes, found);
  if (status != WEFT_OK) {
    weft_explain(status, "cannot allocate %zu bytes of %s memory", bytes,
                 self->device ? "device" : "pinned");
    return status;
  }
  poison(self, (*found)->stream, *found);
  weft_event_destroy((*found)->event);
  (*found)->event = NULL;
  (*found)->stream = NULL;
  return WEFT_OK;
}

weft_status weft_alloc(weft_allocator *allocator, weft_stream *stream, size_t bytes,
                       void **memory) {
  *memory = NULL;
  block *found;
  WEFT_TRY(allocate(allocator, stream, bytes, &found));
  *memory = found->memory;
  return WEFT_OK;
}

/* A budget needs all blocks in one place. */
weft_status weft_alloc_block(weft_allocator *allocator, size_t bytes, void **memory,
                             void **handle) {
  const bool by_thread = allocator->thread_caches && !allocator->budget;
  thread_cache *own = by_thread ? thread_cache_of_caller(allocator->thread_caches) : NULL;
  const unsigned size_class = class_of(bytes);
  block *found = own ? thread_cache_take(own, size_class, size_class + CLASSES_ABOVE) : NULL;
  if (!found) WEFT_TRY(allocate(allocator, NULL, bytes, &found));
  found->home = own;
  *memory = found->memory;
  *handle = found;
  return WEFT_OK;
}

void weft_free_block(weft_allocator *allocator, void *handle) {
  block *freed = handle;
  if (!freed->home || !thread_cache_put(freed->home, freed))
    weft_free(allocator, NULL, freed->memory);
}

/* Freeing is clean-up, so it keeps the message of the failure that may have led to it. */
static void mark_last_use(block *freed, weft_stream *stream) {
  weft_error earlier;
  earlier.status = WEFT_OK;
  weft_error_keep(&earlier, WEFT_ERROR_DEVICE);
  if (stream_mark_or_drain(stream, EVENT_PLAIN, &freed->event) == WEFT_OK) freed->stream = stream;
  (void)weft_error_raise(&earlier);
}

void weft_free(weft_allocator *allocator, weft_stream *stream, void *memory) {
  if (!memory) return;
  if (stream && stream->recording) {
    recording_keep_block(stream->recording, allocator, memory);
    return;
  }
  if (stream && stream->ops->synchronous) stream = NULL;
  pthread_mutex_lock(&allocator->lock);
  block *freed = block_table_find(&allocator->blocks, memory);
  if (freed && freed->live) {
    freed->live = false;
    if (stream || allocator->backend->ops->poison) {
      pthread_mutex_unlock(&allocator->lock);
      poison(allocator, stream, freed);
      if (stream) mark_last_use(freed, stream);
      pthread_mutex_lock(&allocator->lock);
    }
    allocator->usage.live -= freed->bytes;
    allocator->usage.cached += freed->bytes;
    shelve(allocator, freed);
  }
  pthread_mutex_unlock(&allocator->lock);
}

static block *take_all_cached(weft_allocator *self) {
  block *all = NULL;
  pthread_mutex_lock(&self->lock);
  for (shelf *home = self->shelves; home < self->shelves + SIZE_CLASSES; home++)
    for (block *each; (each = pop(home->ready ? &home->ready : &home->pending)); all = each)
      each->next_cached = all;
  pthread_mutex_unlock(&self->lock);
  return all;
}

static void release(weft_allocator *self, block *released) {
  self->backend->ops->release(self->backend, self->device, released->memory, released->bytes);
  free(released);
}

static void trim(weft_allocator *self) {
  for (int t = 0; self->thread_caches && t < THREAD_CACHES; t++)
    for (block *some = thread_cache_empty(&self->thread_caches[t]), *each; (each = pop(&some));)
      weft_free(self, NULL, each->memory);
  block *all = take_all_cached(self);
  for (block *each; (each = pop(&all));) {
    bool unused = settle(each);
    size_t bytes = each->bytes;
    pthread_mutex_lock(&self->lock);
    if (unused) block_table_remove(&self->blocks, each);
    if (!unused) shelve(self, each);
    pthread_mutex_unlock(&self->lock);
    if (!unused) continue;
    release(self, each);
    pthread_mutex_lock(&self->lock);
    self->usage.cached -= bytes; /* only now, or the budget could be passed for a moment */
    pthread_mutex_unlock(&self->lock);
  }
}

/* One thread at a time: a second must not find the shelves empty and the memory still held. */
void weft_allocator_trim(weft_allocator *allocator) {
  pthread_mutex_lock(&allocator->trimming);
  trim(allocator);
  pthread_mutex_unlock(&allocator->trimming);
}

void weft_allocator_set_budget(weft_allocator *allocator, uint64_t bytes) {
  pthread_mutex_lock(&allocator->lock);
  allocator->budget = bytes;
  bool over = bytes && allocator->usage.live + allocator->usage.cached > bytes;
  pthread_mutex_unlock(&allocator->lock);
  if (over) weft_allocator_trim(allocator);
}

weft_memory_usage weft_allocator_usage(weft_allocator *allocator) {
  pthread_mutex_lock(&allocator->lock);
  weft_memory_usage usage = allocator->usage;
  for (int t = 0; allocator->thread_caches && t < THREAD_CACHES; t++) {
    thread_cache *cache = &allocator->thread_caches[t];
    brief_lock_take(&cache->lock);
    usage.live -= cache->bytes;
    usage.cached += cache->bytes;
    usage.allocations += cache->hits;
    brief_lock_release(&cache->lock);
  }
  pthread_mutex_unlock(&allocator->lock);
  return usage;
}

weft_status allocator_create(weft_backend *backend, weft_device *device, weft_allocator **created) {
  WEFT_TRY(WEFT_NEW(*created, 1));
  (*created)->backend = backend;
  (*created)->device = device;
  busy_lock_init(&(*created)->lock);
  pthread_mutex_init(&(*created)->trimming, NULL);
  if (backend->ops->synchronous) WEFT_TRY(WEFT_NEW((*created)->thread_caches, THREAD_CACHES));
  return block_table_init(&(*created)->blocks);
}

void allocator_destroy(weft_allocator *allocator) {
  if (!allocator) return;
  block *all = block_table_close(&allocator->blocks);
  while (all) release(allocator, pop(&all));
  free(allocator->thread_caches);
  free(allocator);
}
