#include "completeness.h"

#include "match.h"
#include "source/unread_rows.h"

#include <inttypes.h>

static weft_status count_skipped(hid_t file, const char *path, input_survey *survey) {
  if (!h5_exists(file, "/failed/event")) return WEFT_OK;
  h5_scope scope;
  h5_enter(&scope);
  survey->skipped +=
      h5_length(&scope, h5_own(&scope, H5Dopen2(file, "/failed/event", H5P_DEFAULT)));
  if (survey->skipped > 0 && !survey->skipped_in) survey->skipped_in = path;
  return h5_leave(&scope);
}

static weft_status read_summary(weft_context *ctx, hid_t file, arena *memory, input_survey *survey,
                                input_summary *summary) {
  if (H5Aexists(file, "weft_format") <= 0) return WEFT_OK;
  WEFT_TRY(read_own_header(file, &(int32_t){0}, &summary->events));
  if (!h5_exists(file, "/provenance")) return count_skipped(file, summary->path, survey);
  weft_record record;
  WEFT_TRY(record_read_brief(file, memory, &record));
  if (!record_keeps_failed_events(&record)) WEFT_TRY(count_skipped(file, summary->path, survey));
  summary->finished = record.finished;
  summary->shard = (uint32_t)record.shard;
  summary->shards = (uint32_t)record.shards;
  /* A later merge has recorded its own warning. */
  summary->may_be_cut = record.shards > 1 ? record.max_events != UINT64_MAX
                                          : record_is_first_release(&record) && *record.history;
  summary->job = record_hash(record.shards, record.output, strlen(record.output) + 1);
  summary->job = settings_hash(summary->job, record.settings, SAME_JOB);
  for (uint32_t i = 0; i < record.inputs.count; i++)
    summary->job = input_hash(summary->job, &record.inputs.items[i]);
  if (summary->events > 0) WEFT_TRY(overlap_add(&survey->overlap, &record, summary->path));

  if (!record.finished)
    weft_record_warning(ctx, "%s is unfinished, so it may lack events", summary->path);
  warning_list *passed_on = &survey->passed_on;
  for (uint32_t w = 0; w < record.warnings.count; w++) {
    uint32_t before = passed_on->count;
    WEFT_TRY(warning_add(passed_on, "%s", record.warnings.items[w]));
    if (passed_on->count > before)
      weft_record_warning(ctx, "from %s: %s", summary->path, record.warnings.items[w]);
  }
  return WEFT_OK;
}

static weft_status refuse_unclosed(hid_t file) {
  if (H5Aexists(file, "weft_format") <= 0) return weft_fail(WEFT_ERROR_DATA, UNCLOSED_BY_OTHER);
  return weft_fail(WEFT_ERROR_DATA,
                   "its job is running or was killed; `weft recover` makes an ordinary file of it");
}

weft_status summarize_input(weft_context *ctx, input_file *input, input_survey *survey,
                            input_summary *summary) {
  *summary = (input_summary){UINT64_MAX, .finished = true, .shards = 1, .path = input->path};
  arena memory = {0};
  h5_scope scope;
  h5_enter(&scope);
  bool unclosed = false;
  hid_t file = h5_open_to_read(&scope, input->path, &unclosed);
  if (scope.status == WEFT_OK && unclosed) h5_try(&scope, refuse_unclosed(file));
  if (scope.status == WEFT_OK &&
      h5_try(&scope, input_file_check(input, h5_descriptor(&scope, file))))
    h5_try(&scope, read_summary(ctx, file, &memory, survey, summary));
  h5_close(&file);
  arena_clear(&memory);
  return weft_explain(h5_leave(&scope), "%s", input->path);
}

static int by_job_and_shard(const void *a, const void *b) {
  const input_summary *x = a, *y = b;
  if (x->job != y->job) return x->job < y->job ? -1 : 1;
  return (x->shard > y->shard) - (x->shard < y->shard);
}

static void warn_of_missing_shards(weft_context *ctx, input_summary *summaries, uint32_t count) {
  qsort(summaries, count, sizeof *summaries, by_job_and_shard);
  for (uint32_t first = 0, end; first < count; first = end) {
    uint32_t present = 0, lowest_missing = 0, shards = summaries[first].shards;
    for (end = first; end < count && summaries[end].job == summaries[first].job; end++) {
      present += end == first || summaries[end].shard != summaries[end - 1].shard;
      lowest_missing += summaries[end].shard == lowest_missing;
    }
    if (present < shards)
      weft_record_warning(ctx,
                          "the input lacks %u of the %u shards of the job that wrote %s; the first "
                          "that is missing is shard %u",
                          shards - present, shards, summaries[first].path, lowest_missing);
  }
}

void warn_of_inputs(weft_context *ctx, input_survey *survey, input_summary *summaries,
                    uint32_t count) {
  warn_of_missing_shards(ctx, summaries, count);
  if (survey->skipped > 0)
    weft_record_warning(ctx,
                        "events that were skipped when the input was made: %" PRIu64
                        "; /failed in %s lists the first",
                        survey->skipped, survey->skipped_in);
  const char *paths[2];
  if (overlap_find(&survey->overlap, paths))
    weft_record_warning(
        ctx, "%s and %s cover the same part of their jobs' input, so events may count twice",
        paths[0], paths[1]);
}

static weft_status warn_if_cut(weft_context *ctx, const input_summary *summary, weft_store *store) {
  weft_input_ranges ranges;
  WEFT_TRY(weft_store_ranges(store, &ranges));
  if (ranges.count != 1) return WEFT_OK;
  if (ranges.items->coverage == WEFT_COVERS_UNKNOWN)
    weft_record_warning(ctx, "%s " MAY_HAVE_HOLES, store->path);
  else if (ranges.items->coverage == WEFT_COVERS_START && summary->shards > 1)
    weft_record_warning(ctx, "%s is a shard that ended at max_events, so it may lack events",
                        store->path);
  return WEFT_OK;
}

weft_status warn_of_contents(weft_context *ctx, const input_summary *summary,
                             const event_file *file) {
  if (!summary->finished) return WEFT_OK;
  warn_of_unread_rows(ctx, file);
  if (!summary->may_be_cut) return WEFT_OK;
  weft_store *store;
  WEFT_TRY(weft_store_open(summary->path, &store));
  weft_status status = warn_if_cut(ctx, summary, store);
  weft_store_close(store);
  return status;
}
