/* Calling the source: finding where to start, and filling a slot's batch. */
#ifndef WEFT_CORE_READING_H
#define WEFT_CORE_READING_H

#include "scheduler/slot.h"

/* After GATE_READER: reads until the batch has events that the job wants, the input ends, or a stop
 * is requested. */
weft_status read_batch(slot *self);

/* Runs the source's `load`, and checks its tables. */
weft_status load_batch(slot *self);

/* Puts the batch back as `read` left it, for a source that can load again. */
void unload_batch(slot *self);

#endif
