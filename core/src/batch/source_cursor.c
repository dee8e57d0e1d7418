#include "batch/source_cursor.h"

#include <inttypes.h>

static uint64_t first_position(const source_cursor *self, const weft_source_range *events) {
  return self->source->type->seek ? events->position : self->next;
}

static weft_event_id id_in(const weft_source_range *events, uint64_t index) {
  if (events->ids) return events->ids[index];
  weft_event_id id = events->first;
  id.event += index;
  return id;
}

static uint64_t bytes_of_each(const weft_source_range *events) {
  if (events->count == 1) return events->bytes;
  return events->bytes / events->count + (events->bytes % events->count != 0);
}

/* How many of the first `count` events lie before the cursor's start. */
static uint64_t count_early(const source_cursor *self, uint64_t position, uint64_t count) {
  return position < self->start ? WEFT_MIN(self->start - position, count) : 0;
}

uint32_t cursor_count_taken(source_cursor *self, const batch *into,
                            const weft_source_range *events) {
  if (events->count == 0) return 0;
  uint64_t position = first_position(self, events);
  if (position >= self->limit || self->taken >= self->most_events) {
    self->ended = true;
    return 0;
  }
  uint64_t count = WEFT_MIN(events->count, into->limit - into->count);
  count = WEFT_MIN(count, self->limit - position);

  /* Under `options.events` fewer may be wanted. Then the source just offers the rest again. */
  uint64_t early = count_early(self, position, count);
  count = early + WEFT_MIN(count - early, self->most_events - self->taken);

  /* One event alone may have more bytes than a batch. */
  uint64_t each = bytes_of_each(events), most_bytes = into->env->limits.bytes;
  uint64_t spare = most_bytes - WEFT_MIN(into->bytes, most_bytes);
  if (each) count = WEFT_MIN(count, WEFT_MAX(spare / each, into->count == 0));

  uint32_t run = into->count ? into->run : id_in(events, 0).run;
  if (!events->ids) return events->first.run == run ? (uint32_t)count : 0;
  uint32_t of_run = 0;
  while (of_run < count && events->ids[of_run].run == run) of_run++;
  return of_run;
}

weft_status cursor_add(source_cursor *self, batch *into, const weft_source_range *events,
                       uint32_t *added) {
  *added = 0;
  uint32_t count = cursor_count_taken(self, into, events), index = into->count;
  if (count == 0) return WEFT_OK;
  uint64_t position = first_position(self, events);
  /* Resuming and sharding would lose or repeat events. */
  if (position < self->next)
    return weft_fail(WEFT_ERROR_MISUSE, "its positions must rise, but %" PRIu64 " follows %" PRIu64,
                     position, self->next - 1);
  WEFT_TRY(batch_add(into, events, count, position));
  into->bytes += count * bytes_of_each(events);
  self->next = position + count;
  *added = count;

  uint32_t early = (uint32_t)count_early(self, position, count);
  if (early) into->wanted_begin = index + early;
  into->has_chosen = self->selection.count > 0;
  if (!into->has_chosen) {
    self->taken += count - early;
    if (early < count) into->wanted_end = into->count;
    return WEFT_OK;
  }
  for (uint32_t e = early; e < count; e++) {
    bool chosen = selection_chooses(&self->selection, id_in(events, e));
    into->chosen[index + e] = chosen;
    self->taken += chosen;
    if (chosen) into->wanted_end = index + e + 1;
  }
  return WEFT_OK;
}
