#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>

#include "forms.h"

int cub_sort(const void *args, uint32_t, void *stream) {
  const operands &o = *(const operands *)args;
  return cub::DeviceRadixSort::SortPairs(o.scratch, *o.scratch_bytes, o.keys, o.out, o.values,
                                         o.out_values, (int)o.count, 0, (int)o.key_bits,
                                         (cudaStream_t)stream);
}

/* Unlike DeviceSegmentedSort, this one never waits for the device, and can be recorded. */
int cub_sort_segments(const void *args, uint32_t, void *stream) {
  const operands &o = *(const operands *)args;
  const int *offsets = (const int *)o.offsets;
  return cub::DeviceSegmentedRadixSort::SortPairs(
      o.scratch, *o.scratch_bytes, o.keys, o.out, o.values, o.out_values, (int)o.count,
      (int)o.groups, offsets, offsets + 1, 0, (int)o.key_bits, (cudaStream_t)stream);
}
