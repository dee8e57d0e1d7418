/* A job: a checked configuration, run once. Jobs share nothing, and several may run at once. */
#ifndef WEFT_JOB_H
#define WEFT_JOB_H

#include <weft/config.h>
#include <weft/registry.h>

typedef struct weft_job weft_job;

/* How to run a job, apart from what it computes. Zeros are the defaults. */
typedef struct weft_job_options {
  weft_logger logger;
  bool force;             /* replace outputs that exist */
  bool resume;            /* go on after the outputs' last commit */
  uint32_t shard, shards; /* do part `shard`, from 0, of this many */
  uint32_t local_rank;    /* picks a shard's GPU, counting round those there are */
  const char *validate;   /* a backend on which to run each device module again, and compare */
  double tolerance;       /* of that comparison for floating-point columns, relative */
  bool diagnose;          /* one event at a time, waiting after each module; writes no output */
} weft_job_options;

/* Checks everything, loads the plugins and opens the backend, but writes no file. A mistake in the
 * configuration is WEFT_ERROR_CONFIG, with a line per mistake. `registry` is borrowed until the job
 * is destroyed and is not changed; `config` and `options` (which may be null) are copied. */
WEFT_API weft_status weft_job_create(const weft_registry *registry, const weft_config *config,
                                     const weft_job_options *options, weft_job **job);

/* Returns when the job has ended and closed its outputs. After WEFT_ERROR_TIMEOUT a module or
 * kernel is still running, and only ending the process stops it and frees the job's memory. */
WEFT_API weft_status weft_job_run(weft_job *job);

/* Makes the job finish the batches in flight and return WEFT_ERROR_STOPPED, or WEFT_OK if the
 * input had ended anyway. A hook that is running, such as a `read` that waits, is not interrupted.
 * Safe from any thread and from a signal handler, before or during the run. */
WEFT_API void weft_job_stop(weft_job *job);

/* Accepts null. */
WEFT_API void weft_job_destroy(weft_job *job);

/* A figure from the core or a service, such as {"outputs", "out", "written", 100}. */
typedef struct weft_figure {
  const char *group, *label, *name;
  double value;
} weft_figure;

/* Counts are of this run alone, without what a resumed job did before. */
typedef struct weft_report {
  const char *backend;
  const char *backend_reason; /* why `auto` did not choose cuda; else empty */
  uint32_t threads, slots, batch, devices;
  uint32_t working_slots; /* those that may run modules at once; the others only read ahead */
  uint64_t events_read, events_failed;
  uint64_t events_written, events_rejected; /* by the first output */
  double seconds;                           /* from the first read to the last output closed */
  uint64_t bytes_to_device, bytes_to_host, peak_device_bytes, peak_host_bytes;
  const char *in_flight; /* after a device failed: its events, as `options.events`; else empty */
  uint32_t figure_count;
  const weft_figure *figures;
} weft_report;

/* Borrowed from the job. Not while it runs. */
WEFT_API const weft_report *weft_job_report(const weft_job *job);

#endif
