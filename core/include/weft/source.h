/* A source fills a batch in up to three hooks, and puts each output in one of them.
 *
 *   read     One call at a time, in input order. Adds events until weft_batch_takes() says no, and
 *            then may put tables. Adding none ends the input. An error loses the call's events, so
 *            return those first and fail in the next call.
 *   load     Optional; once per batch, on many batches at once. For bulk reading and checking.
 *            weft_state() carries over from `read`.
 *   produce  Optional, on the host or a device. Makes products from the events' ids, as a producer
 *            would, and like one can be run again.
 *
 * `seek` and `tell_end` are optional, and come together. `seek` moves to the first event whose
 * position is not below the one given, and `tell_end` gives a position beyond all events. Without
 * them, resuming and sharding read what they skip, and sharding reads everything once to count. */
#ifndef WEFT_SOURCE_H
#define WEFT_SOURCE_H

#include <weft/module.h>

typedef struct weft_source_event {
  weft_event_id id;
  uint64_t bytes;    /* of its data, to bound the batch */
  uint64_t position; /* if the source can seek: rises with each event, about as the work does */
} weft_source_event;

/* Whether the event belongs in this batch: the batch has room, is of the same run, and the job
 * wants more. If not, keep the event for the next call, which may never come. */
WEFT_API bool weft_batch_takes(weft_context *ctx, const weft_source_event *event);

/* Adds an event that weft_batch_takes(). */
WEFT_API weft_status weft_add_event(weft_context *ctx, const weft_source_event *event);

/* The most events and bytes of a batch, from `create` on. One event alone may have more bytes. */
WEFT_API uint32_t weft_batch_event_limit(const weft_context *ctx);
WEFT_API uint64_t weft_batch_byte_limit(const weft_context *ctx);

#endif
