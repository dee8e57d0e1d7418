/* Walks the input from event to event, with one file open at a time. */
#ifndef WEFT_RAW_CURSOR_H
#define WEFT_RAW_CURSOR_H

#include "input.h"

typedef struct raw_cursor {
  const raw_input *input;
  uint64_t pass;
  uint32_t file;
  uint64_t wanted; /* events before this position are passed over */

  /* How many events without ids came before. After a seek, only counted if one turns up. */
  uint64_t numbered;
  bool numbered_known;

  /* The open file, if `event.format` is set. `event.bytes` is 0 until the event is measured. */
  raw_view view;
  raw_header header;
  bool find_tcds; /* in each of its events */
  uint64_t events_seen;
  uint64_t empty_events; /* of Patatrack's, since the last that had a fragment */
  raw_event event;
} raw_cursor;

weft_status raw_cursor_create(const raw_input *input, raw_cursor *cursor);
void raw_cursor_destroy(raw_cursor *cursor);

/* Opens the current file and reads its header, as raw_cursor_peek() would. */
weft_status raw_cursor_open(raw_cursor *cursor);

/* The next event, or null at the end. A failure leaves the cursor at the damage, where it will
 * fail again. `ctx` takes warnings. */
weft_status raw_cursor_peek(raw_cursor *cursor, weft_context *ctx, const raw_event **event);
void raw_cursor_advance(raw_cursor *cursor);

/* Of the event or damage just seen, but not before the position sought. */
uint64_t raw_cursor_position(const raw_cursor *cursor);
void raw_cursor_seek(raw_cursor *cursor, uint64_t position);

#endif
