/* The `cuda` backend: nearly every entry is one call of the CUDA runtime. */
#include "gpu.h"

#include "small_copy.h"

cudaStream_t weft_cuda_stream(weft_stream *stream) {
  if (stream->ops != &cuda_ops) return NULL;
  (void)gpu_use(stream->device); /* if the device is lost, the caller's own call says so */
  return stream->native;
}

static weft_status launch(weft_stream *stream, const work *item) {
  const weft_kernel_ *kernel = item->kernel;
  bool tuned = kernel->tuned_cuda && stream->device->backend->options.tuning < WEFT_TUNING_PORTABLE;
  weft_cuda_form_ *form = tuned ? kernel->tuned_cuda : kernel->cuda;
  if (!form)
    return weft_fail(WEFT_ERROR_UNAVAILABLE, "kernel '%s' was built without CUDA", kernel->name);
  cudaError_t error = (cudaError_t)form(item->from, item->groups, stream->native);
  if (error == cudaSuccess) return WEFT_OK;
  return weft_explain(weft_cuda_status_(error, "the launch", __FILE__, __LINE__), "kernel '%s'",
                      kernel->name);
}

static weft_status copy(const work *item, enum cudaMemcpyKind kind, cudaStream_t stream) {
  return WEFT_CUDA_CHECK(cudaMemcpyAsync(item->to, item->from, item->bytes, kind, stream));
}

/* A copy engine stays with one stream for as long as that has work, so a few bytes can wait behind
 * a millisecond of another's. A kernel that writes them to pinned memory does not. */
static weft_status copy_to_host(const work *item, cudaStream_t stream) {
  enum { FEW_BYTES = 2048 };
  struct cudaPointerAttributes to = {0};
  if (item->bytes <= FEW_BYTES) CUDA_TRY(cudaPointerGetAttributes(&to, item->to));
  if (to.type != cudaMemoryTypeHost || !to.devicePointer)
    return copy(item, cudaMemcpyDeviceToHost, stream);
  return WEFT_CUDA_CHECK(gpu_small_copy(to.devicePointer, item->from, item->bytes, stream));
}

static weft_status submit(weft_stream *stream, const work *item) {
  WEFT_TRY(gpu_use(stream->device));
  cudaStream_t native = stream->native;
  switch (item->kind) {
  case WORK_KERNEL: return launch(stream, item);
  case WORK_TO_DEVICE: return copy(item, cudaMemcpyHostToDevice, native);
  case WORK_TO_HOST: return copy_to_host(item, native);
  case WORK_ON_DEVICE: return copy(item, cudaMemcpyDeviceToDevice, native);
  case WORK_FILL:
    return WEFT_CUDA_CHECK(cudaMemsetAsync(item->to, item->byte, item->bytes, native));
  case WORK_HOST_CALL: return WEFT_CUDA_CHECK(cudaLaunchHostFunc(native, item->call, item->to));
  case WORK_RECORD: return WEFT_CUDA_CHECK(cudaEventRecord(item->event->native, native));
  case WORK_WAIT: break;
  }
  return WEFT_CUDA_CHECK(cudaStreamWaitEvent(native, item->event->native, 0));
}

static weft_status stream_create(weft_stream *stream) {
  cudaStream_t native;
  WEFT_TRY(gpu_use(stream->device));
  CUDA_TRY(gpu_small_copy_load());
  CUDA_TRY(cudaStreamCreateWithFlags(&native, cudaStreamNonBlocking));
  stream->native = native;
  return WEFT_OK;
}

static void stream_destroy(weft_stream *stream) {
  if (gpu_use(stream->device) == WEFT_OK) cudaStreamDestroy(stream->native);
}

/* A stream that has failed will run nothing more. */
static bool stream_is_idle(weft_stream *stream) {
  return gpu_use(stream->device) != WEFT_OK || cudaStreamQuery(stream->native) != cudaErrorNotReady;
}

static void stream_drain(weft_stream *stream) {
  if (gpu_use(stream->device) == WEFT_OK) cudaStreamSynchronize(stream->native);
}

/* The calling thread may be another library's, which relies on its current device. */
static void finish(weft_device *device) {
  int current;
  if (cudaGetDevice(&current) != cudaSuccess) return;
  if (gpu_use(device) == WEFT_OK) cudaDeviceSynchronize();
  if (current != gpu_ordinal(device)) cudaSetDevice(current);
}

static weft_status create_event(weft_event *event) {
  static const unsigned flags[] = {[EVENT_PLAIN] = cudaEventDisableTiming,
                                   [EVENT_TIMED] = cudaEventDefault,
                                   [EVENT_BLOCKING] =
                                       cudaEventDisableTiming | cudaEventBlockingSync};
  cudaEvent_t native;
  WEFT_TRY(gpu_use(event->device));
  CUDA_TRY(cudaEventCreateWithFlags(&native, flags[event->kind]));
  event->native = native;
  return WEFT_OK;
}

static void destroy_event(weft_event *event) {
  if (gpu_use(event->device) == WEFT_OK) cudaEventDestroy(event->native);
}

static weft_status time_events(weft_event *start, weft_event *end, double *seconds) {
  float milliseconds;
  WEFT_TRY(gpu_use(start->device));
  CUDA_TRY(cudaEventElapsedTime(&milliseconds, start->native, end->native));
  *seconds = milliseconds / 1e3;
  return WEFT_OK;
}

/* Relaxed, so that any thread may add to the capture, and may allocate meanwhile. */
static weft_status capture_begin(weft_stream *origin) {
  WEFT_TRY(gpu_use(origin->device));
  return WEFT_CUDA_CHECK(cudaStreamBeginCapture(origin->native, cudaStreamCaptureModeRelaxed));
}

static weft_status capture_end(weft_stream *origin, void **graph) {
  cudaGraph_t captured;
  cudaGraphExec_t executable;
  WEFT_TRY(gpu_use(origin->device));
  CUDA_TRY(cudaStreamEndCapture(origin->native, &captured));
  weft_status status = WEFT_CUDA_CHECK(cudaGraphInstantiateWithFlags(&executable, captured, 0));
  cudaGraphDestroy(captured);
  if (status == WEFT_OK) *graph = executable;
  return status;
}

static weft_status graph_launch(void *graph, weft_stream *stream) {
  WEFT_TRY(gpu_use(stream->device));
  return WEFT_CUDA_CHECK(cudaGraphLaunch(graph, stream->native));
}

static void graph_destroy(void *graph) {
  cudaGraphExecDestroy(graph);
}

const backend_ops cuda_ops = {
    .name = "cuda",
    .open = gpu_open,
    .close = gpu_close,
    .claim = gpu_claim,
    .query = gpu_query,
    .set_limit = gpu_set_limit,
    .ordinal = gpu_ordinal,
    .use = gpu_use,
    .finish = finish,
    .submit = submit,
    .stream_create = stream_create,
    .stream_destroy = stream_destroy,
    .stream_is_idle = stream_is_idle,
    .stream_drain = stream_drain,
    .event_create = create_event,
    .event_destroy = destroy_event,
    .event_query = gpu_event_query,
    .event_finish = gpu_event_finish,
    .event_seconds = time_events,
    .capture_begin = capture_begin,
    .capture_end = capture_end,
    .graph_launch = graph_launch,
    .graph_destroy = graph_destroy,
    .allocate = gpu_allocate,
    .release = gpu_release,
};
