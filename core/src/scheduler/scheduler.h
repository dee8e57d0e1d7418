/* The scheduler takes all of a job's batches from the source to the consumers. The job owns it, and
 * makes these calls on its own thread, in this order. */
#ifndef WEFT_CORE_SCHEDULER_H
#define WEFT_CORE_SCHEDULER_H

#include "store/store.h"

typedef struct scheduler scheduler;

typedef struct scheduler_result {
  bool hung;             /* a hook or kernel never came back, so nothing can be freed */
  bool hung_in_commit;   /* and that may be inside an analyzer or output */
  const char *in_flight; /* see weft_report; in the environment's memory */
} scheduler_result;

/* Makes the slots. Destroy it after a failure too. */
weft_status scheduler_create(store *products, scheduler **made);

/* After `begin_job`: finds the shard's part of the input, and moves the source to `start` in it. */
weft_status scheduler_seek(scheduler *self, weft_progress start);

/* Starts the workers, and keeps watch until all batches have ended. Sets the environment's outcome.
 */
weft_status scheduler_run(scheduler *self, scheduler_result *result);

/* Joins the workers. Accepts null. */
void scheduler_destroy(scheduler *self);

#endif
