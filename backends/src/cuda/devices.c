/* Finds the usable GPUs and describes them. */
#include <assert.h>
#include <stdio.h>

#include "gpu.h"
#include "probe.h"

int gpu_ordinal(const weft_device *device) {
  return ((const gpus *)device->backend->state)->ordinals[device->index];
}

static weft_status use(const gpus *self, int wanted) {
  if (self->visible == 1) return WEFT_OK;
  int current;
  if (cudaGetDevice(&current) == cudaSuccess && current == wanted) return WEFT_OK;
  return WEFT_CUDA_CHECK(cudaSetDevice(wanted));
}

weft_status gpu_use(const weft_device *device) {
  return use(device->backend->state, gpu_ordinal(device));
}

weft_status gpu_use_home(const weft_backend *backend) {
  const gpus *self = backend->state;
  assert(self->home >= 0);
  return use(self, self->home);
}

static weft_status run_probe(int *answer) {
  int heard = 0;
  cudaStream_t stream = cudaStreamPerThread;
  CUDA_TRY(gpu_probe_launch(answer, stream));
  CUDA_TRY(cudaMemcpyAsync(&heard, answer, sizeof heard, cudaMemcpyDeviceToHost, stream));
  CUDA_TRY(cudaStreamSynchronize(stream));
  if (heard == GPU_PROBE_ANSWER) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DEVICE, "a test kernel gave a wrong result");
}

static weft_status probe(int ordinal) {
  void *answer;
  CUDA_TRY(cudaSetDevice(ordinal));
  CUDA_TRY(cudaMalloc(&answer, sizeof(int)));
  weft_status status = run_probe(answer);
  cudaFree(answer);
  return status;
}

static weft_status claim(gpus *self, int ordinal) {
  if (probe(ordinal) != WEFT_OK) return weft_explain(WEFT_ERROR_UNAVAILABLE, "GPU %d", ordinal);
  if (self->home >= 0) return WEFT_OK;
  self->home = ordinal;
  self->can_register = gpu_can_register();
  return WEFT_OK;
}

weft_status gpu_claim(weft_device *device) {
  return claim(device->backend->state, gpu_ordinal(device));
}

static int attribute(int ordinal, enum cudaDeviceAttr which) {
  int value = -1;
  cudaDeviceGetAttribute(&value, which, ordinal);
  return value;
}

/* A probe leaves a context of some hundred megabytes, perhaps on a GPU that the job never uses.
 * So one GPU vouches for others of its architecture, unless they can refuse a process. */
static bool vouches_for(int usable, int other) {
  return attribute(other, cudaDevAttrComputeMode) == cudaComputeModeDefault &&
         attribute(other, cudaDevAttrComputeCapabilityMajor) ==
             attribute(usable, cudaDevAttrComputeCapabilityMajor) &&
         attribute(other, cudaDevAttrComputeCapabilityMinor) ==
             attribute(usable, cudaDevAttrComputeCapabilityMinor);
}

/* As much as can be told without a context. */
static weft_status may_be_usable(int ordinal) {
  if (attribute(ordinal, cudaDevAttrComputeMode) == cudaComputeModeProhibited)
    return weft_fail(WEFT_ERROR_UNAVAILABLE, "GPU %d: its compute mode is 'prohibited'", ordinal);
  int major = attribute(ordinal, cudaDevAttrComputeCapabilityMajor);
  int minor = attribute(ordinal, cudaDevAttrComputeCapabilityMinor);
  if (10 * major + minor >= gpu_oldest_architecture()) return WEFT_OK;
  return weft_fail(WEFT_ERROR_UNAVAILABLE,
                   "GPU %d: this build has no code for its architecture, %d.%d", ordinal, major,
                   minor);
}

static weft_status admit(const weft_backend *backend, int ordinal) {
  if (backend->unclaimed) return may_be_usable(ordinal);
  gpus *self = backend->state;
  for (uint32_t i = 0; i < backend->device_count; i++)
    if (vouches_for(self->ordinals[i], ordinal)) return WEFT_OK;
  return claim(self, ordinal);
}

weft_status gpu_open(weft_backend *backend) {
  int count = 0;
  cudaError_t error = cudaGetDeviceCount(&count);
  if (error != cudaSuccess || count == 0)
    return weft_fail(WEFT_ERROR_UNAVAILABLE, "no usable GPU: %s",
                     error == cudaErrorInsufficientDriver
                         ? "the CUDA driver is missing, or too old for this build"
                         : cudaGetErrorString(error ? error : cudaErrorNoDevice));
  gpus *found = backend->state = calloc(1, sizeof *found + count * sizeof(int));
  WEFT_TRY(weft_allocated(found));
  found->visible = count;
  found->home = -1;
  for (int ordinal = 0; ordinal < count; ordinal++)
    if (admit(backend, ordinal) == WEFT_OK) found->ordinals[backend->device_count++] = ordinal;
  return backend->device_count ? WEFT_OK : weft_explain(WEFT_ERROR_UNAVAILABLE, "no usable GPU");
}

void gpu_close(weft_backend *backend) {
  free(backend->state);
}

weft_status gpu_query(weft_device *device, weft_device_properties *properties) {
  struct cudaDeviceProp native;
  size_t free_memory, total_memory;
  WEFT_TRY(gpu_use(device));
  CUDA_TRY(cudaGetDeviceProperties(&native, gpu_ordinal(device)));
  CUDA_TRY(cudaMemGetInfo(&free_memory, &total_memory));
  *properties = (weft_device_properties){
      .compute_major = native.major,
      .compute_minor = native.minor,
      .multiprocessors = native.multiProcessorCount,
      .warp_size = native.warpSize,
      .threads_per_block = native.maxThreadsPerBlock,
      .registers_per_block = native.regsPerBlock,
      .block_limit = {native.maxThreadsDim[0], native.maxThreadsDim[1], native.maxThreadsDim[2]},
      .grid_limit = {native.maxGridSize[0], native.maxGridSize[1], native.maxGridSize[2]},
      .total_memory = total_memory,
      .free_memory = free_memory,
      .shared_memory_per_block = native.sharedMemPerBlock,
      .constant_memory = native.totalConstMem,
      .pitch_limit = native.memPitch,
      .alignment = native.textureAlignment,
  };
  snprintf(properties->name, sizeof properties->name, "%s", native.name);
  return WEFT_OK;
}

weft_status gpu_set_limit(weft_device *device, weft_limit limit, size_t *bytes) {
  static const enum cudaLimit native[] = {[WEFT_LIMIT_STACK] = cudaLimitStackSize,
                                          [WEFT_LIMIT_PRINTF] = cudaLimitPrintfFifoSize,
                                          [WEFT_LIMIT_HEAP] = cudaLimitMallocHeapSize};
  WEFT_TRY(gpu_use(device));
  if (cudaDeviceSetLimit(native[limit], *bytes) != cudaSuccess) (void)cudaGetLastError();
  return WEFT_CUDA_CHECK(cudaDeviceGetLimit(bytes, native[limit]));
}
