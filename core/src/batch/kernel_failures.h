/* The events that a step's kernels fail, on their way to the batch. The step makes this when its
 * module first asks, and the attempt owns its memory, so it has no lock. */
#ifndef WEFT_CORE_KERNEL_FAILURES_H
#define WEFT_CORE_KERNEL_FAILURES_H

#include "batch/attempt.h"

typedef struct kernel_failures {
  uint32_t *by_event; /* in the module's memory: the number of a reason, or UINT32_MAX */
  uint32_t *on_host;  /* the same array, or a copy */
  const struct reason *last_reason;
  bool fetching; /* `on_host` is new when the stream has finished */
} kernel_failures;

/* Copies `text`, and gives it the next number. */
weft_status kernel_failures_add_reason(attempt *within, step *part, const char *text,
                                       uint32_t *number);

/* After a hook: queues the copy, if the step has a reason. */
weft_status kernel_failures_fetch(attempt *within, step *part);

static inline bool kernel_failures_are_due(const step *part) {
  return part->failures && part->failures->fetching;
}

/* When the stream has finished: fails those events in the batch. */
void kernel_failures_collect(attempt *within, step *part);

#endif
