/* The events that `options.events` chooses, and those of them that the input lacks. The source's
 * cursor owns it, so only the slot that is reading touches it. */
#ifndef WEFT_CORE_EVENT_SELECTION_H
#define WEFT_CORE_EVENT_SELECTION_H

#include "environment/environment.h"

typedef struct event_selection {
  uint32_t count;              /* 0 chooses all events */
  struct chosen_range *ranges; /* in the order of their first events */
} event_selection;

weft_status selection_init(event_selection *self, environment *env);

/* Also remembers that the input has the event. */
bool selection_chooses(event_selection *self, weft_event_id id);

/* After the whole input has been read. */
void selection_warn_of_absent(event_selection *self, environment *env);

#endif
