/* Making one file of a job's shards, or of whole jobs. */
#include "merge.h"

#include "checksums.h"
#include "copy.h"
#include "results.h"

#include <inttypes.h>
#include <stdio.h>

/* The parts of the new record that grow with each file. All are from malloc. */
typedef struct {
  char *history;
  weft_input_ranges ranges;
  weft_stored_inputs inputs;
} additions;

static weft_status open_part(merger *self, uint32_t i, weft_store **part) {
  const weft_record *record;
  WEFT_TRY(weft_store_open(self->files[i].path, part));
  WEFT_TRY(
      weft_explain(input_file_check(&self->files[i], (*part)->descriptor), "%s", (*part)->path));
  return required_record(*part, &record);
}

static weft_status add_history(additions *added, weft_store *part, const char *kind, uint32_t i) {
  char what[32], *longer;
  snprintf(what, sizeof what, "%s %u", kind, i);
  const char *lines = record_history(&part->memory, part->record, what);
  const char *before = added->history ? added->history : "";
  WEFT_TRY(weft_allocated(lines && asprintf(&longer, "%s%s", before, lines) >= 0));
  free(added->history);
  added->history = longer;
  return WEFT_OK;
}

static weft_status add_ranges(weft_input_ranges *all, weft_store *part, bool is_another_job) {
  weft_input_ranges own;
  WEFT_TRY(weft_store_ranges(part, &own));
  uint32_t jobs_before = is_another_job ? ranges_job_count(*all) : 0;
  weft_input_range *items = reallocarray(all->items, (size_t)all->count + own.count, sizeof *items);
  WEFT_TRY(weft_allocated(items));
  all->items = items;
  for (uint32_t r = 0; r < own.count; r++) {
    items[all->count] = own.items[r];
    items[all->count++].job += jobs_before;
  }
  return WEFT_OK;
}

/* All but the event files are the same in every job, so only the first adds those. */
static weft_status add_inputs(weft_stored_inputs *all, arena *memory, weft_stored_inputs own,
                              bool is_first) {
  weft_stored_input *items =
      reallocarray(all->items, (size_t)all->count + own.count + 1, sizeof *items);
  WEFT_TRY(weft_allocated(items));
  all->items = items;
  for (uint32_t i = 0; i < own.count; i++) {
    weft_stored_input input = own.items[i];
    if (!is_first && !input_is_of_source(&input)) continue;
    input.label = arena_print(memory, "%s", input.label);
    input.path = arena_print(memory, "%s", input.path);
    WEFT_TRY(weft_allocated(input.label && input.path));
    items[all->count++] = input;
  }
  return WEFT_OK;
}

/* The new file gets checksums of its own, which would hide the damage for good. */
static weft_status refuse_damaged(weft_status status) {
  if (status != WEFT_ERROR_DATA) return status;
  return weft_fail(status,
                   "%s; run its job again with --force, or delete its " CHECKSUMS_PATH
                   " if it was edited on purpose",
                   weft_message());
}

static weft_status add_part(merger *self, additions *added, weft_store *part, uint32_t i) {
  const weft_record *record = part->record;
  WEFT_TRY(add_history(added, part, self->whole_jobs ? "file" : "shard", i));
  WEFT_TRY(add_ranges(&added->ranges, part, self->whole_jobs));
  if (i == 0 || self->whole_jobs)
    WEFT_TRY(add_inputs(&added->inputs, &self->memory, record->inputs, i == 0));
  for (uint32_t w = 0; w < record->warnings.count; w++)
    WEFT_TRY(warning_add(&self->warnings, "%s", record->warnings.items[w]));
  weft_results results;
  WEFT_TRY(weft_store_results(part, &results));
  WEFT_TRY(refuse_damaged(
      weft_explain(checksums_verify_results(part->file, results), "%s", part->path)));
  if (i > 0) return merge_add_results(self, part->path, results);
  self->results = results;
  return WEFT_OK;
}

