/* What an output needs to write a file that can be split into shards and resumed. An output is a
 * module of the kind WEFT_WRITER. Its `consume` gets every batch in input order, with the events
 * that its filters rejected marked in weft_events_of().
 *
 * - `create` names its file after the shard in weft_provenance_of(), and calls weft_will_write().
 * - `begin_job` refuses to replace a file without the option `force`. Under `resume` it checks that
 *   the file has the job's `settings`, cuts it back to its last commit, and calls weft_resume_at().
 * - `consume` writes the events. Now and then it commits: it makes them safe, and then stores a
 *   weft_progress.
 * - `end_job` commits too, unless the outcome is WEFT_BROKEN. If it is WEFT_FINISHED, the position
 *   is WEFT_END_OF_INPUT.
 *
 * Hooks: any.
 * Threads: that of the hook.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.2. */
#ifndef WEFT_OUTPUT_H
#define WEFT_OUTPUT_H

#include <weft/job.h>

/* A file that a WEFT_FILE or WEFT_FILES parameter names. */
typedef struct weft_input_file {
  const char *label, *path; /* the module that reads it, and the file */
  bool of_source;           /* it has events, not conditions or a module's own data */
} weft_input_file;

/* How a job's results are made, for an output to store. */
typedef struct weft_provenance {
  const char *version;       /* Weft's, as weft_version() gives it */
  const char *configuration; /* YAML with defaults filled in and patterns expanded */
  /* Lines of "key: value" for all that decides the job's results, and nothing else: no backend,
   * threads, batch, output path or shard. It is equal for a job and its resumption, and for shards.
   * It names an output's products and filters, but not its other parameters. If one of those
   * changes what the file holds, store and check that too. */
  const char *settings;
  const char *backend, *backend_reason; /* as in weft_report */
  const char *devices;                  /* their names, a line each */
  uint32_t file_count;                  /* how many `files` there are */
  const weft_input_file *files;         /* those that the job reads */
  weft_texts plugins;                   /* the paths of the libraries that were loaded */
  uint64_t max_events;                  /* of this job or shard; UINT64_MAX if there is no limit */
  weft_job_options options;             /* with the shard, `force` and `resume` */
  uint32_t threads, slots;              /* as they were given, or as `auto` chose them */
} weft_provenance;

/* Gives the job's provenance. Before `begin_job`, only `options` is filled in.
 * Pointers: the job owns it. */
WEFT_API const weft_provenance *weft_provenance_of(const weft_context *ctx);

/* Gives the warnings that the job has recorded so far, from index 0, and null after the last. They
 * belong in a file's provenance. See weft_record_warning().
 * Pointers: the job owns the text. */
WEFT_API const char *weft_warning_at(const weft_context *ctx, uint32_t index);

/* How far an output or accumulator has come. */
typedef struct weft_progress {
  /* A position in the input, and how many of this job's or shard's events lie before it. Rejected
   * and failed events count too. */
  uint64_t position, events;
} weft_progress;

/* The position of an output that has finished. */
#define WEFT_END_OF_INPUT UINT64_MAX

/* Limits every batch of the job to this many events; 0 counts as 1. An output commits between
 * batches, so this bounds the events between two commits.
 * Hooks: `create`. */
WEFT_API void weft_limit_batches(weft_context *ctx, uint64_t events);

/* Leaves the output's products in the memory that they were made in. Otherwise Weft copies them to
 * where the output runs.
 * Hooks: an output's `create`. */
WEFT_API void weft_leave_in_place(weft_context *ctx);

/* Gives the position in the input after the batch's last event.
 * Hooks: batch hooks, `each_event`, `read` and `load`. */
WEFT_API uint64_t weft_position_after(weft_context *ctx);

/* Says that the output already holds the events before `progress`. The source starts at the
 * earliest progress of all outputs, and each gets only the events that it lacks. An output that
 * never calls this gets all events again, unless its type is `stateless`.
 * Hooks: an output's `begin_job`. */
WEFT_API void weft_resume_at(weft_context *ctx, weft_progress progress);

/* Accumulators
 *
 * An output that stores accumulators should save them with its commits, so that a resumed job need
 * not read all its input again. It asks for a checkpoint when it is time, saves all of them or none
 * when that comes, and hands them back on resuming.
 *
 * It saves them in `end_job` too. There weft_get_table() gives accumulators unless the outcome is
 * WEFT_BROKEN, and other products with no events only if it is WEFT_FINISHED. Otherwise the table
 * is null, as it is if all outputs had finished before the job was resumed. */

/* Hands back an accumulator among the output's products, as it was saved at `progress`. An analyzer
 * whose accumulators are not handed back starts again from the first event.
 * Hooks: `begin_job`.
 * Pointers: `table`, which is in host memory, is copied. */
WEFT_API weft_status weft_restore(weft_context *ctx, weft_port *port, const weft_table *table,
                                  weft_progress progress);

/* Makes a checkpoint of the next batch that has not yet reached an analyzer or output. That batch
 * waits for all earlier ones to end, so ask seldom. A job with no accumulators has no checkpoints.
 * One is also left out if memory is short, so ask again until it comes. */
WEFT_API void weft_request_checkpoint(weft_context *ctx);

/* Tells whether this batch is a checkpoint. If so, weft_get_table() gives each accumulator's sums
 * up to the end of this batch. They last as long as the batch.
 * Hooks: an output's `consume`; in any other it is false. */
WEFT_API bool weft_is_checkpoint(const weft_context *ctx);

/* For an accumulator that is kept per run or lumi, gives what this batch alone has added to it, in
 * host memory, or null if nothing. All events of the batch are of one such block, so an output can
 * sum the blocks with no checkpoint.
 * Hooks: an output's `consume`.
 * Pointers: the batch owns `*table`. */
WEFT_API weft_status weft_get_batch_sums(weft_context *ctx, weft_port *port,
                                         const weft_table **table);

/* Tells up to where an accumulator has counted. Save that with its sums.
 * Hooks: an output's `end_job`, or its `consume` at a checkpoint. */
WEFT_API weft_progress weft_accumulated_until(const weft_context *ctx, weft_port *port);

#endif
