/* How the host waits for a GPU. */
#include "gpu.h"

/* Being put to sleep and woken costs more than a short kernel takes, so a wait first polls for this
 * long. Every poll takes a lock in the driver that launches want too. */
static const double poll_seconds = 20e-6;

enum { LONGEST_NAP = 500 /* microseconds */ };

static weft_status poll_event(weft_event *event, bool *done) {
  cudaError_t state = cudaEventQuery(event->native);
  *done = state == cudaSuccess;
  if (state == cudaErrorNotReady) return WEFT_OK;
  return weft_cuda_status_(state, "cudaEventQuery", __FILE__, __LINE__);
}

weft_status gpu_event_query(weft_event *event, bool *done) {
  WEFT_TRY(gpu_use(event->device));
  return poll_event(event, done);
}

/* cudaEventSynchronize spins on an event that is not a blocking one, so those get naps instead. */
weft_status gpu_event_finish(weft_event *event) {
  WEFT_TRY(gpu_use(event->device));
  bool done = false;
  for (double end = weft_seconds() + poll_seconds; !done && weft_seconds() < end;)
    WEFT_TRY(poll_event(event, &done));
  if (!done && event->kind == EVENT_BLOCKING)
    return WEFT_CUDA_CHECK(cudaEventSynchronize(event->native));
  for (uint32_t nap = 10; !done; nap = WEFT_MIN(nap + nap / 2, LONGEST_NAP)) {
    weft_host_sleep_(nap);
    WEFT_TRY(poll_event(event, &done));
  }
  return WEFT_OK;
}
