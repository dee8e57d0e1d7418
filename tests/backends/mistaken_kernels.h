/* Each of these gives other results on a GPU than on a CPU, or hangs there. */
#ifndef MISTAKEN_KERNELS_H
#define MISTAKEN_KERNELS_H

#include <weft/kernel.h>

WEFT_KERNEL(returns_early, (uint32_t *, out)) {
  WEFT_FOR_ELEMENTS(i, 9) {
    if (i == 4) return;
    out[i] = i;
  }
}

WEFT_KERNEL(breaks_off, (uint32_t *, out)) {
  WEFT_FOR_GROUPS(g, 1)
    WEFT_FOR_LANES(i, 1)
      if (out[i]) break;
}

WEFT_KERNEL(breaks_off_rows, (uint32_t *, out)) {
  WEFT_FOR_ROWS(row, event, NULL, 9)
    if (out[row]) break;
}

WEFT_KERNEL(returns_from_rows, (uint32_t *, out)) {
  WEFT_FOR_ROWS(row, event, NULL, 9)
    if (out[row]) return;
}

WEFT_KERNEL(breaks_off_once, (uint32_t *, out)) {
  WEFT_FOR_GROUPS(g, 1) WEFT_ONCE if (out[0]) break;
}

WEFT_KERNEL(lacks_groups, (uint32_t *, out)) {
  WEFT_FOR_LANES(i, 9) out[i]++;
}

WEFT_KERNEL(scans_in_a_lane, (uint32_t *, out)) {
  WEFT_FOR_GROUPS(g, 1) WEFT_ONCE weft_group_scan(out, 9);
}

WEFT_KERNEL(nests_elements, (uint32_t *, out)) {
  WEFT_FOR_GROUPS(g, 3)
    WEFT_FOR_ELEMENTS(i, 3) out[3 * g + i] = i;
}

WEFT_KERNEL(lacks_once, (uint32_t *, out)) {
  WEFT_FOR_GROUPS(g, 3) weft_atomic_add(out, (uint32_t)weft_group_sum(out + 1, 8));
}

#endif
