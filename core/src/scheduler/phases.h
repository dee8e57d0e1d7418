/* The life of a batch, as the phases of a slot. docs/internals/design.md has a picture of them. */
#ifndef WEFT_CORE_PHASES_H
#define WEFT_CORE_PHASES_H

#include "scheduler/slot.h"

/* The first phase, to which a slot comes back after each batch. */
slot_phase await_reader;

#endif
