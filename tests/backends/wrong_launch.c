/* Must not compile: the kernel takes a pointer to uint32_t. */
#include "order_kernels.h"

int main(void) {
  float number = 0;
  return WEFT_LAUNCH(NULL, store_late, 1, &number, 1, 0);
}
