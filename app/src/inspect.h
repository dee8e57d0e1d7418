/* The two views of `weft inspect`. Each prints text, or JSON. */
#ifndef WEFT_APP_INSPECT_H
#define WEFT_APP_INSPECT_H

#include <weft/internal/stored.h>

weft_status inspect_file(weft_store *store, bool json);

/* `which` is an event's number, or RUN:LUMI:EVENT. */
weft_status inspect_event(weft_store *store, const char *which, bool json);

#endif
