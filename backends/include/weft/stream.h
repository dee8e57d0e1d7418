/* Streams and events, as in CUDA. Both come from caches, so creating them is cheap. On `cpu`, work
 * is done before the call that queues it returns. A module should use no call that blocks: see
 * weft_then().
 *
 * Hooks: any, or outside a job.
 * Threads: any.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_STREAM_H
#define WEFT_STREAM_H

#include <weft/device.h>

/* Streams */

/* A queue of work on one device, which is done in order. */
typedef struct weft_stream weft_stream;

/* A mark in a stream, by which another stream or the host waits for it. It is no detector event. */
typedef struct weft_event weft_event;

/* Takes an idle stream from the device's cache, or makes one.
 * Pointers: the caller owns `*stream` until it gives it to weft_stream_destroy(), or the backend is
 *   closed. */
WEFT_API weft_status weft_stream_create(weft_device *device, weft_stream **stream);

/* Gives a stream back to the cache. Its queued work still runs. Accepts null.
 * Pointers: the device owns `stream` again. */
WEFT_API void weft_stream_destroy(weft_stream *stream);

/* Gives the device on which a stream works.
 * Pointers: the backend owns the device. */
WEFT_API weft_device *weft_stream_device(const weft_stream *stream);

/* Blocks until the work queued so far is done. A long wait keeps no CPU busy. If the device has
 * failed, the work is over all the same, and its memory may be freed. */
WEFT_API weft_status weft_stream_finish(weft_stream *stream);

/* Has `done` called once, when the work queued so far is over. If the device has failed, `status`
 * says so, and weft_message() in `done` says why. `done` is not called if this call fails.
 * Threads: any. `done` runs on a thread of the backend, or on `cpu` at once, and should be brief.
 * Pointers: `data` is borrowed until `done` has returned. */
WEFT_API weft_status weft_stream_notify(weft_stream *stream,
                                        void (*done)(void *data, weft_status status), void *data);

/* Makes work that is queued later wait for the event's last record. That may be on another device
 * of the same backend. The host does not wait. */
WEFT_API weft_status weft_stream_wait(weft_stream *stream, weft_event *event);

/* Copies
 *
 * Copies are queued. Any host memory will do, but only pinned memory is fast and leaves the caller
 * free. As in CUDA, a copy from other host memory takes its bytes before it returns, and a copy to
 * such memory blocks until it is done. Device memory must be of the stream's device. The two ends
 * must not overlap. Zero bytes are no work.
 *
 * Pointers: the memory is borrowed until the queued work is done. */

/* Copies bytes from the host to the device. */
WEFT_API weft_status weft_copy_to_device(weft_stream *stream, void *to, const void *from,
                                         size_t bytes);

/* Copies bytes from the device to the host. */
WEFT_API weft_status weft_copy_to_host(weft_stream *stream, void *to, const void *from,
                                       size_t bytes);

/* Copies bytes within the device. */
WEFT_API weft_status weft_copy_on_device(weft_stream *stream, void *to, const void *from,
                                         size_t bytes);

/* Sets bytes of the device's memory to one value. */
WEFT_API weft_status weft_fill(weft_stream *stream, void *to, uint8_t byte, size_t bytes);

/* Events */

/* Takes an event from the device's cache, or makes one.
 * Pointers: the caller owns `*event` until it gives it to weft_event_destroy(), or the backend is
 *   closed. */
WEFT_API weft_status weft_event_create(weft_device *device, weft_event **event);

/* Like weft_event_create(), for weft_event_seconds(). A timed event costs more to record.
 * Pointers: as for weft_event_create(). */
WEFT_API weft_status weft_event_create_timed(weft_device *device, weft_event **event);

/* Gives an event back to the cache. Waits that are queued already still hold. Accepts null.
 * Pointers: the device owns `event` again. */
WEFT_API void weft_event_destroy(weft_event *event);

/* Marks the present end of a stream, which must be of the event's own device. */
WEFT_API weft_status weft_event_record(weft_event *event, weft_stream *stream);

/* Tells whether the work before the event's last record is done, without waiting. An event that was
 * never recorded is done. */
WEFT_API weft_status weft_event_query(weft_event *event, bool *done);

/* Blocks until the work before the event's last record is done. */
WEFT_API weft_status weft_event_finish(weft_event *event);

/* Gives the time between two timed events of one device. Both must be done. */
WEFT_API weft_status weft_event_seconds(weft_event *start, weft_event *end, double *seconds);

#endif
