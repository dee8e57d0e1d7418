/* All of the package's kernels, in one header so that nvcc starts once. */
#ifndef WEFT_ALGORITHMS_KERNELS_H
#define WEFT_ALGORITHMS_KERNELS_H

#include "order_kernels.h"
#include "reduce_kernels.h"
#include "table_kernels.h"

WEFT_KERNEL(make_one_event, (uint32_t, rows), (uint32_t *, offsets)) {
  WEFT_FOR_ELEMENTS(i, 2) offsets[i] = i * rows;
}

#endif
