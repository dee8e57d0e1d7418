/* How far a source has been read, and so which events enter the job, in which batches. The
 * scheduler owns it. Only the slot that has passed the reader's gate touches it, so it has no lock.
 */
#ifndef WEFT_CORE_SOURCE_CURSOR_H
#define WEFT_CORE_SOURCE_CURSOR_H

#include "batch/batch.h"
#include "batch/event_selection.h"

typedef struct source_cursor {
  const node *source;
  event_selection selection;
  uint64_t start;       /* events before this position enter batches, but are not wanted */
  uint64_t limit;       /* those from this one on are not taken */
  uint64_t most_events; /* that are wanted */

  uint64_t next;  /* one past the last position; a source that cannot seek is there */
  uint64_t taken; /* towards `most_events` */
  bool ended;
} source_cursor;

/* A cursor that wants all events. */
static inline source_cursor cursor_of(const node *source) {
  return (source_cursor){.source = source, .limit = UINT64_MAX, .most_events = UINT64_MAX};
}

static inline bool cursor_wants_more(const source_cursor *self) {
  return !self->ended && self->start < self->limit && self->taken < self->most_events;
}

/* How many of the events the batch would take. If the job wants no more, this ends the input. */
uint32_t cursor_count_taken(source_cursor *self, const batch *into,
                            const weft_source_range *offered);

/* Adds those. */
weft_status cursor_add(source_cursor *self, batch *into, const weft_source_range *offered,
                       uint32_t *added);

#endif
