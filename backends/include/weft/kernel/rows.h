/* Part of <weft/kernel.h>: rows that belong to events. Event e has the rows offsets[e] to
 * offsets[e + 1] - 1, and offsets[0] is 0. Null offsets mean one row per event. */
#ifndef WEFT_KERNEL_ROWS_H
#define WEFT_KERNEL_ROWS_H

#include <weft/kernel/loops.h>

/* For `event == events`, the number of rows. */
WEFT_FUNCTION uint32_t weft_event_begin(const uint32_t *offsets, uint32_t event) {
  return offsets ? offsets[event] : event;
}

/* A binary search. The row must be in one of the events. */
WEFT_FUNCTION uint32_t weft_event_of_row(const uint32_t *offsets, uint32_t events, uint32_t row) {
  if (!offsets) return row;
  uint32_t event = 0;
  for (uint32_t left = events; left > 1; left -= left / 2)
    if (offsets[event + left / 2] <= row) event += left / 2;
  return event;
}

/* In WEFT_FOR_ROWS, a `break` leaves only an inner loop that runs once, with its flag still set. */
#ifdef WEFT_FOR_SIM_
static inline void weft_check_closed_(const uint32_t *open) {
  if (*open) weft_leave_loop_(*open);
}
#define WEFT_MUST_CLOSE_ __attribute__((cleanup(weft_check_closed_)))
#else
#define WEFT_MUST_CLOSE_
#endif

/* An element loop over all rows that also gives each row's event. Unlike a group for each event, it
 * is fast whether events are tiny or huge. `offsets` and `events` are evaluated many times. */
#if defined(__CUDACC__) || defined(WEFT_FOR_SIM_)
#define WEFT_FOR_ROWS(row, event, offsets, events)                                                 \
  WEFT_FOR_ELEMENTS(row, weft_event_begin(offsets, events))                                        \
    for (uint32_t event WEFT_UNUSED = weft_event_of_row(offsets, events, row),                     \
                        row##_open_ WEFT_MUST_CLOSE_ = 1;                                          \
         row##_open_; row##_open_ = 0)
#else
#define WEFT_FOR_ROWS(row, event, offsets, events)                                                 \
  WEFT_FOR_ELEMENTS(event, events)                                                                 \
    for (uint32_t row = weft_event_begin(offsets, event),                                          \
                  row##_end_ = weft_event_begin(offsets, event + 1);                               \
         row < row##_end_; row++)
#endif

#endif
