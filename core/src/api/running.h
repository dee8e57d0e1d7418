/* Which module's code each thread is running, for weft_describe_running_hook(). */
#ifndef WEFT_CORE_RUNNING_H
#define WEFT_CORE_RUNNING_H

#include "batch/batch.h"

typedef struct running_code {
  const node *module;
  const batch *batch; /* null outside batches */
  uint32_t begin, end;
} running_code;

/* For the calling thread. `now` is borrowed until the next call. Returns what it replaces. */
const running_code *running_set(const running_code *now);

#endif
