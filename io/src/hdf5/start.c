/* Opening an output's file: afresh, or from what an earlier run of the job left. */
#include "copy.h"
#include "output.h"
#include "record.h"
#include "results.h"
#include "resumable.h"

#include <inttypes.h>
#include <string.h>

/* Shard 2 of 8 of "a/b.h5" is "a/b.2-of-8.h5". */
static const char *shard_name(arena *memory, const char *file, const weft_job_options *options) {
  if (options->shards == 0) return file;
  const char *slash = strrchr(file, '/'), *base = slash ? slash + 1 : file;
  const char *dot = strrchr(base, '.');
  if (!dot || dot == base) dot = base + strlen(base);
  return arena_print(memory, "%.*s.%u-of-%u%s", (int)(dot - file), file, options->shard,
                     options->shards, dot);
}

static weft_status check_names(const output_lock *names, const weft_provenance *job) {
  const char *const own[] = {names->name, names->part};
  for (size_t n = 0; n < WEFT_COUNT_OF(own); n++) {
    if (!file_exists(own[n])) continue;
    for (uint32_t f = 0; f < job->file_count; f++)
      if (same_file(own[n], job->files[f].path))
        return weft_fail(WEFT_ERROR_CONFIG, "%s is also an input of '%s'", own[n],
                         job->files[f].label);
    if (!job->options.force && !job->options.resume)
      return weft_fail(WEFT_ERROR_CONFIG,
                       "%s exists; --force replaces it, and --resume goes on from it", own[n]);
  }
  return WEFT_OK;
}

/* Hands the saved accumulators back to the job, and leaves only those in `saved`. */
static weft_status restore(hdf5_output *self, weft_context *ctx, weft_results *saved) {
  weft_results all = *saved;
  *saved = (weft_results){0};
  WEFT_TRY(ARENA_NEW(&self->memory, saved->items, all.count));
  for (uint32_t i = 0; i < self->products.count; i++) {
    const weft_product *product = &self->products.items[i];
    const weft_result *result = results_find(all, product->name);
    if (product->role != WEFT_OF_ACCUMULATOR || !result || !result_is(result, ROLE_ACCUMULATOR))
      continue;
    WEFT_TRY(weft_restore(ctx, product->port, &result->table, result->until));
    saved->items[saved->count++] = *result;
  }
  return WEFT_OK;
}

static weft_status check_same_job(const hdf5_output *self, weft_context *ctx, weft_store *old,
                                  const weft_record *job, bool *complete) {
  WEFT_TRY(check_resumable(ctx, old, job, complete));
  return layout_match(&self->plan, &old->plan) == WEFT_OK ? WEFT_OK : WEFT_ERROR_CONFIG;
}

static weft_status take_finished(hdf5_output *self, weft_context *ctx, weft_store *old) {
  if (strcmp(old->path, self->lock.part) == 0)
    WEFT_TRY(output_lock_publish(&self->lock, self->lock.part));
  weft_resume_at(ctx, (weft_progress){WEFT_END_OF_INPUT, self->appended.read});
  weft_log(ctx, WEFT_LOG_INFO, "%s is complete already", self->lock.name);
  return WEFT_OK;
}

static weft_status go_on(hdf5_output *self, weft_context *ctx, weft_store *old, new_file *file) {
  weft_recovery recovery;
  WEFT_TRY(copy_verified(old, file, &self->appender, &recovery));
  self->appended = recovery.kept;
  if (*recovery.damage)
    weft_log(ctx, WEFT_LOG_WARNING, "going on from an earlier commit than the newest: %s",
             recovery.damage);
  weft_log(ctx, WEFT_LOG_INFO, "resuming %s after %" PRIu64 " events", self->lock.name,
           recovery.kept.read);
  weft_resume_at(ctx, (weft_progress){recovery.kept.position, recovery.kept.read});
  return WEFT_OK;
}

static weft_status resume(hdf5_output *self, weft_context *ctx, weft_store *old, new_file *file,
                          weft_record *record) {
  const weft_record *was;
  WEFT_TRY(required_record(old, &was));
  self->fresh = store_commit_count(old) == 0;
  if (self->fresh) return WEFT_OK;
  bool complete;
  WEFT_TRY(weft_explain(check_same_job(self, ctx, old, record, &complete), "cannot resume %s",
                        old->path));
  /* A kill can come while results are added. The job then says whether it can do without. */
  weft_status status = weft_store_results(old, &file->results);
  if (status != WEFT_OK && (was->finished || status == WEFT_ERROR_MEMORY)) return status;
  WEFT_TRY(restore(self, ctx, &file->results));
  if (complete) {
    uint64_t commits;
    WEFT_TRY(weft_store_last_commit(old, &self->appended, &commits));
    return take_finished(self, ctx, old);
  }
  WEFT_TRY(warnings_of_job(ctx, &self->memory, &record->warnings));
  WEFT_TRY(weft_allocated(record->history = record_history(&self->memory, was, "an earlier run")));
  return go_on(self, ctx, old, file);
}

static weft_status open_part(hdf5_output *self, weft_context *ctx, const weft_provenance *job) {
  weft_record record;
  WEFT_TRY(record_of_job(ctx, &self->memory, &record));
  WEFT_TRY(warnings_of_job(ctx, &self->memory, &record.warnings));
  const output_lock *names = &self->lock;
  new_file file = {names, names->part, &self->plan, self->options, &record};
  const char *earlier = file_exists(names->part) ? names->part : names->name;
  self->fresh = !job->options.resume || !file_exists(earlier);
  if (!self->fresh) {
    weft_store *old;
    WEFT_TRY(weft_explain(weft_store_open(earlier, &old), "cannot resume"));
    weft_status status = resume(self, ctx, old, &file, &record);
    weft_store_close(old);
    WEFT_TRY(status);
  }
  if (self->fresh) WEFT_TRY(new_file_open(&file, &self->appender));
  return self->appender ? output_lock_begin_part(names, !self->fresh) : WEFT_OK;
}

weft_status output_start(hdf5_output *self, weft_context *ctx) {
  const weft_provenance *job = weft_provenance_of(ctx);
  const char *name = shard_name(&self->memory, self->file, &job->options);
  WEFT_TRY(weft_allocated(name));
  WEFT_TRY(output_lock_take(&self->lock, &self->memory, name));
  WEFT_TRY(check_names(&self->lock, job));
  weft_error error = {0};
  weft_error_keep(&error, open_part(self, ctx, job));
  if (error.status != WEFT_OK) {
    appender_close(self->appender);
    self->appender = NULL;
  }
  return weft_error_raise(&error);
}
