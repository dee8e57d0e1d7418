#include "backend.h"

static const backend_ops *ops_of(const weft_event *event) {
  return event->device->backend->ops;
}

static weft_status make_event(weft_device *device, event_kind kind, weft_event **made) {
  weft_event *event;
  WEFT_TRY(WEFT_NEW(event, 1));
  event->device = device;
  event->kind = kind;
  weft_status status = ops_of(event)->synchronous ? WEFT_OK : ops_of(event)->event_create(event);
  if (status != WEFT_OK) {
    free(event);
    return status;
  }
  brief_lock_take(&device->lock);
  event->next = device->events;
  device->events = event;
  brief_lock_release(&device->lock);
  *made = event;
  return WEFT_OK;
}

weft_status event_create(weft_device *device, event_kind kind, weft_event **event) {
  brief_lock_take(&device->lock);
  *event = device->cached_events[kind];
  if (*event) device->cached_events[kind] = (*event)->next_cached;
  brief_lock_release(&device->lock);
  if (!*event) WEFT_TRY(make_event(device, kind, event));
  atomic_store_explicit(&(*event)->recorded, false, memory_order_relaxed);
  atomic_store_explicit(&(*event)->owners, 1, memory_order_relaxed);
  return WEFT_OK;
}

weft_status weft_event_create(weft_device *device, weft_event **event) {
  return event_create(device, EVENT_PLAIN, event);
}

weft_status weft_event_create_timed(weft_device *device, weft_event **event) {
  return event_create(device, EVENT_TIMED, event);
}

weft_event *event_share(weft_event *event) {
  if (event) event->owners++;
  return event;
}

void weft_event_destroy(weft_event *event) {
  if (!event || --event->owners > 0) return;
  weft_device *device = event->device;
  brief_lock_take(&device->lock);
  event->next_cached = device->cached_events[event->kind];
  device->cached_events[event->kind] = event;
  brief_lock_release(&device->lock);
}

void events_close(weft_device *device) {
  for (weft_event *event; (event = device->events);) {
    device->events = event->next;
    if (!ops_of(event)->synchronous) ops_of(event)->event_destroy(event);
    free(event);
  }
}

weft_status weft_event_record(weft_event *event, weft_stream *stream) {
  if (event->device != stream->device)
    return weft_fail(WEFT_ERROR_MISUSE, "an event cannot be recorded on another device's stream");
  WEFT_TRY(stream_submit(stream, &(work){WORK_RECORD, .event = event}));
  atomic_store_explicit(&event->recording, stream->recording, memory_order_relaxed);
  event->recorded = true;
  return WEFT_OK;
}

weft_status event_check_recording(const weft_event *event, const recording *where) {
  if (!event->recorded || event->recording == where) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "an event cannot pass into or out of a recorded flow");
}

weft_status weft_event_query(weft_event *event, bool *done) {
  *done = false;
  WEFT_TRY(event_check_recording(event, NULL));
  *done = !event->recorded || ops_of(event)->synchronous;
  return *done ? WEFT_OK : ops_of(event)->event_query(event, done);
}

weft_status weft_event_finish(weft_event *event) {
  WEFT_TRY(event_check_recording(event, NULL));
  if (!event->recorded || ops_of(event)->synchronous) return WEFT_OK;
  return ops_of(event)->event_finish(event);
}

weft_status weft_event_seconds(weft_event *start, weft_event *end, double *seconds) {
  if (start->kind != EVENT_TIMED || end->kind != EVENT_TIMED || start->device != end->device)
    return weft_fail(WEFT_ERROR_MISUSE, "a time needs two timed events of one device");
  if (!start->recorded || !end->recorded)
    return weft_fail(WEFT_ERROR_MISUSE, "a time needs two events that were recorded");
  bool started, ended;
  WEFT_TRY(weft_event_query(start, &started));
  WEFT_TRY(weft_event_query(end, &ended));
  if (!started || !ended)
    return weft_fail(WEFT_ERROR_MISUSE, "a time needs two events that are done");
  return ops_of(start)->event_seconds(start, end, seconds);
}
