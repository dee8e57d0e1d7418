/* A source fills a batch in up to three hooks, and puts each output in one of them.
 *
 *   read     One call at a time, in input order. Adds events until the batch takes no more, and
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

/* Events that follow each other. Small events are much cheaper to add in this way. */
typedef struct weft_source_range {
  uint64_t count;
  const weft_event_id *ids; /* copied; if null, the event numbers count up from `first` */
  weft_event_id first;
  uint64_t bytes;            /* of all their data, which is taken to be spread evenly */
  uint64_t position;         /* of the first, if the source can seek; the others count up */
  const uint64_t *positions; /* in place of that, if they rise by more than 1 */
} weft_source_range;

/* Adds as many of the events as the batch takes, which may be none. Keep the others for the next
 * call of `read`. */
WEFT_API weft_status weft_add_events(weft_context *ctx, const weft_source_range *range,
                                     uint32_t *added);

/* In `read`: the batch takes at most this many more events. */
WEFT_API uint32_t weft_batch_room(const weft_context *ctx);

/* The most events that any batch of the job has, in any hook of any module. Under `batch: auto`,
 * batches of small events grow while the job runs; asking this keeps them from growing further. */
WEFT_API uint32_t weft_batch_event_limit(const weft_context *ctx);

/* The most bytes of a batch, from `create` on. One event alone may have more. */
WEFT_API uint64_t weft_batch_byte_limit(const weft_context *ctx);

#endif
