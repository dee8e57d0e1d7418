/* Rows that belong to events: part of <weft/kernel.h>. Event e has the rows offsets[e] to
 * offsets[e + 1] - 1, and offsets[0] is 0. Null offsets mean one row per event.
 *
 * Hooks: any, or outside a job; in kernels, and in host code that can read the offsets.
 * Threads: any.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.2. */
#ifndef WEFT_KERNEL_ROWS_H
#define WEFT_KERNEL_ROWS_H

#include <weft/kernel/loops.h>

/* Gives the first row of an event. For the index after the last event, that is the number of
 * rows. */
WEFT_FUNCTION uint32_t weft_event_begin(const uint32_t *offsets, uint32_t event) {
  return offsets ? offsets[event] : event;
}

/* Gives the event that has this row, by a binary search. The row must be in one of the events. */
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

#if defined(__CUDACC__) || defined(WEFT_FOR_SIM_)
/* An element loop over all rows that also gives each row's event. It is fast for events of any
 * size, where a group for each event wastes most lanes on tiny events, and most of a GPU on a few
 * huge ones. `offsets` and `events` are evaluated many times. */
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
