#include "backend.h"
#include "recording.h"

static weft_stream *take_oldest(weft_device *device) {
  brief_lock_take(&device->lock);
  weft_stream *stream = device->cached_streams;
  if (stream) device->cached_streams = stream->next_cached;
  brief_lock_release(&device->lock);
  return stream;
}

/* Gives up after a few, because each look is a device call. */
static weft_stream *take_idle(weft_device *device) {
  for (int looks = 0; looks < 4; looks++) {
    weft_stream *stream = take_oldest(device);
    if (!stream || stream->ops->synchronous || stream->ops->stream_is_idle(stream)) return stream;
    weft_stream_destroy(stream);
  }
  return NULL;
}

static weft_status make_stream(weft_device *device, weft_stream **made) {
  weft_stream *stream;
  WEFT_TRY(WEFT_NEW(stream, 1));
  stream->device = device;
  stream->ops = device->backend->ops;
  weft_status status = stream->ops->synchronous ? WEFT_OK : stream->ops->stream_create(stream);
  if (status != WEFT_OK) {
    free(stream);
    return status;
  }
  brief_lock_take(&device->lock);
  stream->next = device->streams;
  device->streams = stream;
  brief_lock_release(&device->lock);
  *made = stream;
  return WEFT_OK;
}

weft_status weft_stream_create(weft_device *device, weft_stream **stream) {
  *stream = take_idle(device);
  return *stream ? WEFT_OK : make_stream(device, stream);
}

void weft_stream_destroy(weft_stream *stream) {
  if (!stream) return;
  weft_device *device = stream->device;
  brief_lock_take(&device->lock);
  stream->next_cached = NULL;
  *(device->cached_streams ? &device->last_cached_stream->next_cached : &device->cached_streams) =
      stream;
  device->last_cached_stream = stream;
  brief_lock_release(&device->lock);
}

weft_status stream_create_private(weft_device *device, weft_stream **stream) {
  brief_lock_take(&device->lock);
  *stream = device->private_streams;
  if (*stream) device->private_streams = (*stream)->next_cached;
  brief_lock_release(&device->lock);
  return *stream ? WEFT_OK : make_stream(device, stream);
}

void stream_destroy_private(weft_stream *stream) {
  brief_lock_take(&stream->device->lock);
  stream->next_cached = stream->device->private_streams;
  stream->device->private_streams = stream;
  brief_lock_release(&stream->device->lock);
}

void streams_drain(weft_device *device) {
  for (weft_stream *stream = device->streams; stream; stream = stream->next)
    if (!stream->ops->synchronous) stream->ops->stream_drain(stream);
}

void streams_close(weft_device *device) {
  for (weft_stream *stream; (stream = device->streams);) {
    device->streams = stream->next;
    if (!stream->ops->synchronous) stream->ops->stream_destroy(stream);
    free(stream);
  }
}

weft_device *weft_stream_device(const weft_stream *stream) {
  return stream->device;
}

void stream_count_traffic(const weft_stream *stream, const work *item) {
  if (stream->ops->synchronous) return;
  if (item->kind == WORK_TO_DEVICE) stream->device->to_device += item->bytes;
  if (item->kind == WORK_TO_HOST) stream->device->to_host += item->bytes;
}

weft_status stream_submit(weft_stream *stream, const work *item) {
  if (stream->recording) return recording_note(stream->recording, stream, item);
  WEFT_TRY(stream->ops->submit(stream, item));
  stream_count_traffic(stream, item);
  return WEFT_OK;
}

weft_status stream_check_waitable(const weft_stream *stream) {
  if (!stream->recording) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "the host cannot wait for a stream that is being recorded");
}

weft_status stream_mark_or_drain(weft_stream *stream, event_kind kind, weft_event **event) {
  weft_status status = event_create(stream->device, kind, event);
  if (status == WEFT_OK) status = weft_event_record(*event, stream);
  if (status == WEFT_OK) return status;
  weft_event_destroy(*event);
  *event = NULL;
  stream->ops->stream_drain(stream);
  return status;
}

weft_status weft_stream_finish(weft_stream *stream) {
  WEFT_TRY(stream_check_waitable(stream));
  if (stream->ops->synchronous) return WEFT_OK;
  weft_event *end;
  WEFT_TRY(stream_mark_or_drain(stream, EVENT_BLOCKING, &end));
  weft_status status = weft_event_finish(end);
  weft_event_destroy(end);
  return status;
}

weft_status weft_stream_wait(weft_stream *stream, weft_event *event) {
  if (event->device->backend != stream->device->backend)
    return weft_fail(WEFT_ERROR_MISUSE, "a stream cannot wait for an event of another backend");
  WEFT_TRY(event_check_recording(event, stream->recording));
  if (!event->recorded) return WEFT_OK;
  return stream_submit(stream, &(work){WORK_WAIT, .event = event});
}

bool ranges_overlap(const void *a, const void *b, size_t bytes) {
  return (uintptr_t)a - (uintptr_t)b < bytes || (uintptr_t)b - (uintptr_t)a < bytes;
}

static weft_status copy(weft_stream *stream, work_kind kind, void *to, const void *from,
                        size_t bytes) {
  if (bytes == 0) return WEFT_OK;
  if (!to || !from) return weft_fail(WEFT_ERROR_MISUSE, "a copy names a null pointer");
  if (kind == WORK_ON_DEVICE && ranges_overlap(to, from, bytes))
    return weft_fail(WEFT_ERROR_MISUSE, "the two ends of a copy overlap");
  return stream_submit(stream, &(work){kind, .to = to, .from = from, .bytes = bytes});
}

weft_status weft_copy_to_device(weft_stream *stream, void *to, const void *from, size_t bytes) {
  return copy(stream, WORK_TO_DEVICE, to, from, bytes);
}

weft_status weft_copy_to_host(weft_stream *stream, void *to, const void *from, size_t bytes) {
  return copy(stream, WORK_TO_HOST, to, from, bytes);
}

weft_status weft_copy_on_device(weft_stream *stream, void *to, const void *from, size_t bytes) {
  return copy(stream, WORK_ON_DEVICE, to, from, bytes);
}

weft_status weft_fill(weft_stream *stream, void *to, uint8_t byte, size_t bytes) {
  if (bytes == 0) return WEFT_OK;
  if (!to) return weft_fail(WEFT_ERROR_MISUSE, "a fill names a null pointer");
  return stream_submit(stream, &(work){WORK_FILL, .to = to, .byte = byte, .bytes = bytes});
}

weft_status weft_launch_(weft_stream *stream, const weft_kernel_ *kernel, uint32_t groups,
                         const void *args) {
  if (groups == 0) return WEFT_OK;
  return stream_submit(
      stream, &(work){WORK_KERNEL, groups, kernel, .from = args, .bytes = kernel->args_size});
}
