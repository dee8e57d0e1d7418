/* Mathematics: part of <weft/kernel.h>. In a kernel, a name such as `sin` or `sinf` means the
 * function of <weft/math.h>, which gives the same bits on every backend. Functions that IEEE 754
 * defines exactly, such as `sqrt`, `fma`, `floor` and `fmod`, are the platform's.
 *
 * The arguments choose the type, as in C++. Floats give a float. An integer counts as a double, so
 * `fmax(x, 0)` works in double, and `fmax(x, 0.0f)` is faster. In C, `abs` of a float or a 64-bit
 * integer does not compile: use `fabs` or `llabs`. In C++, `std::hypot(x, y, z)` is
 * `hypot(hypot(x, y), z)`, so it has the errors of two calls.
 *
 * `erfc`, `lgamma`, `tgamma`, `exp10` and the Bessel functions differ between backends. GCC warns
 * of each call in a kernel, and that stays a warning under `-Werror`. Complex numbers,
 * `long double` and a function's address, such as `&sinf` in C, are the platform's too, with no
 * warning. To have the platform's functions throughout a target's kernels, define
 * `WEFT_PLATFORM_MATH` for it.
 *
 * Since: 0.1. */
#ifndef WEFT_KERNEL_MATH_H
#define WEFT_KERNEL_MATH_H

#include <weft/kernel/loops.h>

#if defined(WEFT_FOR_CPU_) || defined(WEFT_FOR_SIM_) || defined(WEFT_FOR_CUDA_) ||                 \
    defined(WEFT_FOR_LIBRARY_)
#define WEFT_IN_KERNELS_
#endif

#if (defined(WEFT_FOR_SIM_) || defined(WEFT_FOR_LIBRARY_)) && defined(__GLIBC__) &&                \
    !defined(__CUDA_ARCH__) && !defined(WEFT_PLATFORM_MATH)
#include <weft/math/uncovered.h>
#endif

#include <weft/math.h>

#if defined(WEFT_IN_KERNELS_) && defined(__cplusplus)
#include <cmath>
#include <math.h>
#elif defined(WEFT_IN_KERNELS_)
/* CUDA compiles kernels as C++, in which sqrt() of a float is a float. In C it would be a double,
 * and what is computed from it would have other bits. */
#include <tgmath.h>
#undef I
#undef complex

/* C's abs() would cut a float or a long down to an int. */
#pragma GCC diagnostic error "-Wabsolute-value"
#endif

#if defined(WEFT_IN_KERNELS_) && !defined(WEFT_PLATFORM_MATH)
#ifdef WEFT_WRITTEN_IN_CXX_
#include <weft/math/cxx_names.h>
#else
#include <weft/math/c_names.h>
#endif

/* Standard C has no sincos(), and glibc's takes only doubles. A file that launches a kernel must
 * still compile its body. */
#elif defined(HUGE_VAL) && !defined(__cplusplus)
void sincos(double x, double *sine, double *cosine); /* NOLINT(readability-redundant-declaration) */
void sincosf(float x, float *sine, float *cosine);   /* NOLINT(readability-redundant-declaration) */
#define sincos(x, s, c) _Generic(*(s), float : sincosf, default : sincos)(x, s, c)
#elif defined(HUGE_VAL) && !defined(__CUDACC__)
static inline void sincos(float x, float *sine, float *cosine) {
  sincosf(x, sine, cosine);
}
#endif

#endif
