/* A merge in progress, which belongs to one call of weft_merge() and one thread. It has three
 * steps: merge_check.c decides whether the files belong together, merge_results.c adds up their
 * /job tables, and merge.c writes the new file. */
#ifndef WEFT_IO_MERGE_H
#define WEFT_IO_MERGE_H

#include "copy.h"
#include "input_file.h"
#include "output_lock.h"
#include "record.h"
#include "store.h"

typedef struct merger {
  arena memory;
  output_lock lock;
  uint32_t count;
  input_file *files;   /* in the order of their events */
  bool whole_jobs;     /* rather than the shards of one */
  uint64_t max_events; /* the highest of theirs */
  warning_list warnings;
  weft_store *first;    /* of `files`; the new file has its layout and configuration */
  weft_record record;   /* of the new file */
  weft_results results; /* those of `first`, to which the others' are added */
  new_file out;
} merger;

/* Fills in `files`, `whole_jobs` and `max_events`, or says why these files cannot be merged. */
weft_status merge_check(merger *self, weft_texts given);

/* Adds the accumulators of a file other than the first. */
weft_status merge_add_results(merger *self, const char *path, weft_results theirs);

weft_status merge_derive_summaries(merger *self, const weft_summarizer *summarizer);

#endif
