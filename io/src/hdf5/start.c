/* Opening an output's file. */
#include "output.h"
#include "record.h"

#include <errno.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>
#include <weft/internal/paths.h>

weft_status output_choose_name(hdf5_output *self, weft_context *ctx) {
  const weft_job_options *options = &weft_provenance_of(ctx)->options;
  if (options->shards > 0) {
    char numbered[PATH_MAX];
    WEFT_TRY(weft_shard_path(self->file, options->shard, options->shards, numbered));
    WEFT_TRY(weft_allocated(self->file = arena_print(&self->memory, "%s", numbered)));
  }
  WEFT_TRY(output_lock_check(self->file));
  return output_lock_will_write(ctx, self->file);
}

static weft_status take_lock(hdf5_output *self, const weft_provenance *job) {
  WEFT_TRY(output_lock_take(&self->lock, &self->memory, self->file));
  const char *existing = file_exists(self->lock.name) ? self->lock.name : self->lock.part;
  if (job->options.force || job->options.resume || !file_exists(existing)) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG,
                   "%s exists; --force replaces it, and --resume goes on from it", existing);
}

static weft_status write_warning(hid_t file, void *text) {
  return warnings_append(file, (weft_texts){1, &(const char *){text}});
}

void output_queue_warnings(hdf5_output *self, const weft_context *ctx) {
  for (const char *text; (text = weft_warning_at(ctx, self->warning_count)); self->warning_count++)
    appender_call(self->appender, write_warning, (void *)text);
}

static weft_status open_file(hdf5_output *self, weft_context *ctx) {
  const weft_provenance *job = weft_provenance_of(ctx);
  const output_lock *names = &self->lock;
  WEFT_TRY(take_lock(self, job));
  WEFT_TRY(record_of_job(ctx, &self->memory, &self->record));
  if (self->events == EVENTS_FAILED) WEFT_TRY(output_record_failed_events(self));
  self->part.name = names->part;
  if (getrandom(&self->part.id, sizeof self->part.id, 0) < 0)
    return weft_fail_errno(WEFT_ERROR_IO, "cannot draw an id for %s", names->part);

  const char *earlier = file_exists(names->part) ? names->part : names->name;
  bool complete = false;
  if (job->options.resume && file_exists(earlier))
    WEFT_TRY(output_resume(self, ctx, earlier, &complete));
  if (complete) return WEFT_OK;
  self->resumed = self->appender != NULL;
  if (!self->resumed) WEFT_TRY(new_file_open(&self->part, &self->appender));
  output_queue_warnings(self, ctx);
  WEFT_TRY(appender_wait(self->appender));
  /* So a power cut can cost neither the provenance, nor the commits of the run before. */
  return sync_file(names->scratch);
}

weft_status output_start(hdf5_output *self, weft_context *ctx) {
  weft_error error = {0};
  weft_error_keep(&error, open_file(self, ctx));
  if (error.status != WEFT_OK) {
    appender_close(self->appender);
    self->appender = NULL;
    output_lock_release(&self->lock);
  }
  return weft_error_raise(&error);
}

weft_status output_take_over(hdf5_output *self) {
  const output_lock *names = &self->lock;
  if (self->taken_over) return WEFT_OK;
  if (self->old_checkpoint == REPLACE_CHECKPOINT)
    WEFT_TRY(rename_file(names->checkpoint_scratch, names->checkpoint));
  if (self->old_checkpoint == DROP_CHECKPOINT && unlink(names->checkpoint) != 0 && errno != ENOENT)
    return weft_fail_errno(WEFT_ERROR_IO, "cannot remove %s", names->checkpoint);
  WEFT_TRY(rename_file(names->scratch, names->part));
  self->taken_over = true;
  return WEFT_OK;
}
