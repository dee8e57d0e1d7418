/* What the source `hdf5` says about inputs that may lack events, or repeat them. It is all in
 * recorded warnings, since a job may mean to read such files. */
#ifndef WEFT_IO_COMPLETENESS_H
#define WEFT_IO_COMPLETENESS_H

#include "input_file.h"
#include "overlap.h"
#include "store.h"

/* What is known of one input without opening its tables. */
typedef struct input_summary {
  uint64_t events; /* that are committed; UINT64_MAX if it does not say */
  bool finished;
  bool may_be_cut; /* it may come from shards that ended at max_events */
  uint32_t shard, shards;
  uint64_t job; /* a hash that the shards of one job and output share */
  const char *path;
} input_summary;

/* What is gathered over all inputs. Starts zeroed, but for the list's arena. */
typedef struct input_survey {
  warning_list passed_on;
  overlap_finder overlap;
  uint64_t skipped;       /* events, by the jobs that wrote them */
  const char *skipped_in; /* the first that has any */
} input_survey;

/* Reads it, warns if the file is unfinished, and passes on the file's own warnings, each once.
 * Refuses a file whose writer has not closed it. */
weft_status summarize_input(weft_context *ctx, input_file *input, input_survey *survey,
                            input_summary *summary);

/* Warns of what shows in all of them together, such as missing shards. This sorts the summaries. */
void warn_of_inputs(weft_context *ctx, input_survey *survey, input_summary *summaries,
                    uint32_t count);

/* Warns of what shows once the file is open: a shard that ended at max_events, and rows that belong
 * to no event. */
weft_status warn_of_contents(weft_context *ctx, const input_summary *summary,
                             const event_file *file);

#endif
