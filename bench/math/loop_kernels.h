#ifndef BENCH_LOOP_KERNELS_H
#define BENCH_LOOP_KERNELS_H

#include <math.h>
#include <weft/kernel.h>

#include "loops.h"

#ifdef WEFT_PLATFORM_MATH
#define SIDE platform_
#else
#define SIDE weft_
#endif
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define KERNEL_OF(name, real) JOIN(SIDE, name##_of_##real)

#define LOOPS(X, real)                                                                             \
  X(sin, real, sin(v))                                                                             \
  X(exp, real, exp(v))                                                                             \
  X(log, real, log(v)) X(atan2, real, atan2(v - 3, 5 - v)) X(sinh, real, sinh(v))

/* With one call for each element a GPU mostly waits for memory. With many, arithmetic decides. */
#define LOOP(name, real, call)                                                                     \
  WEFT_KERNEL(KERNEL_OF(name, real), (const void *, x), (void *, out), (uint32_t, n),              \
              (int, calls)) {                                                                      \
    if (calls == 1) {                                                                              \
      WEFT_FOR_ELEMENTS(i, n) {                                                                    \
        const real v = ((const real *)x)[i];                                                       \
        ((real *)out)[i] = call;                                                                   \
      }                                                                                            \
    } else {                                                                                       \
      WEFT_FOR_ELEMENTS(i, n) {                                                                    \
        real v = ((const real *)x)[i], sum = 0;                                                    \
        for (int k = 0; k < calls; k++, v += 0.01f) sum += call;                                   \
        ((real *)out)[i] = sum;                                                                    \
      }                                                                                            \
    }                                                                                              \
  }

LOOPS(LOOP, float)
LOOPS(LOOP, double)

#endif
