/* CUB's two sorts of segments, for float keys with 32-bit values. */
#ifndef BENCH_CUB_SORT_H
#define BENCH_CUB_SORT_H

#include <weft/stream.h>

typedef struct cub_sort {
  bool by_radix; /* DeviceSegmentedRadixSort, or else DeviceSegmentedSort::StableSortPairs */
  const float *keys;
  float *sorted_keys;
  const int32_t *values;
  int32_t *sorted_values;
  const uint32_t *offsets;
  uint32_t count, segments;
  void *scratch; /* without it, the call only sets `scratch_bytes` */
  size_t scratch_bytes;
} cub_sort;

WEFT_EXTERN weft_status cub_sort_run(cub_sort *sort, weft_stream *stream);

#endif
