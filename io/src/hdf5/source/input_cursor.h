#ifndef WEFT_IO_INPUT_CURSOR_H
#define WEFT_IO_INPUT_CURSOR_H

#include "../read/cursor.h"
#include "input_set.h"

/* A cursor that goes from file to file. For one thread at a time. Starts zeroed. */
typedef struct input_cursor {
  uint64_t position; /* over all passes; that of the next event, or below it */
  input *file;       /* which it has acquired; or null */
  event_cursor within;
} input_cursor;

/* As cursor_find(). At the position `end` it finds no event. */
weft_status input_cursor_find(input_cursor *self, input_set *set, weft_context *ctx, uint64_t end,
                              uint32_t events, uint64_t bytes, weft_source_range *range);

/* As cursor_advance(). */
void input_cursor_advance(input_cursor *self, weft_context *ctx, uint32_t count);

/* Goes to the first event at or after `position`. That takes long if it has to walk there. */
weft_status input_cursor_settle(input_cursor *self, input_set *set, weft_context *ctx,
                                uint64_t end);

void input_cursor_close(input_cursor *self, input_set *set);

#endif
