/* The backends that a job has opened, and the devices of each that it uses. The environment owns
 * them. They are chosen while the job is created, and constant afterwards. */
#ifndef WEFT_CORE_DEVICES_H
#define WEFT_CORE_DEVICES_H

#include <stdatomic.h>
#include <weft/job.h>
#include <weft/memory.h>

#include "graph/graph.h"

typedef struct device_set {
  weft_backend *backend; /* null if no module runs in this space */
  uint32_t count;
  weft_device **devices;
  bool claimed; /* until then a shard lists all that it may take, and has touched none */
} device_set;

typedef struct job_devices {
  const spec_options *settings;
  const weft_job_options *options;
  arena memory;
  memory_space space;      /* of the job's backend */
  const char *auto_reason; /* why `auto` did not choose cuda; else empty */
  device_set sets[SPACE_COUNT];
  weft_allocator *pinned;
  bool host_only;           /* no backend but cpu is used */
  weft_stream *host_stream; /* for hooks outside batches */
  atomic_bool has_kept;     /* a module has called weft_keep(); set by any thread */
} job_devices;

/* Opens the job's backend. `self` starts zeroed, and borrows the other two. */
weft_status devices_open(job_devices *self, const spec_options *settings,
                         const weft_job_options *options);

/* Picks among the devices of the job's backend. A shard then uses one of those. */
weft_status devices_choose(job_devices *self, const uint32_t *indices, uint32_t count);

/* Takes what was chosen. If a shard finds no GPU free, `auto` only now becomes cpu. */
weft_status devices_claim(job_devices *self);

/* Opens the backends that single modules ask for, and sets the memory budgets. */
weft_status devices_open_for(job_devices *self, const graph *g);

/* Also after a failure. */
void devices_close(job_devices *self);

/* Slots are dealt out among the devices of each space. */
static inline weft_device *device_of_slot(const job_devices *self, memory_space space,
                                          uint32_t slot) {
  return self->sets[space].devices[slot % self->sets[space].count];
}

#endif
