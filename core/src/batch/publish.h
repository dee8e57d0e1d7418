/* What happens to a module's products between its last hook and their readers. */
#ifndef WEFT_CORE_PUBLISH_H
#define WEFT_CORE_PUBLISH_H

#include "batch/attempt.h"

/* Gives the attempt its part of what the source put in `read` and `load`. */
weft_status publish_source_tables(attempt *self, const node *source);

/* Checks that the module put everything, and drops what it wrote for events that did not pass. */
weft_status publish_outputs(attempt *self, step *producer);

#endif
