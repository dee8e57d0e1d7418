#ifndef FROZEN_DEVICE_KERNELS_H
#define FROZEN_DEVICE_KERNELS_H

#include <weft/kernel.h>

WEFT_KERNEL_FUNCTION uint32_t scrambled(uint32_t i) {
  return i * 37 % 101;
}

WEFT_KERNEL(scramble, (uint32_t *, keys), (uint32_t, count)) {
  WEFT_FOR_ELEMENTS(i, count) keys[i] = scrambled(i);
}

WEFT_KERNEL(reduce, (uint32_t *, keys), (uint32_t, count), (uint32_t *, results)) {
  WEFT_FOR_GROUPS(group, 1) {
    WEFT_LOCAL uint32_t largest, odd;
    WEFT_ONCE largest = odd = 0;
    WEFT_FOR_LANES(i, count) {
      uint32_t slot;
      weft_atomic_max(&largest, keys[i]);
      if (keys[i] % 2) weft_append(&odd, count, &slot);
    }
    uint64_t sum = weft_group_sum(keys, count);
    WEFT_ONCE results[0] = largest, results[1] = odd, results[2] = (uint32_t)sum;
  }
}

#endif
