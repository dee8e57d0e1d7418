#include "resumable.h"

#include "match.h"

#include <inttypes.h>

/* Adds to a difference between the two jobs what can be done about it. */
static weft_status advise(weft_status status) {
  if (status != WEFT_ERROR_CONFIG) return status;
  return weft_fail(status, "%s; undo the change to go on, or start again with --force",
                   weft_message());
}

static weft_status time_differs(const weft_stored_input *was, const char *path) {
  return weft_fail(
      WEFT_ERROR_CONFIG,
      "the input %s may differ: its modification time has changed; if its contents have not, "
      "restoring the time with `touch -d @%" PRId64 ".%09" PRId64
      "` saves the work; or start again with --force",
      path, was->modified / 1000000000, imaxabs(was->modified % 1000000000));
}

static weft_status check_ranges(weft_store *old, const weft_record *was, const weft_record *job,
                                bool *complete) {
  *complete = false;
  if (was->shard != job->shard || was->shards != job->shards)
    return weft_fail(WEFT_ERROR_CONFIG, "it is shard %" PRId64 " of %" PRId64, was->shard,
                     was->shards);
  /* The newest commit of an unfinished file may be torn, and holes do not depend on it. */
  bool finished = was->finished && !old->unclosed;
  weft_input_ranges ranges;
  WEFT_TRY(finished ? weft_store_ranges(old, &ranges)
                    : record_ranges(&old->memory, was, &(weft_commit){0}, &ranges));
  if (ranges_job_count(ranges) > 1)
    return weft_fail(WEFT_ERROR_CONFIG,
                     "it joins the files of %u jobs; resume those, and merge again",
                     ranges_job_count(ranges));
  bool hole = ranges_have_hole(ranges);
  bool all = !hole && ranges.items[ranges.count - 1].coverage == WEFT_COVERS_ALL;
  *complete =
      finished && (all || (job->max_events <= was->max_events && was->max_events != UINT64_MAX));
  if (*complete || !hole) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG,
                   "it was merged from shards that may lack their last events; resume the shards "
                   "and merge again, or start again with --force");
}

/* A file that was cut off may have become whole. That moves the positions of all that follows it,
 * and the bounds of shards, so the earlier run must be a whole job that did not get beyond it.
 * `start` is the file's position, if the source is raw_file. */
static weft_status check_grown(weft_store *old, const weft_record *job, uint32_t i, uint64_t start,
                               warning_list *warnings) {
  const weft_stored_input *was = &old->record->inputs.items[i], *is = &job->inputs.items[i];
  bool same;
  WEFT_TRY(input_begins_with(is->path, was, &same));
  if (!same) return advise(match_input(was, is));
  if (job->shards > 1)
    return weft_fail(WEFT_ERROR_CONFIG,
                     "the input %s has grown, which moves the bounds of all shards; start them "
                     "again with --force",
                     is->path);
  weft_commit last;
  uint64_t commits;
  WEFT_TRY(weft_store_last_commit(old, &last, &commits));
  bool positions_known = record_reads_raw_files(job);
  bool is_last = i + 1 == job->inputs.count || !input_is_of_source(is + 1);
  if (positions_known ? last.position > start + was->bytes : !is_last)
    return weft_fail(WEFT_ERROR_CONFIG,
                     "the input %s has grown from %" PRIu64 " bytes to %" PRIu64
                     ", and the job may have read beyond it; start again with --force",
                     is->path, was->bytes, is->bytes);
  if (positions_known && !was->sampled) return WEFT_OK;
  return warning_add(warnings, "the input %s grew before the job was resumed, and %s", is->path,
                     was->sampled ? "only samples show that its start is unchanged"
                                  : "the source is trusted to find the same events in its start");
}

static weft_status check_inputs(weft_store *old, const weft_record *job, warning_list *warnings) {
  const weft_record *record = old->record;
  WEFT_TRY(advise(match_input_count(record->inputs, job->inputs)));
  uint64_t start = 0;
  for (uint32_t i = 0; i < job->inputs.count; i++) {
    const weft_stored_input *was = &record->inputs.items[i], *is = &job->inputs.items[i];
    if (input_is_of_source(is) && is->bytes > was->bytes && !record->finished) {
      WEFT_TRY(check_grown(old, job, i, start, warnings));
    } else if (is->bytes == was->bytes && is->sampled && !was->sampled) {
      /* Only the old checksum is of the whole file, as when the inputs have passed 256 MB. */
      bool same;
      WEFT_TRY(input_begins_with(is->path, was, &same));
      if (!same)
        return advise(weft_fail(WEFT_ERROR_CONFIG, "the input %s differs: its checksum has changed",
                                is->path));
    } else {
      WEFT_TRY(advise(match_input(was, is)));
      if (input_may_differ(was, is)) return time_differs(was, is->path);
    }
    if (input_is_of_source(is)) start += was->bytes + 1;
  }
  return WEFT_OK;
}

weft_status check_resumable(weft_context *ctx, weft_store *old, const weft_record *job,
                            bool *complete) {
  const weft_record *was;
  warning_list changes = {&old->memory};
  WEFT_TRY(weft_store_record(old, &was));
  WEFT_TRY(check_ranges(old, was, job, complete));
  WEFT_TRY(advise(match_processing(was, job, SAME_JOB, &changes)));
  WEFT_TRY(check_inputs(old, job, &changes));
  for (uint32_t i = 0; i < was->warnings.count; i++)
    weft_record_warning(ctx, "%s", was->warnings.items[i]);
  /* A complete file is left as it is, so the change does not reach it. */
  for (uint32_t i = 0; i < changes.count; i++)
    if (*complete)
      weft_log(ctx, WEFT_LOG_WARNING, "%s is left as it is; going on would have meant that %s",
               old->path, changes.items[i]);
    else
      weft_record_warning(ctx, "%s", changes.items[i]);
  return WEFT_OK;
}
