/* A kernel that shows whether this build runs on a GPU. */
#include "probe.h"

static __global__ void answer(int *out) {
  *out = GPU_PROBE_ANSWER;
}

cudaError_t gpu_probe_launch(int *out, cudaStream_t stream) {
  void *arguments[] = {&out};
  return cudaLaunchKernel((const void *)answer, dim3(1), dim3(1), arguments, 0, stream);
}

int gpu_oldest_architecture(void) {
#ifdef __CUDA_ARCH_LIST__
  static const int ascending[] = {__CUDA_ARCH_LIST__};
  return ascending[0] / 10;
#else
  return 0;
#endif
}
