/* The events of a batch, and the decisions that filters make about them. */
#ifndef WEFT_EVENTS_H
#define WEFT_EVENTS_H

#include <weft/table.h>

typedef struct weft_event_id {
  uint32_t run, lumi;
  uint64_t event;
} weft_event_id;

/* passed[e] is 1 if event e got through the module's filters and has not failed, else 0. */
typedef struct weft_events {
  uint32_t count;
  const weft_event_id *ids;
  const uint8_t *passed;
} weft_events;

/* What a filter publishes, one row per event. `pass` is a column of bools whose view is of
 * uint8_t, and any value but 0 passes. */
#define WEFT_DECISION_COLUMNS(X) X(weft_decision_, pass)
WEFT_TABLE(weft_decisions, WEFT_DECISION_COLUMNS);

#endif
