/* The environment is what all parts of a running job share: its devices, workers, log, figures and
 * the state of each module. The job owns it and hands it down, so nothing else needs the job.
 * Each group of members says who may change it. */
#ifndef WEFT_CORE_ENVIRONMENT_H
#define WEFT_CORE_ENVIRONMENT_H

#include <weft/internal/pool.h>
#include <weft/output.h>

#include "environment/batch_limits.h"
#include "environment/devices.h"
#include "environment/files.h"
#include "environment/log.h"
#include "memory/scope.h"

/* All about a module that changes during the job. */
typedef struct module_state {
  /* Changed only while no batch runs. */
  scope memory; /* what it allocates outside batches */
  bool created, begun;
  weft_progress resumed; /* a consumer holds what lies before this already */

  /* Of a consumer; changed only by the slot that has its turn. */
  weft_progress progress; /* it has seen what lies before this */
  uint64_t written, rejected, failed;

  /* Changed by any thread. */
  atomic_bool saw_events, warned_of_rows;
  log_rate log[WEFT_LOG_ERROR + 1]; /* under the log's lock */
} module_state;

typedef struct environment {
  /* Constant once the job is created. */
  weft_job_options options;
  const job_spec *spec;
  const graph *graph;
  job_devices devices;
  job_files files;
  uint32_t threads, slot_count;
  uint32_t working_slots; /* the most that hold memory for an attempt at once */
  weft_provenance provenance;
  module_state *modules; /* by node id */
  scope_observer observer;

  /* Changed only while no batch runs. */
  arena memory;
  weft_pool *pool;
  bool observed;           /* the services have begun, and have not ended */
  uint64_t first_position; /* of this job's or shard's input */
  uint64_t end_position;   /* UINT64_MAX if it is not known */
  uint64_t start_position; /* after `first_position` if the job was resumed */
  bool in_run;             /* between the modules' `begin_run` and `end_run` */
  uint32_t run, lumi;      /* the second is that of the batch that was read last */
  weft_outcome outcome;
  bool sums_missing; /* the outputs were finished already, and did not hand all sums back */
  uint32_t figure_count;
  weft_figure *figures;

  /* Changed by any thread. */
  job_log log;
  batch_limits limits;
  atomic_bool stop_requested, checkpoint_requested;
  atomic_bool source_spares_device; /* whose memory was short, so its tables stay on the host */
  _Atomic uint64_t events_read, events_failed, position; /* of all attempts that have ended well */
} environment;

/* `self` is zeroed. Destroying needs nothing more than this. */
void environment_init(environment *self, const graph *g);
void environment_destroy(environment *self);

static inline module_state *state_of(const environment *self, const node *module) {
  return &self->modules[module->id];
}

/* An empty scope, whose blocks the services are told of. */
static inline scope environment_scope(const environment *self, uint32_t slot) {
  return (scope){.observer = &self->observer, .slot = slot};
}

static inline scoped_allocator pinned_allocator(const environment *self, scope *into,
                                                const node *owner) {
  return (scoped_allocator){into, self->devices.pinned, NULL, owner->index};
}

static inline scoped_allocator device_allocator(weft_device *device, scope *into,
                                                const node *owner) {
  return (scoped_allocator){into, weft_device_allocator(device), device, owner->index};
}

/* For an attempt that was committed, with the position of its last event. Thread-safe. */
void environment_count_events(environment *self, uint32_t events, uint32_t failed,
                              uint64_t position);

/* Records the calling thread's message as a warning about a module. Thread-safe. */
void environment_warn_of(void *self, const node *module);

/* Tells the services. Thread-safe. */
void environment_signal(const environment *self, const weft_signal *signal);

/* Adds to the job's report. The strings are copied. */
weft_status environment_add_figure(environment *self, const char *group, const char *label,
                                   const char *name, double value);

#endif
