/* Caching allocators: one per device, and one per backend for pinned host memory.
 * Every call here is thread-safe. */
#ifndef WEFT_MEMORY_H
#define WEFT_MEMORY_H

#include <weft/stream.h>

typedef struct weft_allocator weft_allocator;

/* Both are borrowed from the backend. All of its devices can copy to and from pinned memory. */
WEFT_API weft_allocator *weft_device_allocator(weft_device *device);
WEFT_API weft_allocator *weft_pinned_allocator(weft_backend *backend);

/* Gives a block, aligned to 256 bytes, with undefined contents. Never waits for memory: when short,
 * it empties the cache, and then fails with WEFT_ERROR_MEMORY. `stream` may be null. With one, a
 * device block may still be in use by that stream's earlier work, so use it there first. */
WEFT_API weft_status weft_alloc(weft_allocator *allocator, weft_stream *stream, size_t bytes,
                                void **memory);

/* Caches the block for reuse after the work now queued on `stream`; at once if `stream` is null.
 * Does nothing with null, or any other pointer that is not a live block of this allocator. */
WEFT_API void weft_free(weft_allocator *allocator, weft_stream *stream, void *memory);

/* A hard limit on live and cached bytes together; 0 is none. */
WEFT_API void weft_allocator_set_budget(weft_allocator *allocator, uint64_t bytes);

/* Returns the cached blocks that are not in use to the system. */
WEFT_API void weft_allocator_trim(weft_allocator *allocator);

typedef struct weft_memory_usage {
  uint64_t live, cached, peak; /* bytes; the peak is of live and cached together */
  uint64_t allocations;        /* calls of weft_alloc */
  uint64_t misses;             /* those that the cache could not serve */
} weft_memory_usage;

WEFT_API weft_memory_usage weft_allocator_usage(weft_allocator *allocator);

/* Bytes copied between the host and a device so far. Always 0 on `cpu`. */
typedef struct weft_traffic {
  uint64_t to_device, to_host;
} weft_traffic;

WEFT_API weft_traffic weft_device_traffic(const weft_device *device);

#endif
