#include "response.h"

WEFT_LIBRARY_FUNCTION double response(double x, uint32_t *branch) {
  *branch = x < -1 ? 0 : x < 1 ? 1 : 2;
  if (*branch == 0) return 1 / (x * x + 0.1);
  if (*branch == 1) return (0.3 * x + 0.7) * x + 0.1;
  return x / 3 - 0.2 * x * x;
}