/* Makes the new file's record and accumulators. */
static weft_status add_up(merger *self, additions *added) {
  WEFT_TRY(open_part(self, 0, &self->first));
  WEFT_TRY(add_part(self, added, self->first, 0));
  for (uint32_t i = 1; i < self->count; i++) {
    weft_store *part = NULL;
    weft_status status = open_part(self, i, &part);
    if (status == WEFT_OK) status = add_part(self, added, part, i);
    weft_store_close(part);
    WEFT_TRY(status);
  }
  self->record = *self->first->record;
  self->record.shards = 1;
  self->record.max_events = self->max_events;
  self->record.history = added->history;
  self->record.merged = added->ranges;
  self->record.inputs = added->inputs;
  return WEFT_OK;
}

static weft_status copy_part(merger *self, uint32_t i, appender *out, weft_commit *total) {
  weft_store *part = NULL;
  weft_status status = open_part(self, i, &part);
  if (status == WEFT_OK) status = refuse_damaged(copy_commits(part, out, &self->out.blocks, total));
  if (status == WEFT_OK)
    status = weft_explain(input_file_check(&self->files[i], part->descriptor), "%s", part->path);
  weft_store_close(part);
  return status;
}

static weft_status write_merged(merger *self, weft_commit *total) {
  self->record.warnings = (weft_texts){self->warnings.count, self->warnings.items};
  const output_lock *names = &self->lock;
  self->out =
      (new_file){names, names->name, &self->first->plan, store_storage(self->first), &self->record};
  appender *out;
  WEFT_TRY(new_file_open(&self->out, &out));
  *total = (weft_commit){0};
  weft_error error = {0};
  for (uint32_t i = 0; i < self->count && error.status == WEFT_OK; i++)
    weft_error_keep(&error, copy_part(self, i, out, total));
  weft_error_keep(&error, new_file_close(&self->out, out, true));
  WEFT_TRY(weft_error_raise(&error));
  WEFT_TRY(blocks_sort(names->scratch, &self->out, true));
  WEFT_TRY(weft_explain(
      results_append(names->scratch, self->results, self->out.options.level != NOT_DEFLATED, true),
      "cannot write %s", names->name));
  return output_lock_publish(names, names->scratch);
}

static weft_status take_name(merger *self, const weft_merge_options *options) {
  if (options->files.count == 0) return weft_fail(WEFT_ERROR_CONFIG, "there are no files to merge");
  for (uint32_t i = 0; i < options->files.count; i++)
    WEFT_TRY(output_lock_check_scratch(options->out, options->files.items[i]));
  WEFT_TRY(output_lock_take(&self->lock, &self->memory, options->out));
  WEFT_TRY(output_lock_check_free(&self->lock, options->force));
  for (uint32_t i = 0; i < options->files.count; i++)
    if (same_file(options->files.items[i], options->out))
      return weft_fail(WEFT_ERROR_CONFIG, "%s is also one of the files to merge", options->out);
  return WEFT_OK;
}

weft_status weft_merge(const weft_merge_options *options, weft_merge_report *report) {
  merger self = {.warnings.memory = &self.memory};
  additions added = {0};
  weft_status status = take_name(&self, options);
  if (status == WEFT_OK) status = merge_check(&self, options->files);
  if (status == WEFT_OK) status = add_up(&self, &added);
  if (status == WEFT_OK) status = merge_derive_summaries(&self, &options->summarizer);
  if (status == WEFT_OK) status = write_merged(&self, &report->total);
  for (uint32_t i = 0; status == WEFT_OK && i < self.warnings.count; i++)
    weft_logger_write(&options->logger, WEFT_LOG_WARNING, "merge", "%s", self.warnings.items[i]);
  if (status == WEFT_OK && report->total.failed > 0)
    weft_logger_write(&options->logger, WEFT_LOG_WARNING, "merge",
                      "skipped events: %" PRIu64 "; /failed in %s lists them", report->total.failed,
                      options->out);
  report->whole_jobs = self.whole_jobs;
  output_lock_release(&self.lock);
  block_writer_clear(&self.out.blocks);
  weft_store_close(self.first);
  free(added.history);
  free(added.ranges.items);
  free(added.inputs.items);
  arena_clear(&self.memory);
  return status;
}
