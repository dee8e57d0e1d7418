/* The signals that ask a process to end stop the job in good order. Batch systems repeat theirs, so
 * only a second SIGINT ends the process at once. */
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
