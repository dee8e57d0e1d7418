/* The first failure of a flow, shared with the tokens that it wrote. Every call is thread-safe. */
#ifndef WEFT_FAILURE_H
#define WEFT_FAILURE_H

#include <weft/status.h>

typedef struct failure failure;

weft_status failure_create(failure **created);

/* Stores `status` and the thread's message, if it is the first failure. Returns `status`. */
weft_status failure_keep(failure *self, weft_status status);

/* These accept null. Each owner drops its share. */
failure *failure_share(failure *self);
void failure_drop(failure *self);
weft_status failure_raise(const failure *self);

#endif
