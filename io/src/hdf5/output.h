/* The output `hdf5`. The job owns it. output.c has its hooks and decides when to commit; the other
 * files are named below, in the order in which a job passes through them. */
#ifndef WEFT_IO_OUTPUT_H
#define WEFT_IO_OUTPUT_H

#include "copy.h"

#include <pthread.h>

enum { EVENTS_PASSED, EVENTS_FAILED }; /* the choices of `events` */

typedef struct hdf5_output {
  const char *file;
  int events;
  int compression;
  uint64_t commit_events;
  double commit_seconds;
  uint32_t chunk_rows;
  weft_products products;

  /* Set by `create` and `begin_job`. */
  arena memory;
  layout plan;
  weft_port **ports;       /* of the plan's tables */
  weft_port **block_ports; /* of its tables of blocks */
  uint32_t accumulator_count;
  bool keeps_events; /* it has a `products` key */
  output_lock lock;
  weft_record record;
  new_file part;
  bool resumed; /* the new .part goes on from an earlier run */
  enum {
    DROP_CHECKPOINT,
    KEEP_CHECKPOINT,
    REPLACE_CHECKPOINT
  } old_checkpoint;         /* what output_take_over() does with it */
  uint64_t restored_events; /* that the accumulators had counted, if they were restored */

  pthread_mutex_t mutex; /* keeps `tick` apart from the other hooks, and guards what follows */
  appender *appender;    /* null if an earlier run has finished the file */
  bool taken_over;
  const weft_table **tables; /* the plan's, in the current batch */
  const weft_table **sums;   /* what it adds to each table of blocks */
  bool block_has_ended;      /* since the last commit */
  weft_commit appended, committed;
  double commit_time;
  uint32_t warning_count; /* of the job's warnings, those that the file has */
  bool wants_checkpoint;
  double start_time, request_time; /* of the job, and of the last request for a checkpoint */

  /* While one is being written, the time is infinite and the results are the appender's. */
  _Atomic double next_checkpoint_time;
  weft_results checkpoint;
} hdf5_output;

/* start.c: gives `file` the shard's number, and checks it against the job's other files. */
weft_status output_choose_name(hdf5_output *self, weft_context *ctx);

/* failed_events.c, for `events: failed`. The first refuses what such an output cannot store. The
 * second refuses filters, and notes the choice in the record. */
weft_status output_check_failed_products(const hdf5_output *self);
weft_status output_record_failed_events(hdf5_output *self);

/* start.c: takes the lock, and opens the appender on NAME.part.new. No other file changes, since
 * the job may yet be refused. */
weft_status output_start(hdf5_output *self, weft_context *ctx);

/* resume.c: the same from the file `earlier`. Unless that is `*complete`, it leaves the appender
 * null if the output must start again. */
weft_status output_resume(hdf5_output *self, weft_context *ctx, const char *earlier,
                          bool *complete);

/* start.c: once the job runs, makes the new file NAME.part. Later calls do nothing. */
weft_status output_take_over(hdf5_output *self);

/* start.c: queues the job's warnings that the file still lacks. */
void output_queue_warnings(hdf5_output *self, const weft_context *ctx);

/* batch.c: appends the batch's events, and counts them in `appended`. */
void output_append(hdf5_output *self, weft_context *ctx);

/* checkpoint.c */

/* Queues the saving of the accumulators, in a batch that is a checkpoint and has been committed. */
weft_status output_save_checkpoint(hdf5_output *self, weft_context *ctx);

/* When a job stops in good order: gives the accumulators for /job, if they count just the file's
 * events. If they count fewer, it saves them as a checkpoint instead. */
weft_status output_stop_accumulating(hdf5_output *self, weft_context *ctx, weft_results *results);

/* Hands the accumulators in `old`, or in its checkpoint, back to the job: all of them or none. */
weft_status output_restore(hdf5_output *self, weft_context *ctx, weft_store *old);

/* finish.c: closes the committed file, adds /job, and names it NAME if the job has finished. */
weft_status output_finish(hdf5_output *self, weft_context *ctx, appender *out);

#endif
