#include "small_copy.h"

static __global__ void small_copy(char *to, const char *from, size_t bytes) {
  for (size_t i = threadIdx.x; i < bytes; i += blockDim.x) to[i] = from[i];
}

cudaError_t gpu_small_copy_load(void) {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, (const void *)small_copy);
}

cudaError_t gpu_small_copy(void *to, const void *from, size_t bytes, cudaStream_t stream) {
  void *arguments[] = {&to, &from, &bytes};
  return cudaLaunchKernel((const void *)small_copy, dim3(1), dim3(256), arguments, 0, stream);
}
