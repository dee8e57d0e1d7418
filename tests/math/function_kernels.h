/* A loop of each function of <weft/math.h>, under its plain name, for float and for double. */
#ifndef FUNCTION_KERNELS_H
#define FUNCTION_KERNELS_H

#include <math.h>
#include <weft/kernel.h>

#define LOOP(kernel, real, call)                                                                   \
  WEFT_KERNEL(kernel, (const real *, x), (const real *, y), (real *, out), (uint32_t, n)) {        \
    WEFT_FOR_ELEMENTS(i, n) out[i] = call;                                                         \
  }
#define LOOPS(name, call) LOOP(name##_floats, float, call) LOOP(name##_doubles, double, call)
#define UNARY_LOOPS(name) LOOPS(name, name(x[i]))
#define BINARY_LOOPS(name) LOOPS(name, name(x[i], y[i]))

WEFT_UNARY_FUNCTIONS_(UNARY_LOOPS)
WEFT_BINARY_FUNCTIONS_(BINARY_LOOPS)

/* One result of sincos() each. */
#define SINCOS_LOOP(kernel, real, which)                                                           \
  WEFT_KERNEL(kernel, (const real *, x), (const real *, y), (real *, out), (uint32_t, n)) {        \
    WEFT_FOR_ELEMENTS(i, n) {                                                                      \
      real sine, cosine;                                                                           \
      sincos(x[i], &sine, &cosine);                                                                \
      out[i] = which;                                                                              \
    }                                                                                              \
  }
SINCOS_LOOP(sincos_sine_floats, float, sine)
SINCOS_LOOP(sincos_sine_doubles, double, sine)
SINCOS_LOOP(sincos_cosine_floats, float, cosine)
SINCOS_LOOP(sincos_cosine_doubles, double, cosine)

#endif
