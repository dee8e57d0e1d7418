#include "copy.h"

#include "empty_file.h"
#include "results.h"

#include <stdio.h>

enum { STEP_BYTES = 4 << 20 };

static weft_status copy_values(weft_store *from, int s, span rows, appender *to, void *buffer) {
  uint64_t most = STEP_BYTES / dataset_value_size(&from->plan.datasets[s]);
  for (span step = {rows.first}; step.first < rows.first + rows.count; step.first += step.count) {
    step.count = WEFT_MIN(most - step.first % most, rows.first + rows.count - step.first);
    WEFT_TRY(store_read(from, s, step, buffer));
    appender_append(to, s, buffer, step.count);
  }
  return WEFT_OK;
}

/* `base` is the first row that the offsets count. Those rows are in the next dataset. */
static weft_status copy_offsets(weft_store *from, int s, span rows, uint64_t base, appender *to,
                                int64_t *ends) {
  uint64_t most = STEP_BYTES / sizeof *ends, shift = appender_length(to, s + 1) - base;
  for (uint64_t done = 0; done < rows.count; done += most) {
    span step = {rows.first + done, WEFT_MIN(most, rows.count - done)};
    WEFT_TRY(store_read_offsets(from, s, step, base, ends));
    uint64_t last = base + ends[step.count - 1];
    for (uint64_t i = 0; i < step.count; i++) ends[i] = (int64_t)(base + ends[i] + shift);
    appender_append(to, s, ends, step.count);
    base = last;
  }
  return WEFT_OK;
}

static weft_status copy_between(weft_store *from, const weft_commit *before,
                                const weft_commit *after, appender *to, void *buffer) {
  for (int s = DATASET_FAILED; s < from->plan.dataset_count; s++) {
    uint64_t first = s < DATASET_IDS ? before->failed : before->written, base;
    span rows;
    WEFT_TRY(store_span(from, s, first, s < DATASET_IDS ? after->failed : after->written, &rows));
    if (from->plan.datasets[s].holds == OF_OFFSETS) {
      WEFT_TRY(store_start(from, s + 1, first, &base));
      WEFT_TRY(copy_offsets(from, s, rows, base, to, buffer));
    } else {
      WEFT_TRY(copy_values(from, s, rows, to, buffer));
    }
  }
  return WEFT_OK;
}

static weft_status copy_each(weft_store *from, uint64_t count, appender *to, weft_commit *total,
                             uint64_t *whole, void *buffer) {
  const weft_commit base = *total;
  weft_commit before = {0}, after;
  for (; *whole < count && appender_status(to) == WEFT_OK; ++*whole, before = after) {
    WEFT_TRY(store_commit(from, *whole, &after));
    WEFT_TRY(copy_between(from, &before, &after, to, buffer));
    *total = (weft_commit){WEFT_MAX(base.position, after.position), base.read + after.read,
                           base.written + after.written, base.rejected + after.rejected,
                           base.failed + after.failed};
    (*whole + 1 < count ? appender_note : appender_commit)(to, total);
  }
  return WEFT_OK;
}

weft_status copy_commits(weft_store *from, uint64_t count, appender *to, weft_commit *total,
                         uint64_t *whole) {
  *whole = 0;
  weft_pool *helpers = NULL;
  void *buffer = malloc(STEP_BYTES);
  weft_status status = weft_allocated(buffer);
  /* One thread inflates, which a few that deflate keep up with. */
  if (status == WEFT_OK) status = weft_pool_create(WEFT_MIN(weft_usable_cores(), 4), &helpers);
  appender_work_with(to, NULL, helpers);
  if (status == WEFT_OK) status = copy_each(from, count, to, total, whole, buffer);
  appender_work_with(to, NULL, NULL);
  weft_pool_destroy(helpers);
  free(buffer);
  return status;
}

weft_status new_file_open(const new_file *file, appender **out) {
  const char *path = file->lock->scratch;
  weft_status status = empty_file_write(path, file->plan, file->options, file->record);
  if (status == WEFT_OK)
    status = results_append(path, file->results, file->options.compress, false);
  WEFT_TRY(weft_explain(status, "cannot write %s", file->name));
  return appender_open(path, file->name, file->plan, file->options, out);
}

/* Damage shows only halfway through a commit, so the copy then starts again without that one. */
weft_status copy_verified(weft_store *from, const new_file *file, appender **out,
                          weft_recovery *recovery) {
  *recovery = (weft_recovery){.committed = from->events};
  for (uint64_t count = store_commit_count(from);;) {
    appender *to;
    WEFT_TRY(new_file_open(file, &to));
    recovery->kept = (weft_commit){0};
    weft_error error = {0};
    weft_error_keep(&error, copy_commits(from, count, to, &recovery->kept, &count));
    if (error.status == WEFT_OK && appender_wait(to) == WEFT_OK) {
      *out = to;
      return WEFT_OK;
    }
    WEFT_TRY(appender_close(to));
    if (error.status != WEFT_ERROR_DATA && error.status != WEFT_ERROR_IO)
      return weft_error_raise(&error);
    snprintf(recovery->damage, sizeof recovery->damage, "%s", error.message);
  }
}

weft_status required_record(weft_store *store, const weft_record **record) {
  WEFT_TRY(weft_store_record(store, record));
  if (*record) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s has no provenance, so no job wrote it", store->path);
}
