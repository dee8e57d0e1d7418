#include "batch/source_cursor.h"

#include <inttypes.h>

/* Weft numbers the events of a source that cannot seek. */
static weft_source_range with_positions(const source_cursor *self,
                                        const weft_source_range *events) {
  weft_source_range placed = *events;
  if (self->source->type->seek) return placed;
  placed.position = self->next;
  placed.positions = NULL;
  return placed;
}

static uint64_t bytes_of_each(const weft_source_range *events) {
  if (events->count == 1) return events->bytes;
  return events->bytes / events->count + (events->bytes % events->count != 0);
}

/* How many of the first `count` events lie before the position. */
static uint64_t count_before(const weft_source_range *events, uint64_t count, uint64_t position) {
  if (!events->positions)
    return events->position < position ? WEFT_MIN(position - events->position, count) : 0;
  if (events->positions[count - 1] < position) return count;
  uint64_t before = 0;
  while (events->positions[before] < position) before++;
  return before;
}

uint32_t cursor_count_taken(source_cursor *self, const batch *into,
                            const weft_source_range *offered) {
  if (offered->count == 0) return 0;
  const weft_source_range placed = with_positions(self, offered), *events = &placed;
  if (range_position(events, 0) >= self->limit || self->taken >= self->most_events) {
    self->ended = true;
    return 0;
  }
  uint64_t count = WEFT_MIN(events->count, into->limit - into->count);
  if (count == 0) return 0;
  count = count_before(events, count, self->limit);

  /* Under `options.events` fewer may be wanted. Then the source just offers the rest again. */
  uint64_t early = count_before(events, count, self->start);
  count = early + WEFT_MIN(count - early, self->most_events - self->taken);

  /* One event alone may have more bytes than a batch. */
  uint64_t each = bytes_of_each(events), most_bytes = into->env->limits.bytes;
  uint64_t spare = most_bytes - WEFT_MIN(into->bytes, most_bytes);
  if (each) count = WEFT_MIN(count, WEFT_MAX(spare / each, into->count == 0));

  weft_event_id own = range_id(events, 0);
  if (into->count) own = (weft_event_id){into->run, into->lumi};
  const uint32_t lumi_bits = into->env->graph->goes_by_lumi ? UINT32_MAX : 0;
  const weft_event_id *ids = events->ids ? events->ids : &events->first;
  uint32_t same = 0, compared = events->ids ? (uint32_t)count : count > 0;
  while (same < compared && ids[same].run == own.run && !((ids[same].lumi ^ own.lumi) & lumi_bits))
    same++;
  return same == compared ? (uint32_t)count : same;
}

/* Else resuming and sharding would lose or repeat events. */
static weft_status check_rising(const source_cursor *self, const weft_source_range *events,
                                uint32_t count) {
  uint64_t next = self->next;
  for (uint32_t e = 0; e < (events->positions ? count : 1); e++) {
    uint64_t position = range_position(events, e);
    if (position < next)
      return weft_fail(WEFT_ERROR_MISUSE,
                       "its positions must rise, but %" PRIu64 " follows %" PRIu64, position,
                       next - 1);
    next = position + 1;
  }
  return WEFT_OK;
}

weft_status cursor_add(source_cursor *self, batch *into, const weft_source_range *offered,
                       uint32_t *added) {
  *added = 0;
  uint32_t count = cursor_count_taken(self, into, offered), index = into->count;
  if (count == 0) return WEFT_OK;
  const weft_source_range placed = with_positions(self, offered), *events = &placed;
  WEFT_TRY(check_rising(self, events, count));
  WEFT_TRY(batch_add(into, events, count));
  into->bytes += count * bytes_of_each(events);
  self->next = range_position(events, count - 1) + 1;
  *added = count;

  uint32_t early = (uint32_t)count_before(events, count, self->start);
  if (early) into->wanted_begin = index + early;
  into->has_chosen = self->selection.count > 0;
  if (!into->has_chosen) {
    self->taken += count - early;
    if (early < count) into->wanted_end = into->count;
    return WEFT_OK;
  }
  for (uint32_t e = early; e < count; e++) {
    bool chosen = selection_chooses(&self->selection, range_id(events, e));
    into->chosen[index + e] = chosen;
    self->taken += chosen;
    if (chosen) into->wanted_end = index + e + 1;
  }
  return WEFT_OK;
}
