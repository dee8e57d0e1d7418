/* Host time is measured in full. Device time costs driver calls, so it is measured on a sample of
 * the batches and scaled by events. The first batches pay for starting up; they are all measured,
 * and not scaled. Each slot has its own sums, so that nothing is locked. */
#include "services.h"
#include "spans.h"

#include <stdatomic.h>

enum { FIRST_BATCHES, SAMPLED, UNTIMED, GROUPS };

typedef struct {
  double host[ACTIVITIES], device[UNTIMED][ACTIVITIES];
  double calls;
} module_times;

typedef struct {
  module_times *modules;
  double *running[2], since; /* the sums of the activity and of a copy within it */
  uint32_t depth;
  int group;
  double events[GROUPS];
  span_list spans;
  char apart[64]; /* keeps the next slot off this cache line */
} slot_times;

/* Pieces of spawned work overlap. Each takes off its start and adds its end. */
typedef struct {
  _Atomic int64_t nanoseconds, running;
} spawned_work;

typedef struct {
  double interval;
  weft_job_view job;
  double origin;
  _Atomic double next_sample;
  slot_times *slots;
  spawned_work *work;
} timing;

static weft_status begin_job(weft_context *ctx) {
  timing *self = weft_self(ctx);
  self->job = weft_job_of(ctx);
  self->origin = weft_seconds();
  WEFT_TRY(WEFT_NEW(self->work, self->job.modules));
  WEFT_TRY(WEFT_NEW(self->slots, self->job.slots + 1));
  for (uint32_t i = 0; i <= self->job.slots; i++) {
    self->slots[i].group = UNTIMED;
    WEFT_TRY(WEFT_NEW(self->slots[i].modules, self->job.modules));
  }
  return WEFT_OK;
}

static void time_work(timing *self, const weft_signal *signal) {
  int64_t sign = signal->kind == WEFT_SIGNAL_BEGIN ? -1 : 1;
  self->work[signal->module].nanoseconds += sign * (int64_t)((weft_seconds() - self->origin) * 1e9);
  self->work[signal->module].running -= sign;
}

static void time_activity(slot_times *slot, const weft_signal *signal) {
  if (slot->group != UNTIMED) span_list_observe(&slot->spans, signal);
  double now = weft_seconds();
  if (slot->depth > 0) *slot->running[slot->depth > 1] += now - slot->since;
  slot->since = now;
  if (signal->kind == WEFT_SIGNAL_END) {
    slot->depth -= slot->depth > 0;
    return;
  }
  module_times *module = &slot->modules[signal->module];
  slot->running[slot->depth++ > 0] = &module->host[signal->activity];
  module->calls += signal->activity == WEFT_CALLING;
}

static int choose_group(timing *self, uint64_t batch) {
  if (batch < self->job.slots) return FIRST_BATCHES;
  double due = atomic_load_explicit(&self->next_sample, memory_order_relaxed), now = weft_seconds();
  bool ours =
      now >= due && atomic_compare_exchange_strong(&self->next_sample, &due, now + self->interval);
  return ours ? SAMPLED : UNTIMED;
}

static void end_batch(slot_times *slot, uint32_t events) {
  for (uint32_t i = 0; i < slot->spans.count; i++) {
    const span *each = &slot->spans.items[i];
    double seconds;
    if (span_seconds(each, &seconds))
      slot->modules[each->signal.module].device[slot->group][each->signal.activity] += seconds;
  }
  span_list_clear(&slot->spans);
  slot->events[slot->group] += events;
  slot->group = UNTIMED;
}

static void observe(void *data, const weft_signal *signal) {
  timing *self = data;
  slot_times *slot = &self->slots[signal->slot];
  switch (signal->kind) {
  case WEFT_SIGNAL_BEGIN:
  case WEFT_SIGNAL_END:
    if (signal->activity == WEFT_WORKING)
      time_work(self, signal);
    else
      time_activity(slot, signal);
    break;
  case WEFT_SIGNAL_BATCH_BEGIN: slot->group = choose_group(self, signal->batch); break;
  case WEFT_SIGNAL_BATCH_END: end_batch(slot, signal->events); break;
  default: break;
  }
}

static weft_status report_module(weft_context *ctx, const timing *self, uint32_t module,
                                 double scale) {
  const char *label = weft_module_at(ctx, module).label;
  if (module && strcmp(label, weft_module_at(ctx, module - 1).label) == 0)
    return WEFT_OK; /* a further range */
  double host = 0, reading = 0, selecting = 0, calls = 0, device[ACTIVITIES] = {0};
  for (uint32_t i = 0; i <= self->job.slots; i++) {
    const module_times *times = &self->slots[i].modules[module];
    calls += times->calls;
    reading += times->host[WEFT_READING];
    selecting += times->host[WEFT_SELECTING];
    for (int a = 0; a < ACTIVITIES; a++) {
      host += times->host[a];
      device[a] += times->device[FIRST_BATCHES][a] + scale * times->device[SAMPLED][a];
    }
  }
  /* On the host it is done at once. */
  if (device[WEFT_SELECTING] > 0) selecting = device[WEFT_SELECTING];
  const spawned_work *work = &self->work[module];
  double spawned = work->nanoseconds * 1e-9 + work->running * (weft_seconds() - self->origin);
  return measure_all(ctx, "modules", label,
                     (const named_value[]){{"calls", calls},
                                           {"host_seconds", host + spawned},
                                           {"read_seconds", reading},
                                           {"spawned_seconds", spawned},
                                           {"device_seconds", device[WEFT_CALLING]},
                                           {"upload_seconds", device[WEFT_UPLOADING]},
                                           {"download_seconds", device[WEFT_DOWNLOADING]},
                                           {"select_seconds", selecting},
                                           {0}});
}

static weft_status end_job(weft_context *ctx) {
  const timing *self = weft_self(ctx);
  double events[GROUPS] = {0};
  for (uint32_t i = 0; i <= self->job.slots; i++) {
    span_list_free(&self->slots[i].spans);
    for (int g = 0; g < GROUPS; g++) events[g] += self->slots[i].events[g];
  }
  double scale = events[SAMPLED] > 0 ? 1 + events[UNTIMED] / events[SAMPLED] : 0;
  for (uint32_t module = 0; module < self->job.modules; module++) {
    weft_kind kind = weft_module_at(ctx, module).kind;
    bool sees_batches = kind != WEFT_SERVICE && kind != WEFT_CONDITIONS && kind != WEFT_SUMMARY;
    if (sees_batches) WEFT_TRY(report_module(ctx, self, module, scale));
  }
  return weft_measure(ctx, "timing", "device", "events_timed",
                      events[FIRST_BATCHES] + events[SAMPLED]);
}

static void destroy(void *data) {
  timing *self = data;
  for (uint32_t i = 0; self->slots && i <= self->job.slots; i++) free(self->slots[i].modules);
  free(self->slots);
  free(self->work);
}

const weft_module_type timing_type = {
    .name = "timing",
    .help = "Reports each module's host and device time. `weft run` always adds it.",
    .kind = WEFT_SERVICE,
    .size = sizeof(timing),
    .fields =
        (const weft_field[]){
            WEFT_PARAM(timing, interval,
                       "device times are estimated from each slot's first batch, and then one "
                       "batch in this many seconds; 0 times all. Host times are measured in full. "
                       "Hooks outside batches, conditions and summaries are not timed",
                       .fallback = "0.01", .min = 0, .max = 3600),
            {0},
        },
    .begin_job = begin_job,
    .observe = observe,
    .end_job = end_job,
    .destroy = destroy,
};
