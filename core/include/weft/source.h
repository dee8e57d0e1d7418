/* A source fills a batch in up to three hooks, so that only the first part is serial. It puts each
 * output in one of them.
 *
 * - `read` is called one at a time, in input order, and may change the module's struct. It adds
 *   events until the batch takes no more, and then may put tables. Adding none ends the input. An
 *   error loses the call's events, so return the good ones first and fail in the next call. For one
 *   damaged event, add it and call weft_fail_event().
 * - `load` is optional, and is called on many batches at once. It is for bulk reading and checking.
 *   weft_state() carries over from `read`. See also the type's `can_reload`.
 * - `produce` is optional, on the host or a device. It makes products from the events' ids as a
 *   producer would, and like one can be run again.
 *
 * A position is a number that rises with each event of the input. With the type's `seek` and
 * `tell_end`, resuming and sharding jump to one. Without them they read what they skip, and
 * sharding reads everything once more to count it.
 *
 * Hooks: `read`.
 * Threads: that of the hook.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_SOURCE_H
#define WEFT_SOURCE_H

#include <weft/module.h>

/* An event that a source offers. */
typedef struct weft_source_event {
  weft_event_id id;  /* its run, lumi and number */
  uint64_t bytes;    /* of its data, to bound the batch */
  uint64_t position; /* if the source can seek; it should rise about as the work does */
} weft_source_event;

/* Tells whether the event belongs in this batch: the batch has room, is of the same run, and the
 * job wants more. If not, keep the event for the next call of `read`, which may never come. A batch
 * has at most 1,048,576 events. */
WEFT_API bool weft_batch_takes(weft_context *ctx, const weft_source_event *event);

/* Adds an event to the batch. It is WEFT_ERROR_MISUSE unless weft_batch_takes() agrees. */
WEFT_API weft_status weft_add_event(weft_context *ctx, const weft_source_event *event);

/* Events that follow each other, for weft_add_events(). Since: 0.2. */
typedef struct weft_source_range {
  uint64_t count;            /* how many there are */
  const weft_event_id *ids;  /* one for each, or null */
  weft_event_id first;       /* with no `ids`: the first, from which the event numbers count up */
  uint64_t bytes;            /* of all their data, which is taken to be spread evenly */
  uint64_t position;         /* of the first, if the source can seek; the others count up */
  const uint64_t *positions; /* in place of that, if they rise by more than 1 */
} weft_source_range;

/* Adds as many of the events as the batch takes, and stores their number in `*added`. That may be
 * 0. Keep the others for the next call of `read`. For small events this is much cheaper than
 * weft_add_event(). Since: 0.2. */
WEFT_API weft_status weft_add_events(weft_context *ctx, const weft_source_range *range,
                                     uint32_t *added);

/* Tells how many more events the batch takes at most. Since: 0.2. */
WEFT_API uint32_t weft_batch_room(weft_context *ctx);

/* Gives the most events that any batch of the job has. Under `batch: auto`, batches of small events
 * grow while the job runs; asking this keeps them from growing further.
 * Hooks: any, of any module. */
WEFT_API uint32_t weft_batch_event_limit(const weft_context *ctx);

/* Gives the most bytes of input that a batch has. One event alone may have more.
 * Hooks: any, of any module. */
WEFT_API uint64_t weft_batch_byte_limit(const weft_context *ctx);

#endif
