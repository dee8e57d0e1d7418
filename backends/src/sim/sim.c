/* The calls of the `sim` backend, and the faults that it injects into them. */
#include "sim.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_DEVICES = 64, LONGEST_WAKE_UP = 100 /* microseconds */ };

static sim *lock(const weft_device *device) {
  sim *self = device->backend->state;
  pthread_mutex_lock(&self->lock);
  return self;
}

static weft_status unlock(sim *self, weft_status status) {
  pthread_mutex_unlock(&self->lock);
  return status;
}

static weft_status number_call(weft_backend *backend, weft_status failure) {
  uint64_t number = ++backend->calls;
  if (number != backend->options.sim.fail_call) return WEFT_OK;
  return weft_fail(failure, "sim: call %" PRIu64 " was made to fail", number);
}

static weft_status admit_allocation(weft_backend *backend) {
  return number_call(backend, WEFT_ERROR_MEMORY);
}

/* Under the lock. */
static weft_status admit_call(const weft_device *device) {
  const char *lost = ((sim *)device->backend->state)->devices[device->index].lost;
  if (!lost) return number_call(device->backend, WEFT_ERROR_DEVICE);
  return weft_fail(WEFT_ERROR_DEVICE, "sim device %u is lost: %s", device->index, lost);
}

static weft_status sim_open(weft_backend *backend) {
  const weft_sim_options *options = &backend->options.sim;
  if (options->devices > MOST_DEVICES)
    return weft_fail(WEFT_ERROR_CONFIG, "sim has at most %d devices, not %u", MOST_DEVICES,
                     options->devices);
  sim *self;
  WEFT_TRY(WEFT_NEW(self, 1));
  backend->state = self;
  backend->device_count = WEFT_MAX(options->devices, 1);
  self->backend = backend;
  self->random = options->seed;
  pthread_mutex_init(&self->lock, NULL);
  pthread_cond_init(&self->progress, NULL);
  sim_memory_open(self);
  return WEFT_NEW(self->devices, backend->device_count);
}

static void sim_close(weft_backend *backend) {
  sim *self = backend->state;
  if (!self) return;
  sim_memory_close(self);
  pthread_cond_destroy(&self->progress);
  free(self->devices);
  free(self);
}

static weft_status sim_query(weft_device *device, weft_device_properties *properties) {
  snprintf(properties->name, sizeof properties->name, "Simulated GPU");
  host_describe(properties);
  uint64_t limit = device->backend->options.sim.memory;
  if (!limit) return WEFT_OK;
  sim *self = lock(device);
  properties->total_memory = limit;
  properties->free_memory = limit - self->devices[device->index].used;
  return unlock(self, WEFT_OK);
}

static sim_place end_of(const weft_stream *stream) {
  sim_stream *native = stream->native;
  return (sim_place){native, native->submitted};
}

static weft_status enqueue(sim *self, weft_stream *stream, const work *item) {
  /* Like CUDA, takes pageable bytes before it returns. */
  bool staged = item->kind == WORK_KERNEL ||
                (item->kind == WORK_TO_DEVICE && !sim_is_pinned(self, item->from));
  sim_step *step = malloc(sizeof *step + (staged ? item->bytes : 0));
  WEFT_TRY(weft_allocated(step));
  *step = (sim_step){.item = *item};
  if (staged) step->item.from = memcpy(step->payload, item->from, item->bytes);
  if (item->kind == WORK_WAIT) step->after = *(sim_place *)item->event->native;
  sim_enqueue(self, stream->native, step);
  return WEFT_OK;
}

static weft_status submit(sim *self, weft_stream *stream, const work *item) {
  WEFT_TRY(admit_call(stream->device));
  WEFT_TRY(sim_check_pointers(self, stream->device, item));
  if (item->kind != WORK_RECORD || item->event->kind == EVENT_TIMED)
    WEFT_TRY(enqueue(self, stream, item));
  if (item->kind == WORK_RECORD) *(sim_place *)item->event->native = end_of(stream);
  if (item->kind != WORK_TO_HOST || sim_is_pinned(self, item->to)) return WEFT_OK;
  sim_run_until(self, end_of(stream)); /* like CUDA, a copy to pageable memory blocks */
  return admit_call(stream->device);
}

