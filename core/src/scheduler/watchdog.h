/* Notices a slot that a module has held up for longer than `options.timeout`. It runs on the job's
 * own thread and only samples the slots' heartbeats, so that batches never read a clock for it. */
#ifndef WEFT_CORE_WATCHDOG_H
#define WEFT_CORE_WATCHDOG_H

#include "batch/mailbox.h"

/* One per slot. All but the mailbox starts zeroed. */
typedef struct watchdog_sample {
  mailbox *mailbox;
  uint64_t beat;
  double time;    /* of the last look */
  double seconds; /* that the beat has stood still */
} watchdog_sample;

/* Returns WEFT_ERROR_TIMEOUT, naming the module and its events. */
weft_status watchdog_check(const environment *env, watchdog_sample *samples);

#endif
