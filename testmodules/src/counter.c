/* A service that counts what it sees, and reports it as test_counter.LABEL.NAME. */
#include <stdatomic.h>
#include <stdlib.h>
#include <weft/service.h>

enum { CALLS, UPLOADS, DOWNLOADS, UNENDED, UNRELEASED, COUNTS };
static const char *const names[COUNTS] = {"calls", "uploads", "downloads", "unended", "unreleased"};

typedef struct {
  _Atomic int64_t (*of_module)[COUNTS];
  _Atomic int64_t begun, ended;
} counter;

static weft_status begin_job(weft_context *ctx) {
  counter *self = weft_self(ctx);
  self->of_module = calloc(weft_job_of(ctx).modules, sizeof *self->of_module);
  return self->of_module ? WEFT_OK : weft_fail(WEFT_ERROR_MEMORY, "out of host memory");
}

static void observe(void *data, const weft_signal *signal) {
  counter *self = data;
  _Atomic int64_t *counts = self->of_module[signal->module];
  switch (signal->kind) {
  case WEFT_SIGNAL_BEGIN:
    counts[UNENDED]++;
    counts[CALLS] += signal->activity == WEFT_CALLING;
    counts[UPLOADS] += signal->activity == WEFT_UPLOADING;
    counts[DOWNLOADS] += signal->activity == WEFT_DOWNLOADING;
    break;
  case WEFT_SIGNAL_END: counts[UNENDED]--; break;
  case WEFT_SIGNAL_BATCH_BEGIN: self->begun++; break;
  case WEFT_SIGNAL_BATCH_END: self->ended++; break;
  case WEFT_SIGNAL_ALLOCATE: counts[UNRELEASED] += (int64_t)signal->bytes; break;
  case WEFT_SIGNAL_RELEASE: counts[UNRELEASED] -= (int64_t)signal->bytes; break;
  }
}

static weft_status end_job(weft_context *ctx) {
  const counter *self = weft_self(ctx);
  for (uint32_t m = 0; m < weft_job_of(ctx).modules; m++)
    for (int c = 0; c < COUNTS; c++)
      WEFT_TRY(weft_measure(ctx, "test_counter", weft_module_at(ctx, m).label, names[c],
                            (double)self->of_module[m][c]));
  WEFT_TRY(weft_measure(ctx, "test_counter", "batches", "begun", (double)self->begun));
  return weft_measure(ctx, "test_counter", "batches", "ended", (double)self->ended);
}

static void destroy(void *data) {
  free((void *)((counter *)data)->of_module);
}

const weft_module_type counter_type = {
    .name = "test_counter",
    .help = "Counts batches, and each module's calls and copies, for the report.",
    .kind = WEFT_SERVICE,
    .size = sizeof(counter),
    .begin_job = begin_job,
    .observe = observe,
    .end_job = end_job,
    .destroy = destroy,
};
