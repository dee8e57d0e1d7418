/* What a job says about itself. */
#ifndef WEFT_CORE_REPORT_H
#define WEFT_CORE_REPORT_H

#include "job/job.h"

/* Once it is created: its provenance, and the report's settings. */
weft_status job_describe(weft_job *job);

/* After the run: the report's counts. */
weft_status job_account(weft_job *job, double seconds);

#endif