static weft_status sim_submit(weft_stream *stream, const work *item) {
  sim *self = lock(stream->device);
  return unlock(self, submit(self, stream, item));
}

static void sim_poison(weft_backend *backend, weft_stream *stream, void *memory, size_t bytes) {
  if (!stream) {
    sim_poison_now(backend->state, memory, bytes);
    return;
  }
  sim_step *step = malloc(sizeof *step);
  if (!step) return;
  *step = (sim_step){.item = {.to = memory, .bytes = bytes}, .poisons = true};
  sim *self = lock(stream->device);
  sim_enqueue(self, stream->native, step);
  unlock(self, WEFT_OK);
}

static weft_status add_stream(sim *self, weft_stream *stream) {
  WEFT_TRY(admit_call(stream->device));
  sim_stream *native;
  WEFT_TRY(WEFT_NEW(native, 1));
  *native = (sim_stream){stream->device->index, self->stream_count++, .next = self->streams};
  stream->native = self->streams = native;
  return WEFT_OK;
}

static weft_status sim_stream_create(weft_stream *stream) {
  sim *self = lock(stream->device);
  return unlock(self, add_stream(self, stream));
}

static void sim_stream_destroy(weft_stream *stream) {
  free(stream->native);
}

static bool sim_stream_is_idle(weft_stream *stream) {
  sim *self = lock(stream->device);
  bool idle = sim_has_reached(self, end_of(stream));
  unlock(self, WEFT_OK);
  return idle;
}

static void sim_stream_drain(weft_stream *stream) {
  sim *self = lock(stream->device);
  sim_run_until(self, end_of(stream));
  unlock(self, WEFT_OK);
}

static weft_status sim_event_create(weft_event *event) {
  sim *self = lock(event->device);
  WEFT_TRY(unlock(self, admit_call(event->device)));
  return weft_allocated(event->native = calloc(1, sizeof(sim_place)));
}

static void sim_event_destroy(weft_event *event) {
  free(event->native);
}

static weft_status sim_event_query(weft_event *event, bool *done) {
  sim *self = lock(event->device);
  bool reached = sim_has_reached(self, *(sim_place *)event->native);
  weft_status status = admit_call(event->device);
  *done = reached && status == WEFT_OK;
  return unlock(self, status);
}

static weft_status sim_event_finish(weft_event *event) {
  sim *self = lock(event->device);
  sim_place place = *(sim_place *)event->native;
  /* Threads that start to wait together must not always get their work done in that order. */
  if (event->kind == EVENT_BLOCKING && place.stream->completed < place.position) {
    uint32_t delay = (uint32_t)(random_next(&self->random) % LONGEST_WAKE_UP);
    unlock(self, WEFT_OK);
    weft_host_sleep_(delay);
    lock(event->device);
  }
  sim_run_until(self, place);
  return unlock(self, admit_call(event->device));
}

const backend_ops sim_ops = {
    .name = "sim",
    .open = sim_open,
    .close = sim_close,
    .query = sim_query,
    .submit = sim_submit,
    .stream_create = sim_stream_create,
    .stream_destroy = sim_stream_destroy,
    .stream_is_idle = sim_stream_is_idle,
    .stream_drain = sim_stream_drain,
    .event_create = sim_event_create,
    .event_destroy = sim_event_destroy,
    .event_query = sim_event_query,
    .event_finish = sim_event_finish,
    .event_seconds = host_event_seconds,
    .allocate = sim_allocate,
    .release = sim_release,
    .admit_allocation = admit_allocation,
    .poison = sim_poison,
};
