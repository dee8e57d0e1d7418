/* What `weft run` says when a job has ended. */
#ifndef WEFT_APP_OUTCOME_H
#define WEFT_APP_OUTCOME_H

#include "command.h"

#include <jansson.h>
#include <weft/internal/outline.h>

/* What the `timing` service has measured, in seconds. */
typedef struct module_times {
  double host, reading, spawned, device, copies;
} module_times;

module_times module_times_of(const weft_report *report, const char *label);

/* Where the job spent its time. */
typedef struct bottleneck {
  const char *kind; /* "input", "module", "link", "output" or "none" */
  char text[512];
} bottleneck;

bottleneck bottleneck_of(const weft_job *job);

/* The JSON of --report. `job` is null if it could not be made. */
json_t *report_json(const weft_job *job, const weft_error *error);

/* These print to standard error. */
void summary_print(const weft_job *job);
void advice_print(const arguments *args, const weft_job *job, weft_status status);

#endif
