/* Messages that name the module and the events of a failure. */
#ifndef WEFT_CORE_ERROR_CONTEXT_H
#define WEFT_CORE_ERROR_CONTEXT_H

#include "batch/attempt.h"

typedef struct events_text {
  char text[128];
} events_text;

/* Such as "event 1:1:7" or "events 1:1:1 to 1:1:64". Async-signal-safe. */
events_text name_events(event_span events);

/* Each returns a failure, with its message. */
weft_status explain_failed_event(const batch *of, uint32_t event);
weft_status explain_failed_attempt(const attempt *self);

void log_skipped_events(const attempt *self);

/* The batch's wanted events, in the form of `options.events`. The caller frees it; it is null if
 * memory is short. */
char *list_wanted_events(batch *of);

#endif
