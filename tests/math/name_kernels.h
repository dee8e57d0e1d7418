/* Calls of <math.h> that C and C++ resolve by different rules. */
#ifndef NAME_KERNELS_H
#define NAME_KERNELS_H

#include <math.h>
#include <weft/kernel.h>

/* clang-format off */
/* X(call, what it must equal), for the float x and the int n. */
#define CALLS(X)                                                                                   \
  X(sin(x), weft_sinf(x))                                                                          \
  X(sin(n), weft_sin(n))                                                                           \
  X(sinf(0.1 * n), weft_sinf((float)(0.1 * n)))                                                    \
  X(log(x + 0.1), weft_logd(x + 0.1))                                                              \
  X(exp(0.7f), weft_expf(0.7f))                                                                    \
  X(pow(x, 2.0f), weft_powf(x, 2))                                                                 \
  X(pow(x, n), weft_pow(x, n))                                                                     \
  X(pow(n, n), weft_pow(n, n))                                                                     \
  X(atan2(0.1, x), weft_atan2(0.1, x))                                                             \
  X(fmax(x, 0), weft_fmax(x, 0))                                                                   \
  X(fmin(0.0f, -0.0f * x), weft_fminf(0, -0.0f))                                                   \
  X(sqrt(n), sqrt((double)n))                                                                      \
  X(floor(n), (double)n)                                                                           \
  X(copysign(x, -1), -(double)x)                                                                   \
  X(copysign(n, -x), -(double)n)                                                                   \
  X(fmod(x, 1), x - 1.0)                                                                           \
  X(remainder(x, 2), x - 2.0)                                                                      \
  X(fdim(x, 1), x - 1.0)                                                                           \
  X(fma(x, n, 1), (double)x * n + 1)                                                               \
  X(nextafter(x, 2), x + 0x1p-52)                                                                  \
  X(ldexp(n, 2), 4.0 * n)                                                                          \
  X(ldexp(x, n), 8 * x)                                                                            \
  X(lround(x) + lrint(n), 5L)
/* clang-format on */

typedef struct result {
  double value;
  uint64_t size;
} result;

#define STORE(call, wanted) next->value = (double)(call), next++->size = sizeof(call);

/* A kernel and its argument may have the names of functions. */
WEFT_KERNEL(hypot, (result *, tan), (float, x), (int, n)) {
  WEFT_FOR_ELEMENTS(i, 1) {
    result *restrict next = tan;
    CALLS(STORE) /* NOLINT(performance-type-promotion-in-math-fn) */
  }
}

#endif
