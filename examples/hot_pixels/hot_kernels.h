#ifndef HOT_KERNELS_H
#define HOT_KERNELS_H

#include <weft/kernel.h>
#include <weft/pixel.h>

#define HOT_COLUMNS(X) X(uint32_t, count)
WEFT_TABLE(hot_counts, HOT_COLUMNS);

WEFT_KERNEL(count_hot, (pixel_digis, digis), (uint32_t, threshold), (hot_counts_out, out)) {
  WEFT_FOR_GROUPS(event, digis.events) {
    WEFT_LOCAL uint32_t count;
    uint32_t first = digis.offsets[event], rows = digis.offsets[event + 1] - first;
    WEFT_ONCE count = 0;
    WEFT_FOR_LANES(i, rows)
      if (digis.adc[first + i] > threshold) weft_atomic_add(&count, 1u);
    WEFT_ONCE out.count[event] = count;
  }
}

#endif
