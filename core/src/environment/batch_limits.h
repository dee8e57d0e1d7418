/* How large a batch may be. The environment owns the limits, and their lock guards what changes.
 *
 * A source tells the bytes of its events, but not what the modules will make of them. So under
 * `batch: auto` the first batches have few events, and the limit grows for as long as full
 * batches turn out small and quick. */
#ifndef WEFT_CORE_BATCH_LIMITS_H
#define WEFT_CORE_BATCH_LIMITS_H

#include <stdatomic.h>
#include <stdint.h>

#include "environment/lock.h"

typedef struct batch_limits {
  uint64_t bytes;           /* of a batch's input */
  uint64_t footprint;       /* of all that a batch allocates, up to which `auto` grows */
  double seconds;           /* of a batch's work, likewise */
  double brief;             /* a batch that takes less makes the threads queue at the order, */
  uint64_t brief_footprint; /* so it may grow up to this */
  _Atomic uint32_t events;  /* of the next batch; may be read with no lock */
  lock lock;
  uint32_t least, most; /* between which `events` moves */
  uint32_t largest;     /* that it has been */
} batch_limits;

/* What a batch has taken. */
typedef struct batch_cost {
  uint32_t events;
  uint64_t bytes;
  double seconds;
} batch_cost;

/* Ends a batch at a fixed number of events if `events` is not 0. `memory` is what the process may
 * use of the host's. The lock is made apart, since a job can fail before it gets here. */
void batch_limits_choose(batch_limits *self, uint32_t events, bool on_gpu, uint32_t threads,
                         uint64_t memory);

/* While the job is created: no batch will have more events. */
void batch_limits_lower(batch_limits *self, uint64_t events);

/* Stops all growth. Returns the most events that any batch of the job has. */
uint32_t batch_limits_freeze(batch_limits *self);

void batch_limits_adapt(batch_limits *self, batch_cost cost);

#endif
