/* Notices a slot that a module has held up for longer than `options.timeout`. It only samples the
 * slots' pulses, so that running batches never read a clock for it. */
#ifndef WEFT_CORE_WATCHDOG_H
#define WEFT_CORE_WATCHDOG_H

#include "run/slot.h"

/* One per slot. Starts zeroed. */
typedef struct sighting {
  uint64_t beat;
  double time;    /* of the last look */
  double seconds; /* that the beat has stood still */
} sighting;

/* Returns WEFT_ERROR_TIMEOUT, naming the module and its events. Needs the order's lock. */
weft_status watchdog_check(const weft_job *job, sighting *sightings);

#endif
