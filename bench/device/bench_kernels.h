#ifndef BENCH_KERNELS_H
#define BENCH_KERNELS_H

#include <weft/kernel.h>

WEFT_KERNEL(add_scaled, (float *, y), (const float *, x), (float, a), (uint32_t, n)) {
  WEFT_FOR_ELEMENTS(i, n) y[i] += a * x[i];
}

WEFT_KERNEL_WITH_LANES(tick, 32, (uint32_t *, counter)) {
  WEFT_FOR_ELEMENTS(i, 1) counter[i]++;
}

#endif
