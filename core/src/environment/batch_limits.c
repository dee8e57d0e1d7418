#include "environment/batch_limits.h"

#include <weft/internal/basics.h>

#define MIB(count) ((uint64_t)(count) << 20)

enum { MOST_EVENTS = 1 << 20, MOST_GROWTH = 16 };

/* A GPU wants batches large enough to hide its launches, and a CPU small enough for its caches. But
 * all threads share one order, whose lock each batch takes a dozen times. */
void batch_limits_choose(batch_limits *self, uint32_t events, bool on_gpu, uint32_t threads,
                         uint64_t memory) {
  self->bytes =
      events ? WEFT_MIN(MIB(256), memory / 16) : WEFT_MIN(MIB(on_gpu ? 16 : 1), memory / 256);
  const uint64_t crowd = WEFT_MIN(WEFT_MAX(threads / 8, 1), 8);
  self->footprint = WEFT_MIN(MIB(on_gpu ? 128 : 1), memory / 256);
  self->brief_footprint = WEFT_MIN(MIB(on_gpu ? 128 : crowd), memory / 256);
  self->brief = threads * 20e-6;
  self->seconds = on_gpu ? 8e-3 : 2e-3; /* on a GPU that includes queueing behind other batches */
  self->events = self->least = self->largest = events ? events : on_gpu ? 256 : 64;
  self->most = events ? events : MOST_EVENTS;
}

void batch_limits_lower(batch_limits *self, uint64_t events) {
  self->most = (uint32_t)WEFT_MIN(self->most, WEFT_MAX(events, 1));
  self->events = self->least = self->largest = WEFT_MIN(self->least, self->most);
}

uint32_t batch_limits_freeze(batch_limits *self) {
  lock_acquire(&self->lock);
  uint32_t most = self->most = self->largest;
  lock_release(&self->lock);
  return most;
}

static bool could_double(const batch_limits *self, uint64_t bytes, double seconds) {
  return 2 * bytes <= (seconds < self->brief ? self->brief_footprint : self->footprint) &&
         2 * seconds <= self->seconds;
}

/* Between the two thresholds nothing changes, so the limit does not flip with each batch. It grows
 * in large steps, since each size needs new memory, which a GPU is slow to give. */
void batch_limits_adapt(batch_limits *self, batch_cost cost) {
  uint32_t growth = 1;
  while (growth < MOST_GROWTH && could_double(self, cost.bytes * growth, cost.seconds * growth))
    growth *= 2;
  bool light = growth > 1;
  bool heavy = cost.bytes > 2 * self->brief_footprint || cost.seconds > 4 * self->seconds;
  if (light ? cost.events != self->events : !heavy || self->events == self->least) return;
  lock_acquire(&self->lock);
  if (light && cost.events == self->events)
    self->events = (uint32_t)WEFT_MIN((uint64_t)growth * cost.events, self->most);
  else if (heavy)
    self->events = WEFT_MAX(WEFT_MIN(self->events, cost.events / 2), self->least);
  self->largest = WEFT_MAX(self->largest, self->events);
  lock_release(&self->lock);
}
