/* Validation is more modules: for each device module a clone on the other backend, which reads the
 * same inputs, and an analyzer that compares the two. */
#ifndef WEFT_CORE_VALIDATE_H
#define WEFT_CORE_VALIDATE_H

#include "job/job.h"

/* Between graph_place() and graph_plan(). */
weft_status job_add_validation(weft_job *job);

#endif
