/* Allocators that keep freed blocks for reuse: one for each device, and one for each backend's
 * pinned host memory.
 *
 * Hooks: any, or outside a job. In a hook, weft_scratch() is simpler.
 * Threads: any.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_MEMORY_H
#define WEFT_MEMORY_H

#include <weft/stream.h>

/* A cache of blocks of one kind of memory. */
typedef struct weft_allocator weft_allocator;

/* Gives the allocator of a device's memory.
 * Pointers: the backend owns it. */
WEFT_API weft_allocator *weft_device_allocator(weft_device *device);

/* Gives the allocator of pinned host memory, which all devices of the backend can copy to and from.
 * Pointers: the backend owns it. */
WEFT_API weft_allocator *weft_pinned_allocator(weft_backend *backend);

/* Allocates a block with undefined contents, aligned to 256 bytes. `stream` may be null. With one,
 * a device block may still be in use by that stream's earlier work, so use it there first.
 *
 * The size is rounded up to a multiple of 256 bytes, and by at most a quarter beyond that. A cached
 * block of up to twice the size, or 1 KiB more, may be handed out, unless there is a budget.
 *
 * It never waits for memory. When that is short, it empties the cache, and then fails with
 * WEFT_ERROR_MEMORY. Under `ulimit -v` or `-d`, host memory counts as short a little early: an
 * allocator leaves twice what it holds, up to 256 MiB, for outputs and libraries.
 *
 * Pointers: the caller owns `*memory` until it gives it to weft_free(), or the backend is
 *   closed. */
WEFT_API weft_status weft_alloc(weft_allocator *allocator, weft_stream *stream, size_t bytes,
                                void **memory);

/* Gives a block back to the cache, and returns at once. It is reused after the work that is now
 * queued on `stream`, or at once if that is null. A device block may be reused earlier by that same
 * stream. It does nothing with null, or any other pointer that is not a live block of this
 * allocator.
 * Pointers: the allocator owns `memory` again. */
WEFT_API void weft_free(weft_allocator *allocator, weft_stream *stream, void *memory);

/* Sets a hard limit on the bytes in use and in the cache together; 0 is no limit. */
WEFT_API void weft_allocator_set_budget(weft_allocator *allocator, uint64_t bytes);

/* Gives the system back the cached blocks that no queued work uses. */
WEFT_API void weft_allocator_trim(weft_allocator *allocator);

/* What an allocator holds, and how often it was asked. */
typedef struct weft_memory_usage {
  uint64_t live, cached, peak; /* bytes in use, in the cache, and the most of both together */
  uint64_t allocations;        /* the calls of weft_alloc() */
  uint64_t misses;             /* those that the cache could not serve */
} weft_memory_usage;

/* Tells what an allocator holds now. */
WEFT_API weft_memory_usage weft_allocator_usage(weft_allocator *allocator);

/* The bytes that were copied between the host and a device. */
typedef struct weft_traffic {
  uint64_t to_device, to_host; /* in each direction */
} weft_traffic;

/* Tells how much has been copied to and from a device so far. It is always 0 on `cpu`. */
WEFT_API weft_traffic weft_device_traffic(const weft_device *device);

#endif
