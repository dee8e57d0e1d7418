#include "batch/batch.h"

#include <assert.h>
#include <string.h>

weft_status batch_init(batch *self, environment *env, uint32_t slot) {
  self->env = env;
  self->memory = environment_scope(env, slot);
  WEFT_TRY(weft_allocated(
      self->payloads = arena_alloc(&env->memory, env->graph->varying.count, sizeof(void *))));
  return ARENA_NEW(&env->memory, self->products, env->graph->batch_product_count);
}

void batch_destroy(batch *self) {
  assert(!self->memory.items);
  free(self->ids);
  free(self->chosen);
  free(self->alive);
  free(self->ones);
  free(self->failures);
  free(self->ranges);
}

void batch_clear(batch *self) {
  scope_clear(&self->memory);
  memset(self->products, 0, self->env->graph->batch_product_count * sizeof *self->products);
  if (self->failed_count) memset(self->alive, 1, self->count);
  self->count = self->failed_count = self->wanted_begin = self->wanted_end = 0;
  self->range_count = self->ranges_written = 0;
  self->bytes = 0;
  self->state = NULL;
}

/* `array` is the address of a pointer, which stays as it is after a failure. */
static weft_status resize(void *array, size_t count, size_t size) {
  void *items;
  memcpy(&items, array, sizeof items);
  WEFT_TRY(weft_allocated(items = reallocarray(items, count, size)));
  memcpy(array, &items, sizeof items);
  return WEFT_OK;
}

static weft_status reserve(batch *self, uint32_t count, uint32_t range_count) {
  if (range_count > self->range_capacity) {
    uint32_t ranges = WEFT_MAX(range_count, 2 * self->range_capacity + 8);
    WEFT_TRY(resize(&self->ranges, ranges, sizeof *self->ranges));
    self->range_capacity = ranges;
  }
  if (count <= self->capacity) return WEFT_OK;
  uint32_t capacity = WEFT_MAX(count, WEFT_MIN(2 * self->capacity + 64, self->limit));
  WEFT_TRY(resize(&self->ids, capacity, sizeof *self->ids));
  WEFT_TRY(resize(&self->chosen, capacity, sizeof *self->chosen));
  WEFT_TRY(resize(&self->alive, capacity, sizeof *self->alive));
  WEFT_TRY(resize(&self->ones, capacity, sizeof *self->ones));
  WEFT_TRY(resize(&self->failures, capacity, sizeof *self->failures));
  memset(self->alive + self->capacity, 1, capacity - self->capacity);
  memset(self->ones + self->capacity, 1, capacity - self->capacity);
  self->capacity = capacity;
  return WEFT_OK;
}

weft_status batch_add(batch *self, const weft_source_range *events, uint32_t count) {
  assert(count > 0 && count <= events->count && count <= self->limit - self->count);
  const uint32_t ranges = events->positions ? count : 1;
  WEFT_TRY(reserve(self, self->count + count, self->range_count + ranges));
  assert(self->ranges);
  for (uint32_t e = 0; e < ranges; e++) {
    batch_range added = {self->count + e, !events->ids, range_position(events, e),
                         range_id(events, e)};
    const batch_range *last = self->range_count ? &self->ranges[self->range_count - 1] : NULL;
    bool continues = last && !last->counts_up && !added.counts_up &&
                     added.position == last->position + (added.index - last->index);
    if (!continues) self->ranges[self->range_count++] = added;
  }
  if (events->ids) memcpy(self->ids + self->count, events->ids, count * sizeof *self->ids);
  assert(!self->count || range_id(events, 0).run == self->run);
  self->run = range_id(events, 0).run;
  if (!self->count) self->lumi = range_id(events, 0).lumi;
  self->count += count;
  return WEFT_OK;
}

static uint32_t range_end(const batch *self, const batch_range *range) {
  return range + 1 < self->ranges + self->range_count ? range[1].index : self->count;
}

const weft_event_id *batch_ids(batch *self) {
  self->ids_are_read = true;
  for (; self->ranges_written < self->range_count; self->ranges_written++) {
    const batch_range *range = &self->ranges[self->ranges_written];
    weft_event_id id = range->first, *ids = self->ids;
    uint32_t end = range->counts_up ? range_end(self, range) : 0;
    for (uint32_t e = range->index; e < end; e++, id.event++) ids[e] = id;
  }
  return self->ids;
}

static const batch_range *range_of(const batch *self, uint32_t event) {
  assert(event < self->count);
  uint32_t low = 0, high = self->range_count;
  while (high - low > 1) {
    uint32_t middle = low + (high - low) / 2;
    *(self->ranges[middle].index <= event ? &low : &high) = middle;
  }
  return &self->ranges[low];
}

weft_event_id batch_id(const batch *self, uint32_t event) {
  const batch_range *range = range_of(self, event);
  if (!range->counts_up) return self->ids[event];
  weft_event_id id = range->first;
  id.event += event - range->index;
  return id;
}

event_span batch_span(const batch *self, uint32_t begin, uint32_t end) {
  if (begin == end) return (event_span){0};
  return (event_span){end - begin, batch_id(self, begin), batch_id(self, end - 1)};
}

uint64_t batch_position(const batch *self, uint32_t event) {
  const batch_range *range = range_of(self, event);
  return range->position + (event - range->index);
}

uint32_t batch_find_position(const batch *self, uint64_t position) {
  uint32_t low = 0, high = self->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (batch_position(self, middle) < position)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void batch_fail_event(batch *self, uint32_t event, const node *by, const char *cause) {
  assert(event < self->count);
  if (!self->alive[event]) return;
  const char *text = arena_print(&self->memory.notes, "module '%s': %s", by->label, cause);
  self->failures[event] = text ? text : "out of host memory";
  self->alive[event] = 0;
  self->failed_count++;
}

uint32_t batch_count_failed(const batch *self, uint32_t begin, uint32_t end) {
  if (!self->failed_count) return 0;
  uint32_t failed = 0;
  for (uint32_t e = begin; e < end; e++) failed += !self->alive[e];
  return failed;
}

weft_signal batch_signal(const batch *self, weft_activity activity, const node *module) {
  return (weft_signal){.kind = WEFT_SIGNAL_BEGIN,
                       .activity = activity,
                       .module = module ? module->index : 0,
                       .slot = self->memory.slot,
                       .batch = self->number,
                       .events = self->count};
}
