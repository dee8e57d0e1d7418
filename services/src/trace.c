/* A timeline with a track for each thread, slot and device stream. */
#include "names.h"
#include "services.h"
#include "spans.h"
#include "timeline.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <weft/internal/json_file.h>

enum { THREADS = 1, BATCHES, FIRST_DEVICE, MOST_DEVICES = 128 };

/* A device tells only the time between two events. This one's time on the host is known. */
typedef struct {
  weft_device *device;
  weft_event *event;
  double time;
} device_clock;

typedef struct {
  const char *file;
  uint64_t max_size;
  uint32_t slot_count;
  span_list *slots;
  activity_names names;
  atomic_bool full;
  pthread_mutex_t lock; /* of all below */
  timeline *out;
  bool opened; /* only once the job reads, so that one that is refused replaces nothing */
  weft_error error;
  uint32_t clock_count;
  device_clock clocks[MOST_DEVICES];
} trace;

static weft_status create(weft_context *ctx) {
  trace *self = weft_self(ctx);
  self->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  WEFT_TRY(weft_json_file_check(self->file));
  return weft_will_write(ctx, self->file);
}

static weft_status begin_job(weft_context *ctx) {
  trace *self = weft_self(ctx);
  self->slot_count = weft_job_of(ctx).slots;
  WEFT_TRY(WEFT_NEW(self->slots, self->slot_count));
  WEFT_TRY(activity_names_make(ctx, true, &self->names));
  return WEFT_NEW(self->out, 1);
}

/* Whether there is a file to write to. */
static bool open_once(trace *self) {
  if (!self->opened)
    weft_error_keep(&self->error, timeline_open(self->out, self->file, self->max_size));
  self->opened = true;
  return self->out->file != NULL;
}

/* The stream is idle, so an event on it happens at once, or on a busy device just before this
 * thread wakes. */
static weft_status set_clock(device_clock *clock, weft_stream *stream) {
  WEFT_TRY(weft_event_create_timed(clock->device, &clock->event));
  WEFT_TRY(weft_event_record(clock->event, stream));
  double recorded = weft_seconds();
  WEFT_TRY(weft_event_finish(clock->event));
  double woken = weft_seconds();
  clock->time = WEFT_MAX(recorded, woken - 1e-4);
  return WEFT_OK;
}

/* Null if the device has none. */
static device_clock *clock_of(trace *self, weft_stream *idle) {
  weft_device *device = weft_stream_device(idle);
  device_clock *clock = self->clocks, *end = clock + self->clock_count;
  while (clock < end && clock->device != device) clock++;
  if (clock == end) {
    if (self->clock_count == MOST_DEVICES) return NULL;
    self->clock_count++;
    clock->device = device;
  }
  /* CUDA gives times as floats, which lose microseconds after a few seconds. */
  if (clock->event && weft_seconds() - clock->time < 1) return clock;
  weft_event_destroy(clock->event);
  clock->event = NULL;
  return set_clock(clock, idle) == WEFT_OK ? clock : NULL;
}

static void write_span(trace *self, const span *each) {
  double seconds, ago;
  if (!span_seconds(each, &seconds)) return;
  device_clock *clock = clock_of(self, each->signal.stream);
  if (!clock || weft_event_seconds(each->start, clock->event, &ago) != WEFT_OK) return;
  track *on =
      timeline_track(self->out, FIRST_DEVICE + (uint32_t)(clock - self->clocks),
                     device_name_of(clock->device).text, "stream", (uintptr_t)each->signal.stream);
  timeline_begin(self->out, on, activity_names_get(&self->names, &each->signal), &each->signal,
                 clock->time - ago);
  timeline_end(self->out, on, clock->time - ago + seconds);
}

static void write_batch(trace *self, const weft_signal *signal, double now) {
  track *on = timeline_track(self->out, BATCHES, "batches", "slot", signal->slot);
  if (signal->kind == WEFT_SIGNAL_BATCH_BEGIN) {
    timeline_begin(self->out, on, "\"batch\"", signal, now);
    return;
  }
  timeline_end(self->out, on, now);
  span_list *spans = &self->slots[signal->slot];
  for (uint32_t i = 0; i < spans->count; i++) write_span(self, &spans->items[i]);
  span_list_clear(spans);
}

static void write_activity(trace *self, const weft_signal *signal, double now) {
  track *on = timeline_track(self->out, THREADS, "host", "thread", (uintptr_t)pthread_self());
  if (signal->kind == WEFT_SIGNAL_BEGIN)
    timeline_begin(self->out, on, activity_names_get(&self->names, signal), signal, now);
  else
    timeline_end(self->out, on, now);
}

static void observe(void *data, const weft_signal *signal) {
  trace *self = data;
  if (signal->kind == WEFT_SIGNAL_ALLOCATE || signal->kind == WEFT_SIGNAL_RELEASE) return;
  bool activity = signal->kind == WEFT_SIGNAL_BEGIN || signal->kind == WEFT_SIGNAL_END;
  if (activity && signal->activity != WEFT_WORKING && signal->slot < self->slot_count &&
      !self->full)
    span_list_observe(&self->slots[signal->slot], signal);
  double now = weft_seconds();
  pthread_mutex_lock(&self->lock);
  bool open = open_once(self);
  if (open) (activity ? write_activity : write_batch)(self, signal, now);
  self->full = !open || timeline_is_full(self->out);
  pthread_mutex_unlock(&self->lock);
}

static weft_status end_job(weft_context *ctx) {
  trace *self = weft_self(ctx);
  for (uint32_t i = 0; i < self->slot_count; i++) span_list_free(&self->slots[i]);
  for (uint32_t i = 0; i < self->clock_count; i++) weft_event_destroy(self->clocks[i].event);
  if (!self->opened && weft_outcome_of(ctx) == WEFT_BROKEN) return WEFT_OK;
  if (!open_once(self)) {
    WEFT_TRY(weft_error_raise(&self->error));
    weft_log(ctx, WEFT_LOG_WARNING, "no trace, since another job is writing %s", self->file);
    return WEFT_OK;
  }
  WEFT_TRY(timeline_close(self->out));
  if (self->full)
    weft_log(ctx, WEFT_LOG_WARNING,
             "%s shows only the start of the job, since max_size is %" PRIu64 " bytes", self->file,
             self->max_size);
  return WEFT_OK;
}

static void destroy(void *data) {
  trace *self = data;
  activity_names_free(&self->names);
  free(self->slots);
  free(self->out);
}

const weft_module_type trace_type = {
    .name = "trace",
    .help = "Writes a timeline that Perfetto opens, with a track per thread and device stream.",
    .kind = WEFT_SERVICE,
    .size = sizeof(trace),
    .fields =
        (const weft_field[]){
            WEFT_PARAM(trace, file,
                       "the file to write, in Chrome's JSON format. It has a track for each "
                       "thread, slot and stream, and each slice names its batch and events. "
                       "Tracing times every batch, so it slows a fast job"),
            WEFT_BYTES(trace, max_size,
                       "once the file is this large no more slices begin, and the job warns",
                       .fallback = "256MiB"),
            {0},
        },
    .create = create,
    .begin_job = begin_job,
    .observe = observe,
    .end_job = end_job,
    .destroy = destroy,
};
