#include "response.h"

WEFT_KERNEL_WITH_LANES(respond_by_lane, 128, (const double *, x), (uint32_t, n), (double *, y),
                       (uint32_t *, branches)) {
  WEFT_FOR_GROUPS(g, 1)
    WEFT_FOR_LANES(i, n) y[i] = response(x[i], &branches[i]);
}
