/* Taking one module through one attempt. Failures go to the attempt. */
#ifndef WEFT_CORE_STEP_H
#define WEFT_CORE_STEP_H

#include "scheduler/slot.h"

/* Goes as far as it can without waiting. A consumer stops at STEP_PREPARED. */
void step_advance(slot *owner, step *self);

/* Lets a consumer go on from there, once the attempt has its turn. */
void step_start_consuming(step *self);

#endif
