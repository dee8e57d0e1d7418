/* Times the device work of one slot's batch, with a pair of events around each activity.
 * A device that refuses an event only costs a span: measuring never fails a job. */
#ifndef WEFT_SERVICES_SPANS_H
#define WEFT_SERVICES_SPANS_H

#include <weft/service.h>

typedef struct span {
  weft_signal signal;
  weft_event *start, *end;
} span;

/* Spans never nest: a copy within a module's call cuts the call's span in two. Starts zeroed. */
typedef struct span_list {
  uint32_t count, capacity, depth;
  span *items;
  bool open;         /* the last one has no end yet */
  weft_signal outer; /* the activity at depth 1 */
} span_list;

/* Takes the BEGIN and END of all activities but WEFT_WORKING. */
void span_list_observe(span_list *self, const weft_signal *signal);

/* Once the batch has ended. False if the time is not known. */
bool span_seconds(const span *self, double *seconds);

void span_list_clear(span_list *self);
void span_list_free(span_list *self);

#endif
