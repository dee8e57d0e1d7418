#ifndef WEFT_BIN_KERNELS_H
#define WEFT_BIN_KERNELS_H

#include <weft/kernel.h>

WEFT_KERNEL(count_keys, (const uint32_t *, keys), (uint32_t, count), (uint32_t, bins),
            (uint32_t *, counts)) {
  WEFT_FOR_ELEMENTS(i, count)
    if (keys[i] < bins) weft_atomic_add(&counts[keys[i]], 1u);
}

WEFT_KERNEL(pair_bins_with_indices, (const uint32_t *, keys), (uint32_t, count), (uint32_t, bins),
            (uint32_t *, bin_of), (uint32_t *, indices)) {
  WEFT_FOR_ELEMENTS(i, count) {
    bin_of[i] = keys[i] < bins ? keys[i] : bins;
    indices[i] = i;
  }
}

#endif
