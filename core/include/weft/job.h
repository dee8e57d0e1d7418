/* A job is a checked configuration, which runs once. Several may run at once, each called from its
 * own thread: they share only the lock of <weft/hdf5_lock.h>. The library never exits, prints or
 * installs a signal handler.
 *
 * Hooks: none; a program calls it.
 * Threads: any, but one at a time for each job.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_JOB_H
#define WEFT_JOB_H

#include <weft/config.h>
#include <weft/registry.h>

/* One run of a configuration. */
typedef struct weft_job weft_job;

/* How to run a job, apart from what it computes. Zeros are the defaults. */
typedef struct weft_job_options {
  weft_logger logger;     /* gets the messages, from any thread; with none they are dropped */
  bool force;             /* replace outputs that exist, which are otherwise refused */
  bool resume;            /* go on after the outputs' last commit; not with `force` */
  uint32_t shard, shards; /* do part `shard`, from 0, of `shards` parts of the input */
  uint32_t local_rank;    /* picks a shard's GPU, modulo their number */
  const char *validate;   /* a backend on which to run each device module again, and compare */
  double tolerance;       /* of that comparison for floating-point columns, relative */
  bool diagnose;          /* one event at a time, waiting after each module; writes no output */
} weft_job_options;

/* Checks the configuration, loads its plugins, opens the backend and creates the modules. It writes
 * no file. A mistake in the configuration is WEFT_ERROR_CONFIG, and the message has a line for
 * each. `options` may be null.
 * Pointers: the caller owns `*job`, which is null after a failure. `registry` is borrowed until the
 *   job is destroyed, and is not changed. `config` and `options` are copied, but the logger's
 *   `data` is borrowed. */
WEFT_API weft_status weft_job_create(const weft_registry *registry, const weft_config *config,
                                     const weft_job_options *options, weft_job **job);

/* Runs the job, and returns when it has ended and closed its outputs. A second call is
 * WEFT_ERROR_MISUSE. After WEFT_ERROR_TIMEOUT a module or kernel is still running, and only the end
 * of the process stops it and frees the job's memory. */
WEFT_API weft_status weft_job_run(weft_job *job);

/* Asks the job to stop, before or during its run. It finishes the batches in flight, and
 * weft_job_run() returns WEFT_ERROR_STOPPED, or WEFT_OK if the input had ended anyway. A hook that
 * is running, such as a `read` that waits, is not interrupted.
 * Hooks: any, or outside a job.
 * Threads: any, and a signal handler too. */
WEFT_API void weft_job_stop(weft_job *job);

/* Destroys the modules and frees the job, which must not be running. After WEFT_ERROR_TIMEOUT it
 * does nothing. Accepts null.
 * Pointers: frees `job`, and with it the report. */
WEFT_API void weft_job_destroy(weft_job *job);

/* A number in the job's report, which calls it `group.label.name`. Each output has
 * `outputs.LABEL.written`, `rejected` and `failed`. The built-in services add these:
 *
 * - `timing`: `modules.LABEL.calls` counts a module's hooks on batches. `host_seconds` is the time
 *   in those and in queueing copies of its products. It includes a source's `read_seconds`, the
 *   `spawned_seconds` of weft_spawn(), and kernels on `cpu`. `device_seconds` runs from the start
 *   to the end of its work on its stream, with waits for a busy device. `upload_seconds` and
 *   `download_seconds` are the same for copies of its products, and `select_seconds` for copying
 *   them without rejected events. The last four are scaled up from `timing.device.events_timed`
 *   events. Times are summed over threads and slots, so they can exceed the job's.
 * - `memory_monitor`: `memory.cuda0` and `memory.pinned` have `live_bytes`, `cached_bytes`,
 *   `peak_bytes`, `allocations` and `misses`, as in weft_memory_usage. `memory_cuda0.LABEL` and
 *   `memory_pinned.LABEL` have a module's `live_bytes` and `peak_bytes`. Copies of a product count
 *   for the module that made it, and the cache for none.
 * - `device_setup`: `device_setup.cuda0` has `total_bytes`, `free_bytes`, `preallocated_bytes`, and
 *   the limits as they were granted, or 0 if none was asked for. */
typedef struct weft_figure {
  const char *group, *label, *name; /* such as "outputs", "out" and "written" */
  double value;                     /* the number */
} weft_figure;

/* What a job has done. Counts are of this run alone, without what a resumed job did before. */
typedef struct weft_report {
  const char *backend;                     /* "cpu", "cuda" or "sim" */
  const char *backend_reason;              /* why `auto` did not choose cuda; else empty */
  uint32_t threads, slots, batch, devices; /* how many it used; `batch` is in events */
  uint32_t working_slots; /* the slots that may run modules at once; the others read ahead */
  uint64_t events_read, events_failed;      /* all events, and those of them that failed */
  uint64_t events_written, events_rejected; /* by the first output */
  double seconds;                           /* from the first read to the last output closed */
  /* The bytes copied each way, and the most that the devices' allocators and the pinned one
   * held. */
  uint64_t bytes_to_device, bytes_to_host, peak_device_bytes, peak_host_bytes;
  const char *in_flight; /* after a device failed, its events, as `options.events` takes them */
  uint32_t figure_count; /* how many `figures` there are */
  /* Further numbers. Those for each module need the service `timing`, which a program must add. */
  const weft_figure *figures;
} weft_report;

/* Gives the job's counts and times. Call it before or after the run, but not during it.
 * Pointers: the job owns the report. */
WEFT_API const weft_report *weft_job_report(const weft_job *job);

#endif
