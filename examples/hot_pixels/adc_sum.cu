#include "adc_sum.h"

#include <weft/cuda.h>

enum { WARP = 32 };

/* A block is one warp, and sums one event. */
static __global__ void sum_by_warp(pixel_digis digis, adc_sums_out out) {
  const uint32_t event = blockIdx.x, end = digis.offsets[event + 1];
  unsigned long long sum = 0;
  for (uint32_t i = digis.offsets[event] + threadIdx.x; i < end; i += WARP) sum += digis.adc[i];
  for (int step = WARP / 2; step > 0; step /= 2) sum += __shfl_down_sync(0xFFFFFFFF, sum, step);
  if (threadIdx.x == 0) out.sum[event] = sum;
}

weft_status adc_sum_launch(weft_stream *stream, pixel_digis digis, adc_sums_out out) {
  sum_by_warp<<<digis.events, WARP, 0, weft_cuda_stream(stream)>>>(digis, out);
  return WEFT_CUDA_CHECK(cudaGetLastError());
}
