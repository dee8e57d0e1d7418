/* An event's id in printf's terms: RUN:LUMI:EVENT, as `--events` takes it. */
#ifndef WEFT_INTERNAL_EVENT_ID_H
#define WEFT_INTERNAL_EVENT_ID_H

#include <inttypes.h>

#define ID_FORMAT "%" PRIu32 ":%" PRIu32 ":%" PRIu64
#define ID_PARTS(id) (id).run, (id).lumi, (id).event

#endif
