#ifndef FED_ERROR_KERNELS_H
#define FED_ERROR_KERNELS_H

#include <weft/events.h>
#include <weft/kernel.h>
#include <weft/pixel.h>

typedef struct {
  bool has[UINT8_MAX + 1];
} code_set;

WEFT_KERNEL(find_errors, (pixel_errors, errors), (code_set, ignored), (weft_decisions_out, out)) {
  WEFT_FOR_GROUPS(event, errors.events) {
    WEFT_LOCAL uint32_t found;
    uint32_t first = errors.offsets[event], rows = errors.offsets[event + 1] - first;
    WEFT_ONCE found = 0;
    WEFT_FOR_LANES(i, rows)
      if (!ignored.has[errors.code[first + i]]) weft_atomic_or(&found, 1u);
    WEFT_ONCE out.pass[event] = (uint8_t)found;
  }
}

#endif
