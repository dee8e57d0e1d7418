#ifndef WEFT_ALGORITHMS_JAGGED_H
#define WEFT_ALGORITHMS_JAGGED_H

#include <weft/per_event.h>

/* Checks an argument of `call`, and makes one event of a table with no events. */
weft_status jagged_open(weft_context *ctx, const char *call, weft_jagged *self);

#endif
