/* Taking up a job where its outputs and analyzers left off, each at its own position. */
#ifndef WEFT_CORE_RESUME_H
#define WEFT_CORE_RESUME_H

#include "job/job.h"

/* After `begin_job`: where the input must start, for all that they hold already. */
weft_status job_resume_point(weft_job *job, weft_progress *start);

#endif
