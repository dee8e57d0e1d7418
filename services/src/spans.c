#include "spans.h"

#include <weft/internal/basics.h>

/* Of one batch, whose continuations may loop for ever. */
enum { MOST_SPANS = 1 << 14 };

static weft_event *mark(weft_stream *stream) {
  weft_event *event;
  if (weft_event_create_timed(weft_stream_device(stream), &event) != WEFT_OK) return NULL;
  if (weft_event_record(event, stream) == WEFT_OK) return event;
  weft_event_destroy(event);
  return NULL;
}

static bool make_room(span_list *self) {
  if (self->count < self->capacity) return true;
  uint32_t capacity = WEFT_MAX(16, 2 * self->capacity);
  span *items = capacity <= MOST_SPANS ? reallocarray(self->items, capacity, sizeof *items) : NULL;
  if (!items) return false;
  self->items = items;
  self->capacity = capacity;
  return true;
}

static void open_span(span_list *self, const weft_signal *signal) {
  self->open = signal->stream && make_room(self);
  if (self->open) self->items[self->count++] = (span){*signal, mark(signal->stream), NULL};
}

static void close_span(span_list *self) {
  if (!self->open) return;
  span *last = &self->items[self->count - 1];
  last->end = mark(last->signal.stream);
  self->open = false;
}

void span_list_observe(span_list *self, const weft_signal *signal) {
  close_span(self);
  if (signal->kind == WEFT_SIGNAL_BEGIN) {
    if (self->depth++ == 0) self->outer = *signal;
    open_span(self, signal);
  } else if (self->depth > 0 && --self->depth > 0) {
    open_span(self, &self->outer);
  }
}

bool span_seconds(const span *self, double *seconds) {
  /* A batch does not wait for a stream on which nothing but these events is left. */
  bool done = false;
  return self->start && self->end && weft_event_query(self->end, &done) == WEFT_OK && done &&
         weft_event_seconds(self->start, self->end, seconds) == WEFT_OK;
}

void span_list_clear(span_list *self) {
  for (uint32_t i = 0; i < self->count; i++) {
    weft_event_destroy(self->items[i].start);
    weft_event_destroy(self->items[i].end);
  }
  *self = (span_list){.capacity = self->capacity, .items = self->items};
}

void span_list_free(span_list *self) {
  span_list_clear(self);
  free(self->items);
  *self = (span_list){0};
}
