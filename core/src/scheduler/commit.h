/* The commit hands an attempt to the consumers, one after the other, each when the batch before has
 * been through it. It cannot be undone, so any failure in it breaks the job. */
#ifndef WEFT_CORE_COMMIT_H
#define WEFT_CORE_COMMIT_H

#include "scheduler/slot.h"

/* Goes as far as it can without waiting. GATE_PASSED means that it has ended, if perhaps in a
 * failure of the attempt. With GATE_BLOCKED, `*waits_for` is a module or null. GATE_YIELD comes
 * only before the first consumer. */
gate_result commit_advance(slot *self, const node **waits_for);

#endif
