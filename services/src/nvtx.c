/* Ranges for Nsight: one on the thread for each activity, and one across threads for each batch. */
#include "names.h"
#include "services.h"

typedef struct {
  activity_names names;
  uint64_t *batch_ranges; /* by slot */
} nvtx;

#ifdef WEFT_WITH_NVTX

#include <inttypes.h>
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

static weft_status begin_job(weft_context *ctx) {
  nvtx *self = weft_self(ctx);
  WEFT_TRY(WEFT_NEW(self->batch_ranges, weft_job_of(ctx).slots));
  return activity_names_make(ctx, false, &self->names);
}

static void observe(void *data, const weft_signal *signal) {
  nvtx *self = data;
  char name[32];
  switch (signal->kind) {
  case WEFT_SIGNAL_BEGIN: nvtxRangePushA(activity_names_get(&self->names, signal)); break;
  case WEFT_SIGNAL_END: nvtxRangePop(); break;
  case WEFT_SIGNAL_BATCH_BEGIN:
    snprintf(name, sizeof name, "batch %" PRIu64, signal->batch);
    self->batch_ranges[signal->slot] = nvtxRangeStartA(name);
    break;
  case WEFT_SIGNAL_BATCH_END: nvtxRangeEnd(self->batch_ranges[signal->slot]); break;
  default: break;
  }
}

#else

static weft_status begin_job(weft_context *ctx) {
  weft_log(ctx, WEFT_LOG_WARNING, "no NVTX ranges: this build of Weft has no CUDA support");
  return WEFT_OK;
}

#endif

static void destroy(void *data) {
  nvtx *self = data;
  activity_names_free(&self->names);
  free(self->batch_ranges);
}

const weft_module_type nvtx_type = {
    .name = "nvtx",
    .help = "Shows modules, copies and batches as NVTX ranges in Nsight, if built with CUDA.",
    .kind = WEFT_SERVICE,
    .size = sizeof(nvtx),
    .begin_job = begin_job,
#ifdef WEFT_WITH_NVTX
    .observe = observe,
#endif
    .destroy = destroy,
};
