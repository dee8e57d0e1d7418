/* Brings events into one block of memory, checks them, and lists their fragments. */
#ifndef WEFT_RAW_LOAD_H
#define WEFT_RAW_LOAD_H

#include "input.h"

typedef struct raw_rows {
  raw_row *items;
  size_t count, capacity;
} raw_rows;

/* The bytes that an event takes in a block. One of odd size must not misalign the next. */
static inline size_t raw_event_footprint(const raw_event *event) {
  return ((size_t)event->bytes + 3) / 4 * 4 + event->format->spare;
}

/* Where in the block the last of these events ends. */
static inline size_t raw_events_end(const raw_event *events, size_t count) {
  return count ? events[count - 1].block_offset + raw_event_footprint(&events[count - 1]) : 0;
}

/* Adds a copy of the event, placed right after the one before. */
weft_status raw_events_append(raw_events *events, const raw_event *event);

enum { RAW_STAGE_BYTES = 4 * RAW_WINDOW_BYTES };

/* With a `stage` of RAW_STAGE_BYTES, events are checked there and reach the block past the caches.
 * Appends to `rows`. A corrupt event gets `damage` and no rows, and is no failure. Whatever this
 * returns, the caller frees the rows and calls raw_forget_damage(). */
weft_status raw_load(raw_event *events, size_t count, uint8_t *block, uint8_t *stage,
                     raw_rows *rows);
void raw_forget_damage(raw_event *events, size_t count);

#endif
