#ifndef FED_ERROR_KERNELS_H
#define FED_ERROR_KERNELS_H

#include <weft/kernel.h>
#include <weft/pixel.h>

typedef struct {
  bool has[UINT8_MAX + 1];
} code_set;

WEFT_KERNEL(find_errors, (pixel_errors, errors), (code_set, ignored), (bool *, serious)) {
  WEFT_FOR_ELEMENTS(r, weft_rows(errors)) serious[r] = !ignored.has[errors.code[r]];
}

#endif
