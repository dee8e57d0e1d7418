/* What an output needs to write a file that can be split into shards and resumed.
 *
 * The output stores a weft_progress with each commit. When `options.resume` is set, its `begin_job`
 * reads the last one back and calls weft_resume_at(). docs/outputs.md has a whole example. */
#ifndef WEFT_OUTPUT_H
#define WEFT_OUTPUT_H

#include <weft/job.h>

/* A file that a WEFT_FILE or WEFT_FILES parameter names. */
typedef struct weft_input_file {
  const char *label, *path;
  bool of_source; /* event data; otherwise conditions or a module's own file */
} weft_input_file;

typedef struct weft_provenance {
  const char *version;
  const char *configuration; /* YAML with defaults filled in and patterns expanded */
  /* Lines of "key: value" for all that decides the job's results, and nothing else: no backend,
   * threads, batch, output path or shard. Equal for a job and its resumption, and for shards. */
  const char *settings;
  const char *backend, *backend_reason;
  const char *devices; /* their names, a line each */
  uint32_t file_count;
  const weft_input_file *files;
  weft_texts plugins;       /* the paths of the libraries that were loaded */
  uint64_t max_events;      /* of this job or shard; UINT64_MAX if there is no limit */
  weft_job_options options; /* with the shard, `force` and `resume` */
  uint32_t threads, slots;  /* as they were given, or as `auto` chose them */
} weft_provenance;

/* Borrowed from the job. Until `begin_job`, only `options` is filled in. */
WEFT_API const weft_provenance *weft_provenance_of(const weft_context *ctx);

/* What weft_record_warning() has kept so far, and null after the last. Borrowed from the job. */
WEFT_API const char *weft_warning_at(const weft_context *ctx, uint32_t index);

/* A position in the input, and how many of this job's or shard's events lie before it. */
typedef struct weft_progress {
  uint64_t position, events;
} weft_progress;

#define WEFT_END_OF_INPUT UINT64_MAX

/* In `create`: no batch of the job will have more events than this, which is at least 1. */
WEFT_API void weft_limit_batches(weft_context *ctx, uint64_t events);

/* In `create`: the output's products stay in the memory that they were made in. */
WEFT_API void weft_leave_in_place(weft_context *ctx);

/* In a batch: the input position after its last event. */
WEFT_API uint64_t weft_position_after(const weft_context *ctx);

/* In `begin_job`: the output already holds the events before `progress`, and will not see them. */
WEFT_API void weft_resume_at(weft_context *ctx, weft_progress progress);

/* In `begin_job`: hands back an accumulator among the output's products, as it was saved at
 * `progress`. The table is copied. An analyzer whose accumulators are not handed back starts
 * again from the first event. */
WEFT_API weft_status weft_restore(weft_context *ctx, weft_port *port, const weft_table *table,
                                  weft_progress progress);

/* In any hook: makes a checkpoint of the next batch that has not yet reached an analyzer or output.
 * That batch waits for all earlier ones to end. A job with no accumulators has no checkpoints, and
 * one is left out if memory is short, so ask again until it comes. */
WEFT_API void weft_request_checkpoint(weft_context *ctx);

/* In `consume`: if so, weft_get_table() gives each accumulator's sums up to the end of this batch.
 * They last as long as the batch. */
WEFT_API bool weft_is_checkpoint(const weft_context *ctx);

/* In `consume`, for an accumulator that is kept per run or lumi: what this batch alone has added to
 * it, in host memory, or null if nothing. It lasts as long as the batch, whose events are all of
 * one such block. */
WEFT_API weft_status weft_get_batch_sums(weft_context *ctx, weft_port *port,
                                         const weft_table **table);

/* In `end_job`, weft_get_table() gives the products that have no events: accumulators unless the
 * outcome is WEFT_BROKEN, and the others only if it is WEFT_FINISHED. Otherwise the table is
 * null, as it is if all outputs had finished before the job was resumed. This says up to where an
 * accumulator has counted, there or at a checkpoint. */
WEFT_API weft_progress weft_accumulated_until(const weft_context *ctx, weft_port *port);

#endif
