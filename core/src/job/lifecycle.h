/* The hooks that come before and after the batches, in their order. */
#ifndef WEFT_CORE_LIFECYCLE_H
#define WEFT_CORE_LIFECYCLE_H

#include "job/job.h"

weft_status job_begin(weft_job *job);

/* These follow even if that failed. Each keeps the first failure in `error`. */
void job_end(weft_job *job, weft_error *error);
void job_end_services(weft_job *job, weft_error *error);

/* In place of job_end() when a module hangs, so that the outputs still close their files. */
void job_end_outputs(weft_job *job, weft_error *error);

#endif
