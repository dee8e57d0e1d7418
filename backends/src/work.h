/* One item of a stream's queue, in the form that all backends take. */
#ifndef WEFT_WORK_H
#define WEFT_WORK_H

#include <weft/kernel.h>

typedef enum work_kind {
  WORK_KERNEL,
  WORK_TO_DEVICE,
  WORK_TO_HOST,
  WORK_ON_DEVICE,
  WORK_FILL,
  WORK_HOST_CALL,
  WORK_RECORD,
  WORK_WAIT
} work_kind;

typedef struct work {
  work_kind kind;
  uint32_t groups;
  const weft_kernel_ *kernel;
  void *to;         /* or the data of a host call */
  const void *from; /* or a kernel's arguments */
  size_t bytes;
  uint8_t byte;
  void (*call)(void *data);
  weft_event *event;
} work;

/* Does the work on this thread; records and waits are no work here. A kernel runs as `form`, and
 * `seed` draws the order of its loops if that form shuffles them. Fails only if it traps, or
 * if that form finds a rule of the loops broken. */
weft_status work_run_on_host(const work *item, weft_host_form_ *form, uint64_t seed);

/* SplitMix64. */
uint64_t random_next(uint64_t *state);

#endif
