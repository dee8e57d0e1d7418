#ifndef STENCIL_KERNELS_H
#define STENCIL_KERNELS_H

#include <weft/kernel.h>

/* One step of heat flowing along a rod whose ends are held at their temperature. */
WEFT_FUNCTION float diffused(const float *rod, uint32_t cell, uint32_t cells) {
  if (cell == 0 || cell == cells - 1) return rod[cell];
  return 0.25f * rod[cell - 1] + 0.5f * rod[cell] + 0.25f * rod[cell + 1];
}

WEFT_KERNEL(diffuse, (const float *, before), (float *, after), (uint32_t, cells),
            (uint32_t, first), (uint32_t, count)) {
  WEFT_FOR_ELEMENTS(i, count) after[first + i] = diffused(before, first + i, cells);
}

#endif
