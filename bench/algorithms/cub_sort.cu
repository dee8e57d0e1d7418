#include "cub_sort.h"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <weft/cuda.h>

weft_status cub_sort_run(cub_sort *s, weft_stream *stream) {
  const int *offsets = (const int *)s->offsets;
  if (s->by_radix)
    return WEFT_CUDA_CHECK(cub::DeviceSegmentedRadixSort::SortPairs(
        s->scratch, s->scratch_bytes, s->keys, s->sorted_keys, s->values, s->sorted_values,
        (int)s->count, (int)s->segments, offsets, offsets + 1, 0, 32, weft_cuda_stream(stream)));
  return WEFT_CUDA_CHECK(cub::DeviceSegmentedSort::StableSortPairs(
      s->scratch, s->scratch_bytes, s->keys, s->sorted_keys, s->values, s->sorted_values,
      (int)s->count, (int)s->segments, offsets, offsets + 1, weft_cuda_stream(stream)));
}
