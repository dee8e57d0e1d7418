#include "recording.h"

typedef struct entry {
  work item;
  weft_stream *stream;
  weft_allocator *allocator; /* instead of work: `item.to` is a block to keep */
  struct entry *next;
  max_align_t arguments[];
} entry;

/* The streams fork from the origin at the start, and join it at the end. */
struct recording {
  const backend_ops *ops;
  weft_stream *origin, *streams; /* linked by `next_cached`; the origin is the last */
  weft_event *start;
  entry *first, *last;
  bool capturing, ended;
  void *graph;
};

static weft_status add_entry(recording *self, entry wanted) {
  size_t bytes = wanted.item.kernel ? wanted.item.bytes : 0;
  entry *added = malloc(sizeof *added + bytes);
  WEFT_TRY(weft_allocated(added));
  *added = wanted;
  if (bytes) added->item.from = memcpy(added->arguments, wanted.item.from, bytes);
  event_share(wanted.item.event);
  *(self->first ? &self->last->next : &self->first) = added;
  self->last = added;
  return WEFT_OK;
}

weft_status recording_note(recording *self, weft_stream *stream, const work *item) {
  if (self->capturing) WEFT_TRY(self->ops->submit(stream, item));
  bool is_traffic = item->kind == WORK_TO_DEVICE || item->kind == WORK_TO_HOST;
  return !self->capturing || is_traffic ? add_entry(self, (entry){*item, stream}) : WEFT_OK;
}

void recording_keep_block(recording *self, weft_allocator *allocator, void *memory) {
  /* With no memory for the entry, the block stays live until the backend closes. */
  (void)add_entry(self, (entry){.item.to = memory, .allocator = allocator});
}

weft_status recording_add_stream(recording *self, weft_device *device, weft_stream **stream) {
  WEFT_TRY(stream_create_private(device, stream));
  (*stream)->recording = self;
  (*stream)->next_cached = self->streams;
  self->streams = *stream;
  return self->start ? weft_stream_wait(*stream, self->start) : WEFT_OK;
}

weft_status recording_create(weft_backend *backend, recording **created) {
  WEFT_TRY(WEFT_NEW(*created, 1));
  recording *self = *created;
  self->ops = backend->ops;
  WEFT_TRY(recording_add_stream(self, backend->devices, &self->origin));
  WEFT_TRY(weft_event_create(backend->devices, &self->start));
  if (self->ops->capture_begin) WEFT_TRY(self->ops->capture_begin(self->origin));
  self->capturing = self->ops->capture_begin;
  return weft_event_record(self->start, self->origin);
}

static weft_status join(weft_stream *origin, weft_stream *stream) {
  weft_event *end;
  WEFT_TRY(weft_event_create(stream->device, &end));
  weft_status status = weft_event_record(end, stream);
  if (status == WEFT_OK) status = weft_stream_wait(origin, end);
  weft_event_destroy(end);
  return status;
}

static weft_status end_recording(recording *self) {
  weft_error first = {0};
  for (weft_stream *each = self->streams; each != self->origin; each = each->next_cached)
    weft_error_keep(&first, join(self->origin, each));
  if (self->capturing) weft_error_keep(&first, self->ops->capture_end(self->origin, &self->graph));
  for (weft_stream *each = self->streams; each; each = each->next_cached) each->recording = NULL;
  self->capturing = false;
  self->ended = true;
  return weft_error_raise(&first);
}

static weft_status submit_again(recording *self, weft_stream *stream) {
  for (const entry *each = self->first; each; each = each->next) {
    if (each->allocator) continue;
    if (self->graph)
      stream_count_traffic(each->stream, &each->item);
    else
      WEFT_TRY(stream_submit(each->stream == self->origin ? stream : each->stream, &each->item));
  }
  return WEFT_OK;
}

weft_status recording_replay(recording *self, weft_stream *stream) {
  if (!self->ended) WEFT_TRY(end_recording(self));
  if (self->graph) WEFT_TRY(self->ops->graph_launch(self->graph, stream));
  weft_status status = submit_again(self, stream);
  if (status != WEFT_OK && !self->ops->synchronous) /* the streams were not joined */
    for (weft_stream *each = self->streams; each; each = each->next_cached)
      self->ops->stream_drain(each);
  return status;
}

void recording_destroy(recording *self) {
  if (!self) return;
  if (!self->ended) (void)end_recording(self);
  if (self->graph) self->ops->graph_destroy(self->graph);
  for (entry *each; (each = self->first); free(each)) {
    self->first = each->next;
    weft_event_destroy(each->item.event);
    if (each->allocator) weft_free(each->allocator, NULL, each->item.to);
  }
  for (weft_stream *each; (each = self->streams); stream_destroy_private(each))
    self->streams = each->next_cached;
  weft_event_destroy(self->start);
  free(self);
}
