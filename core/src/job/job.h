/* A job owns everything else, and nothing outside this folder sees it. Its caller's thread creates,
 * runs and destroys it, and only weft_job_stop() comes from others, so it has no lock. */
#ifndef WEFT_CORE_JOB_H
#define WEFT_CORE_JOB_H

#include "scheduler/scheduler.h"

struct weft_job {
  job_spec *spec;
  graph graph;
  environment env;
  store store;
  bool ran;
  scheduler_result result;
  weft_report report;
};

#endif
