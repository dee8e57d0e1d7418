#include <cub/device/device_histogram.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>

#include "forms.h"

int cub_prefix_sum(const void *args, uint32_t, void *stream) {
  const operands &o = *(const operands *)args;
  return cub::DeviceScan::ExclusiveSum(o.scratch, *o.scratch_bytes, o.keys, o.out, (int)o.count,
                                       (cudaStream_t)stream);
}

struct is_flagged {
  const uint8_t *flags;
  __device__ bool operator()(uint32_t index) const {
    return flags[index] != 0;
  }
};

int cub_select(const void *args, uint32_t, void *stream) {
  const operands &o = *(const operands *)args;
  return cub::DeviceSelect::If(o.scratch, *o.scratch_bytes, thrust::counting_iterator<uint32_t>(0),
                               o.out, o.selected, (int)o.count, is_flagged{o.flags},
                               (cudaStream_t)stream);
}

int cub_histogram(const void *args, uint32_t, void *stream) {
  const operands &o = *(const operands *)args;
  return cub::DeviceHistogram::HistogramEven(o.scratch, *o.scratch_bytes, o.keys, o.out,
                                             (int)o.groups + 1, 0u, (uint32_t)o.groups,
                                             (int)o.count, (cudaStream_t)stream);
}
