/* Kernels whose results show in which order they ran. */
#ifndef ORDER_KERNELS_H
#define ORDER_KERNELS_H

#include <weft/kernel.h>

WEFT_KERNEL(store_late, (uint32_t *, to), (uint32_t, value), (uint32_t, microseconds)) {
  WEFT_FOR_ELEMENTS(i, 1) {
    weft_sleep(microseconds);
    to[i] = value;
  }
}

WEFT_FUNCTION uint32_t stirred(uint32_t old, uint32_t a, uint32_t b, uint32_t salt) {
  return (old * 31 + a) * 2654435761u + (b ^ b >> 13) + salt;
}

WEFT_KERNEL(stir, (uint32_t *, to), (const uint32_t *, a), (const uint32_t *, b), (uint32_t, n),
            (uint32_t, salt), (uint32_t, microseconds)) {
  WEFT_FOR_ELEMENTS(i, n) {
    if (microseconds && i == 0) weft_sleep(microseconds);
    to[i] = stirred(to[i], a[i], b[i], salt);
  }
}

/* Waits, for two seconds at most, until `expected` of these run at the same time. */
WEFT_KERNEL(meet, (uint32_t *, arrived), (uint32_t, expected), (uint32_t *, met)) {
  WEFT_FOR_ELEMENTS(i, 1) {
    weft_atomic_add(arrived, 1u);
    for (int tries = 0; tries < 2000 && weft_atomic_add(arrived, 0u) < expected; tries++)
      weft_sleep(1000);
    *met = weft_atomic_add(arrived, 0u) >= expected;
  }
}

WEFT_KERNEL(trap_late, (uint32_t, microseconds)) {
  WEFT_FOR_ELEMENTS(i, 1) {
    weft_sleep(microseconds);
    weft_trap();
  }
}

#endif
