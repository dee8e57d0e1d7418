#include "services.h"

#include <pthread.h>
#include <stdio.h>
#include <weft/memory.h>

enum { MOST_MEMORIES = 130 };

typedef struct {
  uint64_t live, peak;
} module_bytes;

/* A device's memory, or with no device the pinned host memory. */
typedef struct {
  weft_device *device;
  module_bytes *modules;
} watched_memory;

typedef struct {
  double interval, next_log;
  weft_job_view job;
  pthread_mutex_t lock; /* of all below */
  uint32_t count;
  watched_memory memories[MOST_MEMORIES];
} memory_monitor;

/* Null if it cannot be watched. */
static watched_memory *watch(memory_monitor *self, weft_device *device) {
  for (uint32_t i = 0; i < self->count; i++)
    if (self->memories[i].device == device) return &self->memories[i];
  module_bytes *modules =
      self->count < MOST_MEMORIES ? calloc(self->job.modules, sizeof *modules) : NULL;
  if (!modules) return NULL;
  self->memories[self->count] = (watched_memory){device, modules};
  return &self->memories[self->count++];
}

static weft_status begin_job(weft_context *ctx) {
  memory_monitor *self = weft_self(ctx);
  self->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  self->job = weft_job_of(ctx);
  self->next_log = weft_seconds() + self->interval;
  for (uint32_t i = 0; weft_device_at(ctx, i); i++)
    WEFT_TRY(weft_allocated(watch(self, weft_device_at(ctx, i))));
  return weft_allocated(watch(self, NULL));
}

static void observe(void *data, const weft_signal *signal) {
  if (signal->kind != WEFT_SIGNAL_ALLOCATE && signal->kind != WEFT_SIGNAL_RELEASE) return;
  memory_monitor *self = data;
  pthread_mutex_lock(&self->lock);
  watched_memory *memory = watch(self, signal->device);
  if (memory) {
    module_bytes *bytes = &memory->modules[signal->module];
    if (signal->kind == WEFT_SIGNAL_ALLOCATE)
      bytes->live += signal->bytes;
    else
      bytes->live -= WEFT_MIN(bytes->live, signal->bytes); /* it may be older than the monitor */
    bytes->peak = WEFT_MAX(bytes->peak, bytes->live);
  }
  pthread_mutex_unlock(&self->lock);
}

static weft_memory_usage usage_of(const memory_monitor *self, const watched_memory *memory) {
  return weft_allocator_usage(memory->device ? weft_device_allocator(memory->device)
                                             : weft_pinned_allocator(self->job.backend));
}

/* One message for all memories, because the log lets only one a second through. */
static void log_usage(weft_context *ctx, memory_monitor *self) {
  char text[1024] = "";
  size_t length = 0;
  pthread_mutex_lock(&self->lock);
  for (uint32_t i = 0; i < self->count && length < sizeof text; i++) {
    weft_memory_usage usage = usage_of(self, &self->memories[i]);
    length += (size_t)snprintf(text + length, sizeof text - length,
                               "%s%s: %.1f MiB live, %.1f cached, %.1f at the peak", i ? "; " : "",
                               device_name_of(self->memories[i].device).text, usage.live / 0x1p20,
                               usage.cached / 0x1p20, usage.peak / 0x1p20);
  }
  pthread_mutex_unlock(&self->lock);
  weft_log(ctx, WEFT_LOG_INFO, "%s", text);
}

static weft_status tick(weft_context *ctx) {
  memory_monitor *self = weft_self(ctx);
  if (self->interval == 0 || weft_seconds() < self->next_log) return WEFT_OK;
  self->next_log = weft_seconds() + self->interval;
  log_usage(ctx, self);
  return WEFT_OK;
}

static weft_status report(weft_context *ctx, const memory_monitor *self,
                          const watched_memory *memory) {
  device_name name = device_name_of(memory->device);
  char group[64];
  snprintf(group, sizeof group, "memory_%s", name.text);
  for (uint32_t i = 0; i < self->job.modules; i++)
    if (memory->modules[i].peak > 0)
      WEFT_TRY(measure_all(ctx, group, weft_module_at(ctx, i).label,
                           (const named_value[]){{"live_bytes", (double)memory->modules[i].live},
                                                 {"peak_bytes", (double)memory->modules[i].peak},
                                                 {0}}));
  weft_memory_usage usage = usage_of(self, memory);
  return measure_all(ctx, "memory", name.text,
                     (const named_value[]){{"live_bytes", (double)usage.live},
                                           {"cached_bytes", (double)usage.cached},
                                           {"peak_bytes", (double)usage.peak},
                                           {"allocations", (double)usage.allocations},
                                           {"misses", (double)usage.misses},
                                           {0}});
}

static weft_status end_job(weft_context *ctx) {
  memory_monitor *self = weft_self(ctx);
  log_usage(ctx, self);
  for (uint32_t i = 0; i < self->count; i++) WEFT_TRY(report(ctx, self, &self->memories[i]));
  return WEFT_OK;
}

static void destroy(void *data) {
  memory_monitor *self = data;
  for (uint32_t i = 0; i < self->count; i++) free(self->memories[i].modules);
}

const weft_module_type memory_monitor_type = {
    .name = "memory_monitor",
    .help = "Reports live, cached and peak bytes for each device, and each module's share.",
    .kind = WEFT_SERVICE,
    .size = sizeof(memory_monitor),
    .fields =
        (const weft_field[]){
            WEFT_PARAM(memory_monitor, interval, "seconds between messages; 0 logs only at the end",
                       .fallback = "0", .min = 0, .max = 1e6),
            {0},
        },
    .begin_job = begin_job,
    .observe = observe,
    .tick = tick,
    .end_job = end_job,
    .destroy = destroy,
};
