/* Brings a job's batches to a reader on another thread. A batch holds its slot until it is taken,
 * so a slow reader slows the job. All calls are thread-safe. */
#ifndef WEFT_INTERNAL_QUEUE_H
#define WEFT_INTERNAL_QUEUE_H

#include <weft/internal/kept_batch.h>
#include <weft/registry.h>

typedef struct weft_queue weft_queue;

/* Adds two analyzers that fill the queue with their `products`: one in host memory, and one on the
 * job's devices. A job may have one module of those. The names are borrowed. */
WEFT_API weft_status weft_queue_create(weft_registry *registry, const char *host_type,
                                       const char *device_type, weft_queue **queue);

/* After the job and the registry. Accepts null. */
WEFT_API void weft_queue_destroy(weft_queue *self);

/* Once the job is created, and borrowed from it. Null if it has no such module. */
WEFT_API const weft_products *weft_queue_products(const weft_queue *self, bool *on_device);

/* Waits up to `seconds` for the next batch. It puts the ids and then the products into `tables`,
 * and the caller releases each. */
typedef enum weft_taken { WEFT_TOOK_BATCH, WEFT_TOOK_NOTHING, WEFT_QUEUE_ENDED } weft_taken;
WEFT_API weft_taken weft_queue_take(weft_queue *self, double seconds, weft_kept_table **tables);

/* Drops what is queued and all that follows. Call it when the reader leaves, and when the job has
 * ended. */
WEFT_API void weft_queue_end(weft_queue *self);

#endif
