#include "fake_node.h"

#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>
#include <weft/export.h>

#include "../../backends/src/cuda/probe.h"

fake_node node;

/* The linker sends the library's calls to these. */
#define FAKE(...) FAKE_(__VA_ARGS__) /* some versions of CUDA rename a call with a macro */
#define FAKE_(name, ...)                                                                           \
  cudaError_t fake_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                   \
  cudaError_t fake_##name(__VA_ARGS__)

static cudaError_t make_context(void) {
  if (node.taken >> node.current & 1) return cudaErrorDevicesUnavailable;
  node.contexts |= 1u << node.current;
  return cudaSuccess;
}

FAKE(cudaGetDeviceCount, int *count) {
  *count = 4;
  return cudaSuccess;
}

FAKE(cudaDeviceGetAttribute, int *value, enum cudaDeviceAttr which, int ordinal) {
  *value = 0;
  if (which == cudaDevAttrComputeMode) *value = cudaComputeModeExclusiveProcess;
  if (which == cudaDevAttrComputeCapabilityMajor) *value = node.too_old >> ordinal & 1 ? 2 : 99;
  return cudaSuccess;
}

FAKE(cudaGetDeviceProperties, struct cudaDeviceProp *properties, int ordinal WEFT_UNUSED) {
  *properties = (struct cudaDeviceProp){.name = "Fake"};
  return cudaSuccess;
}

FAKE(cudaMemGetInfo, size_t *free_bytes, size_t *total_bytes) {
  *free_bytes = *total_bytes = 1 << 30;
  return make_context();
}

FAKE(cudaGetDevice, int *ordinal) {
  *ordinal = node.current;
  return cudaSuccess;
}

FAKE(cudaSetDevice, int ordinal) {
  node.current = ordinal;
  return make_context();
}

FAKE(cudaMalloc, void **memory, size_t bytes) {
  cudaError_t error = make_context();
  if (error == cudaSuccess) *memory = malloc(bytes);
  return error;
}

FAKE(cudaFree, void *memory) {
  free(memory);
  return make_context();
}

FAKE(cudaHostAlloc, void **memory, size_t bytes, unsigned flags WEFT_UNUSED) {
  node.allocated++;
  return fake_cudaMalloc(memory, bytes);
}

FAKE(cudaFreeHost, void *memory) {
  node.allocated--;
  return fake_cudaFree(memory);
}

FAKE(cudaHostRegister, void *memory WEFT_UNUSED, size_t bytes WEFT_UNUSED,
     unsigned flags WEFT_UNUSED) {
  if (node.cannot_register) return cudaErrorNotSupported;
  node.registered++;
  return make_context();
}

FAKE(cudaHostUnregister, void *memory WEFT_UNUSED) {
  node.registered--;
  return make_context();
}

FAKE(cudaMemcpyAsync, void *to, const void *from, size_t bytes,
     enum cudaMemcpyKind kind WEFT_UNUSED, cudaStream_t stream WEFT_UNUSED) {
  memcpy(to, from, bytes);
  return make_context();
}

FAKE(cudaStreamSynchronize, cudaStream_t stream WEFT_UNUSED) {
  return make_context();
}

FAKE(gpu_probe_launch, int *out, cudaStream_t stream WEFT_UNUSED) {
  *out = GPU_PROBE_ANSWER;
  return node.too_old >> node.current & 1 ? cudaErrorNoKernelImageForDevice : make_context();
}
