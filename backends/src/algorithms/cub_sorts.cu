#include <cub/device/device_radix_sort.cuh>

#include "forms.h"

int cub_sort(const void *args, uint32_t, void *stream) {
  const operands &o = *(const operands *)args;
  return cub::DeviceRadixSort::SortPairs(o.scratch, *o.scratch_bytes, o.keys, o.out, o.values,
                                         o.out_values, (int)o.count, 0, (int)o.key_bits,
                                         (cudaStream_t)stream);
}
