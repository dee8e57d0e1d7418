/* The modules' `begin_run` and `end_run`. No attempt may be in flight during either call. */
#ifndef WEFT_CORE_RUNS_H
#define WEFT_CORE_RUNS_H

#include "batch/batch.h"
#include "store/store.h"

/* Ends the present run, if there is one. */
weft_status run_end(store *products);

/* Also ends the one before. */
weft_status run_begin(store *products, batch *first);

#endif
