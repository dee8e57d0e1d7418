#include "copy.h"

#include "checksums.h"
#include "empty_file.h"

#include <inttypes.h>
#include <stdio.h>

enum { STEP_BYTES = 4 << 20 };

typedef struct {
  weft_store *from;
  appender *to;
  block_writer *blocks;
  block_copier block_copier;
  verifier verifier;
  void *buffer; /* of STEP_BYTES, or of the largest value if that is more */
} copier;

static weft_status copy_values(copier *self, int s, span rows) {
  uint64_t most = WEFT_MAX(STEP_BYTES / dataset_value_size(&self->from->plan.datasets[s]), 1);
  for (span step = {rows.first}; step.first < rows.first + rows.count; step.first += step.count) {
    step.count = WEFT_MIN(most - step.first % most, rows.first + rows.count - step.first);
    WEFT_TRY(store_read(self->from, s, step, self->buffer));
    verifier_add(&self->verifier, s, self->buffer, step.count);
    appender_append(self->to, s, self->buffer, step.count);
  }
  return WEFT_OK;
}

/* `base` is the first row that the offsets count. Those rows are in the next dataset. */
static weft_status copy_offsets(copier *self, int s, span rows, uint64_t base) {
  uint64_t *ends = self->buffer, most = STEP_BYTES / sizeof *ends;
  const uint64_t shift = appender_length(self->to, s + 1) - base;
  for (uint64_t done = 0; done < rows.count; done += most) {
    span step = {rows.first + done, WEFT_MIN(most, rows.count - done)};
    WEFT_TRY(store_read_offsets(self->from, s, step, base, self->buffer));
    for (uint64_t i = 0; i < step.count; i++) ends[i] += base;
    verifier_add(&self->verifier, s, ends, step.count);
    base = ends[step.count - 1];
    for (uint64_t i = 0; i < step.count; i++) ends[i] += shift;
    appender_append(self->to, s, ends, step.count);
  }
  return WEFT_OK;
}

static weft_status copy_between(copier *self, const weft_commit *before, const weft_commit *after) {
  weft_store *from = self->from;
  for (int s = DATASET_FAILED; s < from->plan.first_of_blocks; s++) {
    uint64_t first = s < DATASET_IDS ? before->failed : before->written, base;
    span rows;
    WEFT_TRY(store_span(from, s, first, s < DATASET_IDS ? after->failed : after->written, &rows));
    if (from->plan.datasets[s].holds == OF_OFFSETS) {
      WEFT_TRY(store_start(from, s + 1, first, &base));
      WEFT_TRY(copy_offsets(self, s, rows, base));
    } else {
      WEFT_TRY(copy_values(self, s, rows));
    }
  }
  return WEFT_OK;
}

/* `*whole` becomes the number of commits that a copy could end with. */
static weft_status copy_each(copier *self, uint64_t count, weft_commit *total, uint64_t *whole) {
  const weft_commit base = *total;
  const uint64_t stride = 1 + (count - 1) / MOST_COPIED_COMMITS;
  weft_commit before = {0}, after;
  WEFT_TRY(block_copier_open(&self->block_copier, self->from));
  for (uint64_t c = 0; c < count && appender_status(self->to) == WEFT_OK; c++, before = after) {
    const bool is_last = c + 1 == count;
    bool covered;
    WEFT_TRY(store_commit(self->from, c, &after));
    WEFT_TRY(copy_between(self, &before, &after));
    WEFT_TRY(verifier_check(&self->verifier, c, &after));
    WEFT_TRY(block_copier_copy(&self->block_copier, self->blocks, self->to, base.read, after.read,
                               &covered));
    if (covered) *whole = c + 1;
    if (is_last && !covered)
      return weft_fail(WEFT_ERROR_DATA, "%s: /lumis or /runs has other events than commit %" PRIu64,
                       self->from->path, count);
    *total = (weft_commit){WEFT_MAX(base.position, after.position), base.read + after.read,
                           base.written + after.written, base.rejected + after.rejected,
                           base.failed + after.failed};
    if (is_last)
      appender_commit(self->to, total);
    else if ((c + 1) % stride == 0)
      appender_note(self->to, total);
  }
  return WEFT_OK;
}

static weft_status copy(copier *self, uint64_t count, weft_commit *total, uint64_t *whole) {
  *whole = 0;
  weft_pool *helpers = NULL;
  size_t bytes = STEP_BYTES;
  for (int s = 0; s < self->from->plan.dataset_count; s++)
    bytes = WEFT_MAX(bytes, dataset_value_size(&self->from->plan.datasets[s]));
  weft_status status = weft_allocated(self->buffer = malloc(bytes));
  /* One thread inflates, which a few that deflate keep up with. */
  if (status == WEFT_OK) status = weft_pool_create(WEFT_MIN(weft_usable_cores(), 4), &helpers);
  appender_work_with(self->to, NULL, helpers);
  if (status == WEFT_OK) status = copy_each(self, count, total, whole);
  appender_work_with(self->to, NULL, NULL);
  weft_pool_destroy(helpers);
  free(self->buffer);
  return status;
}

weft_status copy_commits(weft_store *from, appender *to, block_writer *blocks, weft_commit *total) {
  copier self = {from, to, blocks};
  uint64_t whole;
  WEFT_TRY(verifier_open(&self.verifier, from));
  return copy(&self, store_commit_count(from), total, &whole);
}

weft_status new_file_open(new_file *file, appender **out) {
  const char *path = file->lock->scratch;
  WEFT_TRY(weft_explain(empty_file_write(path, file->plan, file->options, file->record, file->id),
                        "cannot write %s", file->name));
  WEFT_TRY(block_writer_start(&file->blocks, file->plan));
  return appender_open(path, file->name, file->plan, file->options, out);
}

weft_status new_file_close(new_file *file, appender *out, bool finished) {
  block_writer_flush(&file->blocks, out, finished);
  appender_flush(out);
  return appender_close(out);
}

/* Damage shows only halfway through a commit, so the copy then starts again without that one. */
weft_status copy_verified(weft_store *from, new_file *file, appender **out,
                          weft_recovery *recovery) {
  *recovery = (weft_recovery){.committed = from->events};
  for (uint64_t count = store_commit_count(from);;) {
    copier self = {from, .blocks = &file->blocks};
    WEFT_TRY(verifier_open(&self.verifier, from));
    WEFT_TRY(new_file_open(file, &self.to));
    recovery->kept = (weft_commit){0};
    weft_error error = {0};
    weft_error_keep(&error, copy(&self, count, &recovery->kept, &count));
    if (error.status == WEFT_OK && appender_wait(self.to) == WEFT_OK) {
      if (!*recovery->damage && recovery->kept.written < from->events)
        snprintf(recovery->damage, sizeof recovery->damage, "%s: /commits lacks it", from->path);
      *out = self.to;
      return WEFT_OK;
    }
    WEFT_TRY(appender_close(self.to));
    if (error.status != WEFT_ERROR_DATA) return weft_error_raise(&error);
    snprintf(recovery->damage, sizeof recovery->damage, "%s", error.message);
  }
}

weft_status required_record(weft_store *store, const weft_record **record) {
  WEFT_TRY(weft_store_record(store, record));
  if (*record) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s has no provenance, so no job wrote it", store->path);
}
