#include "response.h"

WEFT_KERNEL(respond_by_element, (const double *, x), (uint32_t, n), (double *, y),
            (uint32_t *, branches)) {
  WEFT_FOR_ELEMENTS(i, n) y[i] = response(x[i], &branches[i]);
}
