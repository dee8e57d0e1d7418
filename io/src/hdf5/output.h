/* The output `hdf5`. output.c has its hooks, batch.c stores a batch and start.c opens its file. */
#ifndef WEFT_IO_OUTPUT_H
#define WEFT_IO_OUTPUT_H

#include "appender.h"
#include "output_lock.h"

#include <pthread.h>

typedef struct hdf5_output {
  const char *file;
  int compression;
  uint64_t commit_events;
  double commit_seconds;
  uint32_t chunk_rows;
  weft_products products;

  arena memory;
  storage options;
  layout plan;
  weft_port **ports;         /* of the plan's tables */
  const weft_table **tables; /* the same, in the current batch */
  output_lock lock;
  bool fresh; /* the file holds nothing of an earlier run */

  pthread_mutex_t mutex; /* keeps `tick` apart from the other hooks */
  appender *appender;    /* null if an earlier run has finished the file */
  weft_commit appended, committed;
  double commit_time;
} hdf5_output;

/* Takes the file's name, and opens the appender on a new NAME.part, which may go on from an old
 * one. */
weft_status output_start(hdf5_output *self, weft_context *ctx);

/* Appends the batch's events, and counts them in `appended`. */
void output_append(hdf5_output *self, weft_context *ctx);

#endif
