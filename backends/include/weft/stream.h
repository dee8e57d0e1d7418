/* Streams queue a device's work in order; events order one stream after another.
 * Every call here is thread-safe. On `cpu`, work is done before the call that queues it returns. */
#ifndef WEFT_STREAM_H
#define WEFT_STREAM_H

#include <weft/device.h>

typedef struct weft_stream weft_stream;
typedef struct weft_event weft_event;

/* Takes an idle stream from the device's cache, or makes one. */
WEFT_API weft_status weft_stream_create(weft_device *device, weft_stream **stream);

/* Gives the stream back to the cache. Its queued work still runs. Accepts null. */
WEFT_API void weft_stream_destroy(weft_stream *stream);

WEFT_API weft_device *weft_stream_device(const weft_stream *stream);

/* Blocks, burning no CPU, until the work queued so far is done. */
WEFT_API weft_status weft_stream_finish(weft_stream *stream);

/* Calls `done` once, when the work queued so far has finished or the device has failed; in that
 * case weft_message() in `done` says why. `done` runs on a thread of the backend (on `cpu`, at
 * once) and should be brief. It is not called if this call fails. */
WEFT_API weft_status weft_stream_notify(weft_stream *stream,
                                        void (*done)(void *data, weft_status status), void *data);

/* Work queued later waits for the event's last record, which may be of another device of the same
 * backend. The CPU does not wait. */
WEFT_API weft_status weft_stream_wait(weft_stream *stream, weft_event *event);

/* Copies are queued, so both ends must stay valid until they are done. Any host memory will do,
 * but only pinned memory is fast and leaves the caller free. Zero bytes are no work.
 * The ends must not overlap, and device memory must be of the stream's device. */
WEFT_API weft_status weft_copy_to_device(weft_stream *stream, void *to, const void *from,
                                         size_t bytes);
WEFT_API weft_status weft_copy_to_host(weft_stream *stream, void *to, const void *from,
                                       size_t bytes);
WEFT_API weft_status weft_copy_on_device(weft_stream *stream, void *to, const void *from,
                                         size_t bytes);
WEFT_API weft_status weft_fill(weft_stream *stream, void *to, uint8_t byte, size_t bytes);

/* Takes an event from the device's cache. A timed event costs more to record. */
WEFT_API weft_status weft_event_create(weft_device *device, weft_event **event);
WEFT_API weft_status weft_event_create_timed(weft_device *device, weft_event **event);

/* Gives the event back to the cache. Waits already queued still hold. Accepts null. */
WEFT_API void weft_event_destroy(weft_event *event);

/* Marks the present end of a stream of the event's own device. */
WEFT_API weft_status weft_event_record(weft_event *event, weft_stream *stream);

/* An event that was never recorded is done. */
WEFT_API weft_status weft_event_query(weft_event *event, bool *done);
WEFT_API weft_status weft_event_finish(weft_event *event);

/* The time between two timed events of one device. Both must be done. */
WEFT_API weft_status weft_event_seconds(weft_event *start, weft_event *end, double *seconds);

#endif
