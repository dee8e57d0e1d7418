/* Messages that name the module and the events of a failure. */
#ifndef WEFT_CORE_BLAME_H
#define WEFT_CORE_BLAME_H

#include "run/slot.h"

typedef struct events_text {
  char text[128];
} events_text;

/* Such as "event 1:1:7" or "events 1:1:1 to 1:1:64". */
events_text name_events(const batch *of, uint32_t begin, uint32_t end);

/* Each returns a failure, with its message. */
weft_status blame_event(const slot *self, uint32_t event);
weft_status blame_attempt(slot *self);

void log_skipped_events(const slot *self);

/* The events of all batches, in the form of `options.events`. Needs the order's lock. The caller
 * frees it; null if memory is short. */
char *events_in_flight(const weft_job *job);

#endif
