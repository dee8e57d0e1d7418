#include "native.h"

#include <weft/cuda.h>

static __global__ void add_scaled(float *y, const float *x, float a, uint32_t n) {
  uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

static __global__ void tick(uint32_t *counter) {
  if (threadIdx.x == 0) ++*counter;
}

weft_status native_add_scaled(weft_stream *stream, float *y, const float *x, float a, uint32_t n) {
  add_scaled<<<(n + 255) / 256, 256, 0, weft_cuda_stream(stream)>>>(y, x, a, n);
  return WEFT_CUDA_CHECK(cudaGetLastError());
}

weft_status native_ticks(weft_stream **streams, uint32_t *counters, int chains, int launches) {
  cudaStream_t native[MOST_CHAINS];
  for (int i = 0; i < chains; i++) native[i] = weft_cuda_stream(streams[i]);
  for (int i = 0; i < launches; i++) tick<<<1, 32, 0, native[i % chains]>>>(counters + i % chains);
  return WEFT_CUDA_CHECK(cudaGetLastError());
}
