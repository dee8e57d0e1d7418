/* The events of a batch, and the decisions that filters make about them.
 *
 * Since: 0.1. */
#ifndef WEFT_EVENTS_H
#define WEFT_EVENTS_H

#include <weft/table.h>

/* Names an event. */
typedef struct weft_event_id {
  uint32_t run, lumi; /* its run, and its luminosity block within that */
  uint64_t event;     /* its number */
} weft_event_id;

/* The events of a batch; see weft_events_of(). An event keeps its index, whatever filters
 * decide. */
typedef struct weft_events {
  uint32_t count;           /* how many there are */
  const weft_event_id *ids; /* one for each */
  const uint8_t *passed; /* 1 if it got through the module's filters and has not failed, else 0 */
} weft_events;

/* What a filter puts as its first output, with one row per event. `pass` is a column of bools whose
 * view is of `uint8_t`, and any value but 0 passes. It can be read and stored like any table.
 *
 * A filter that has filters of its own rejects the events that those kept from it. So a module that
 * has it as a `veto` gets those events. */
#define WEFT_DECISION_COLUMNS(X) X(weft_decision_, pass)
WEFT_TABLE(weft_decisions, WEFT_DECISION_COLUMNS);

#endif
