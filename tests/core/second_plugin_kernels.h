#include <weft/kernel.h>
#include <weft/testmodules.h>

/* The test modules have a kernel of this name too. Each plugin must get its own. */
WEFT_KERNEL(scale, (test_values, in), (test_values_out, out)) {
  WEFT_FOR_ELEMENTS(e, in.events) out.value[e] = in.value[e] * in.value[e];
}
