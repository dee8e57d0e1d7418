/* The first SIGINT or SIGTERM stops the job in good order. A second ends the process at once. */
#ifndef WEFT_APP_SIGNALS_H
#define WEFT_APP_SIGNALS_H

#include <weft/job.h>

void signals_catch(void);

/* Names the job to stop, and stops it if a signal has come already. After a call with null, no
 * handler uses the job any more. */
void signals_stop_job(weft_job *job);

/* The first signal, or 0. */
int signals_caught(void);

#endif
