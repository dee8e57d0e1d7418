/* Running a module that knows nothing of batches. */
#ifndef WEFT_CORE_EACH_EVENT_H
#define WEFT_CORE_EACH_EVENT_H

#include <weft/context.h>

/* The hook that stands in for a module's `each_event`. Each event gets tables of its own, which are
 * then joined. */
weft_status call_for_each_event(weft_context *ctx);

#endif
