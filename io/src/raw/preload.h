/* One pass over the input, held in pinned memory and walked as a cursor would. */
#ifndef WEFT_RAW_PRELOAD_H
#define WEFT_RAW_PRELOAD_H

#include "load.h"

#include <weft/source.h>

typedef struct raw_preload {
  const raw_input *input;
  uint8_t *block; /* the job's */
  raw_events events;
  raw_rows rows;
  uint64_t numbered; /* events without ids */

  /* What ended the pass early, to be raised after the events before it. */
  weft_error damage;
  uint64_t damage_position;

  uint64_t pass, wanted;
  size_t next;
} raw_preload;

/* `preload` starts zeroed, and needs raw_preload_destroy() even if this fails. */
weft_status raw_preload_create(weft_context *ctx, const raw_input *input, raw_preload *preload);
void raw_preload_destroy(raw_preload *preload);

/* The next event, or null at the end, and its id and position. After a failure only the position
 * is set: that of the damage, but not before the one sought. */
weft_status raw_preload_peek(raw_preload *preload, const raw_event **event,
                             weft_source_event *summary);
void raw_preload_seek(raw_preload *preload, uint64_t position);

static inline void raw_preload_advance(raw_preload *preload) {
  preload->next++;
}

#endif
