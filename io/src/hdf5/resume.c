/* Going on from the file that an earlier run of the job left.
 *
 * WEFT_ERROR_DATA is damage, such as a page that a power cut lost. It costs commits, which the job
 * then makes again. Any other failure, a read error above all, must cost nothing, and refuses. */
#include "checksums.h"
#include "output.h"
#include "record.h"
#include "resumable.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* Whether a .part that cannot be read may be replaced. One that is someone else's may not: it is no
 * HDF5 file, or another program has it open, or it is sound but not of a job in this format. */
static bool may_be_damaged_part(const char *path) {
  enum { FLAGS_AT = 11, OPEN_WITHOUT_SWMR = 1 };
  static const char signature[] = "\x89HDF\r\n\x1a\n", lost[FLAGS_AT + 1];
  char start[sizeof lost] = {0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  bool readable = descriptor >= 0 && read(descriptor, start, sizeof start) >= 0;
  if (descriptor >= 0) close(descriptor);
  if (!readable) return false;
  if (memcmp(start, lost, sizeof lost) == 0) return true;
  if (memcmp(start, signature, strlen(signature)) != 0 || start[FLAGS_AT] == OPEN_WITHOUT_SWMR)
    return false;

  h5_scope scope;
  h5_enter(&scope);
  bool unclosed, foreign = false;
  hid_t file = h5_own(&scope, h5_open_to_read(&scope, path, &unclosed));
  /* Only the first look at a damaged root group fails. Later ones find it without some entries. */
  htri_t has_record = H5Lexists(file, "provenance", H5P_DEFAULT);
  if (h5_ok(&scope, has_record)) {
    int64_t format = WEFT_FORMAT;
    h5_get_number(file, "/", "weft_format", WEFT_I64, &format);
    foreign = !has_record || (format != WEFT_FORMAT && format != WEFT_FORMAT_2);
  }
  h5_leave(&scope);
  return !foreign;
}

static weft_status leave_complete(hdf5_output *self, weft_context *ctx, weft_store *old) {
  uint64_t commits;
  WEFT_TRY(weft_store_last_commit(old, &self->appended, &commits));
  /* Another output may need the sums, but not of more events than it will have. */
  if (self->appended.read <= self->record.max_events) WEFT_TRY(output_restore(self, ctx, old));
  weft_resume_at(ctx, (weft_progress){WEFT_END_OF_INPUT, self->appended.read});
  weft_log(ctx, WEFT_LOG_INFO, "%s is complete already", self->lock.name);
  return WEFT_OK;
}

static weft_status check_max_events(hdf5_output *self, weft_context *ctx) {
  const uint64_t read = self->appended.read, limit = self->record.max_events;
  if (read <= limit) return WEFT_OK;
  if (self->accumulator_count > 0 && self->restored_events != read)
    return weft_fail(WEFT_ERROR_CONFIG,
                     "it has read %" PRIu64 " events, and the accumulators would count only "
                     "max_events, %" PRIu64 "; raise that, or start again with --force",
                     read, limit);
  weft_record_warning(ctx, "%s had read %" PRIu64 " events when max_events became %" PRIu64,
                      self->lock.name, read, limit);
  return WEFT_OK;
}

static weft_status resume_from(hdf5_output *self, weft_context *ctx, weft_store *old,
                               bool *complete) {
  const weft_record *was;
  WEFT_TRY(required_record(old, &was));
  if (store_commit_count(old) == 0) return WEFT_OK;
  /* A file is synced before it gets its name. Until then, `finished` may have reached the disk
   * without the last commits. */
  const bool is_part = strcmp(old->path, self->lock.part) == 0;
  if (is_part) {
    old->record->finished = 0;
    WEFT_TRY(weft_explain(checksums_verify_record(old->file, was), "%s", old->path));
  }
  WEFT_TRY(check_resumable(ctx, old, &self->record, complete));
  if (layout_match(&self->plan, &old->plan) != WEFT_OK) return WEFT_ERROR_CONFIG;
  if (*complete) return leave_complete(self, ctx, old);

  int64_t id = 0;
  if (h5_exists(old->file, CHECKSUMS_PATH))
    WEFT_TRY(h5_read_number(old->file, FILE_ID_PATH, &id));
  else if (is_part && store_storage(old).level == NOT_DEFLATED)
    weft_record_warning(ctx, "%s has no checksums, so a page lost in a power cut would not show",
                        old->path);
  if (id != 0) self->part.id = id; /* recovered and merged files have none */
  WEFT_TRY(
      weft_allocated(self->record.history = record_history(&self->memory, was, "an earlier run")));
  weft_recovery recovery;
  WEFT_TRY(copy_verified(old, &self->part, &self->appender, &recovery));
  block_writer_flush(&self->part.blocks, self->appender, false);
  appender_flush(self->appender);
  self->appended = recovery.kept;
  WEFT_TRY(output_restore(self, ctx, old));
  WEFT_TRY(check_max_events(self, ctx));
  if (*recovery.damage)
    weft_log(ctx, WEFT_LOG_WARNING, "going on from an earlier commit than the newest: %s",
             recovery.damage);
  weft_log(ctx, WEFT_LOG_INFO, "resuming %s after %" PRIu64 " events", self->lock.name,
           recovery.kept.read);
  weft_resume_at(ctx, (weft_progress){recovery.kept.position, recovery.kept.read});
  return WEFT_OK;
}

weft_status output_resume(hdf5_output *self, weft_context *ctx, const char *earlier,
                          bool *complete) {
  const unsigned system_errors = h5_system_errors();
  weft_store *old = NULL;
  weft_error error = {0};
  weft_error_keep(&error, weft_store_open(earlier, &old));
  if (old) weft_error_keep(&error, resume_from(self, ctx, old, complete));
  weft_store_close(old);
  if (error.status != WEFT_OK) {
    appender_close(self->appender);
    self->appender = NULL;
  }

  bool damaged = error.status == WEFT_ERROR_DATA && strcmp(earlier, self->lock.part) == 0 &&
                 may_be_damaged_part(earlier);
  /* HDF5 may have taken a failed read for an entry that is absent. */
  if (h5_system_errors() != system_errors && (damaged || error.status == WEFT_OK))
    return weft_fail(WEFT_ERROR_IO, "cannot resume %s: a read failed (%s); try again", earlier,
                     h5_last_system_error());
  if (!damaged) return weft_explain(weft_error_raise(&error), "cannot resume %s", earlier);
  weft_log(ctx, WEFT_LOG_WARNING, "starting again, since no commit can be verified: %s",
           error.message);
  self->appended = (weft_commit){0};
  self->record.history = "";
  return WEFT_OK;
}
