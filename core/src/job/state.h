/* What a job consists of. */
#ifndef WEFT_CORE_STATE_H
#define WEFT_CORE_STATE_H

#include <pthread.h>
#include <weft/internal/pool.h>

#include "graph/graph.h"
#include "memory/constant.h"
#include "run/intake.h"
#include "run/order.h"

/* An open backend, and the devices of it that the job uses. */
typedef struct site {
  weft_backend *backend;
  uint32_t count;
  weft_device **devices;
} site;

struct weft_job {
  weft_job_options options;
  job_spec *spec;
  graph graph;
  arena memory;

  place place; /* of the job's backend */
  site sites[PLACE_COUNT];
  weft_allocator *pinned;
  bool on_host_only;
  weft_stream *host_stream; /* for hooks outside batches */
  uint32_t threads, slot_count, batch_events;
  uint32_t window; /* the most batches that hold device memory at once */
  uint64_t batch_bytes;

  weft_pool *pool;
  struct slot *slots;
  intake intake;
  bool *ranges_met; /* for each range of `options.events`, whether an event in it was read */
  order order;
  atomic_bool stop_requested;
  bool ran;
  bool hung, outputs_hung; /* a thread or kernel never came back; and it may be in an output */
  bool observed;           /* the services have begun, and have not ended */
  weft_outcome outcome;

  pthread_mutex_t conditions_lock, log_lock;
  log_limit log; /* for skipped events */
  arena warning_memory;
  const char *warnings[101];
  weft_provenance provenance;
  weft_report report;
  weft_figure *figures;
};

static inline memory job_host_memory(const weft_job *job, scope *in, const node *owner) {
  return (memory){in, job->pinned, NULL, owner->index};
}

/* sites.c */
weft_status job_open_backend(weft_job *job);
weft_status job_open_other_backends(weft_job *job);
weft_status job_use_devices(weft_job *job, place where, const uint32_t *indices, uint32_t count);
void job_close_backends(weft_job *job);

/* services.c */
void job_signal(const weft_job *job, const weft_signal *signal);
weft_status job_add_figure(weft_job *job, const char *group, const char *label, const char *name,
                           double value);

/* log.c: passes a message on unless there have been too many. Thread-safe. */
void job_log(weft_job *job, log_limit *limit, weft_log_level level, const char *label,
             const char *text);
void job_record_warning(weft_job *job, const char *label, const char *text);
void job_log_dropped(weft_job *job);

/* lifecycle.c: the hooks outside batches. job_end() follows job_begin() even if that failed. */
weft_status job_begin(weft_job *job);
weft_status job_change_run(weft_job *job, const uint32_t *next);
weft_status job_tick(weft_job *job);
void job_end(weft_job *job, weft_error *error);
void job_end_outputs(weft_job *job, weft_error *error);
void job_end_services(weft_job *job, weft_error *error);

/* chosen.c: `options.events`. */
bool job_chooses(const weft_job *job, weft_event_id id);
void job_note_chosen(weft_job *job, weft_event_id id);
void job_warn_of_absent(const weft_job *job);

/* resume.c: where the input must start, for all that the outputs and analyzers hold already. */
weft_status job_resume_point(weft_job *job, weft_progress *start);

/* report.c */
weft_status job_describe(weft_job *job);
weft_status job_account(weft_job *job, double seconds);

/* loop.c: runs all batches, and leaves the outcome in the job. */
weft_status job_loop(weft_job *job);

#endif
