/* Mathematical functions that give the same bits on every processor: see docs/math.md. Each is
 * C's function of that name, except that it sets no errno. Thread-safe.
 *
 *   weft_sin, _cos, _sincos, _tan, _asin, _acos, _atan, _atan2
 *   weft_exp, _exp2, _expm1, _logd, _log2, _log10, _log1p, _pow
 *   weft_sinh, _cosh, _tanh, _asinh, _acosh, _atanh
 *   weft_hypot, _cbrt, _erf, _fmin, _fmax
 *
 * These take doubles; weft_sinf, weft_logf and so on take floats. (weft_log() writes a message.)
 * In a kernel the plain names mean these. */
#ifndef WEFT_MATH_H
#define WEFT_MATH_H

#include <weft/export.h>

/* clang-format off */
#define WEFT_UNARY_FUNCTIONS_(X)                                                                   \
  X(sin) X(cos) X(tan) X(asin) X(acos) X(atan)                                                     \
  X(exp) X(exp2) X(expm1) X(log) X(log2) X(log10) X(log1p)                                         \
  X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) X(cbrt) X(erf)
#define WEFT_BINARY_FUNCTIONS_(X) X(atan2) X(pow) X(hypot) X(fmin) X(fmax)
/* clang-format on */

/* The name of a function for doubles: weft_NAME, or weft_logd. */
#define WEFT_DOUBLE_(name) WEFT_UNLESS_RENAMED_(WEFT_RENAMED_##name, weft_##name, )
#define WEFT_RENAMED_log , weft_logd
#define WEFT_UNLESS_RENAMED_(...) WEFT_SECOND_OF_(__VA_ARGS__)
#define WEFT_SECOND_OF_(first, second, ...) second

/* See <weft/math/large_angles.h>. */
#ifndef __CUDA_ARCH__
WEFT_API float weft_large_angle_f32_(float a);
WEFT_API double weft_large_angle_f64_(double a);
#endif

/* Where speed counts, the functions are inlined. Other code calls the library's, which its own
 * compiler options, such as -ffast-math or a fused multiply-add, cannot change. */
#if defined(WEFT_DEFINE_MATH_)
#include <weft/math/inline.h>
#define WEFT_MATH_ENTRY_(signature, body)                                                          \
  WEFT_API signature;                                                                              \
  signature {                                                                                      \
    body;                                                                                          \
  }
#elif defined(__CUDA_ARCH__) ||                                                                    \
    ((defined(WEFT_FOR_CPU_) || defined(WEFT_INLINE_MATH)) && defined(__OPTIMIZE__) &&             \
     !defined(__ASSOCIATIVE_MATH__) && !defined(__RECIPROCAL_MATH__) &&                            \
     !defined(__NO_SIGNED_ZEROS__) && !__FINITE_MATH_ONLY__)
#include <weft/math/inline.h>
#define WEFT_MATH_ENTRY_(signature, body)                                                          \
  WEFT_MATH_ signature {                                                                           \
    body;                                                                                          \
  }
#elif defined(__CUDACC__)
#define WEFT_MATH_ENTRY_(signature, body) WEFT_API __host__ __device__ signature;
#else
#define WEFT_MATH_ENTRY_(signature, body) WEFT_API signature;
#endif

#define WEFT_UNARY_ENTRIES_(name)                                                                  \
  WEFT_MATH_ENTRY_(float weft_##name##f(float x), return weft_##name##_f32_(x))                    \
  WEFT_MATH_ENTRY_(double WEFT_DOUBLE_(name)(double x), return weft_##name##_f64_(x))
#define WEFT_BINARY_ENTRIES_(name)                                                                 \
  WEFT_MATH_ENTRY_(float weft_##name##f(float x, float y), return weft_##name##_f32_(x, y))        \
  WEFT_MATH_ENTRY_(double weft_##name(double x, double y), return weft_##name##_f64_(x, y))

WEFT_UNARY_FUNCTIONS_(WEFT_UNARY_ENTRIES_)
WEFT_BINARY_FUNCTIONS_(WEFT_BINARY_ENTRIES_)
WEFT_MATH_ENTRY_(void weft_sincosf(float x, float *s, float *c), weft_sincos_f32_(x, s, c))
WEFT_MATH_ENTRY_(void weft_sincos(double x, double *s, double *c), weft_sincos_f64_(x, s, c))

#endif
