/* Mathematical functions that give the same bits on every processor. In a kernel, the plain names
 * such as `sin` mean these. Elsewhere those are the C library's, so use these names in host code
 * that must match a kernel or another machine, and `sqrtf` for the root of a float.
 *
 * Each is within 2 units in the last place for all arguments, and follows C's rules for zeros,
 * infinities and NaNs. None sets `errno`, and all give the one NaN that is `NAN`. They use no fused
 * multiply-add, which not every processor has.
 *
 * In host code they are calls into the library. A file that is compiled with a kernel's options can
 * define `WEFT_INLINE_MATH` before its first include to have them inline. With AVX2, at `-O2` or
 * `-O3`, GCC then vectorises a loop of any of them, unless it calls `sin`, `cos` or `tan` under an
 * `if`.
 *
 * Hooks: any, or outside a job; in kernels and in host code.
 * Threads: any.
 * Pointers: it keeps none.
 * Since: 0.2. */
#ifndef WEFT_MATH_H
#define WEFT_MATH_H

#include <weft/export.h>

/* Circular functions
 *
 * Angles are in radians.
 *
 *   double weft_sin(double x);                         the sine
 *   float weft_sinf(float x);                          the sine
 *   double weft_cos(double x);                         the cosine
 *   float weft_cosf(float x);                          the cosine
 *   void weft_sincos(double x, double *s, double *c);  sine to `*s`, cosine to `*c`
 *   void weft_sincosf(float x, float *s, float *c);    sine to `*s`, cosine to `*c`
 *   double weft_tan(double x);                         the tangent
 *   float weft_tanf(float x);                          the tangent
 *   double weft_asin(double x);                        the angle whose sine is x
 *   float weft_asinf(float x);                         the angle whose sine is x
 *   double weft_acos(double x);                        the angle whose cosine is x
 *   float weft_acosf(float x);                         the angle whose cosine is x
 *   double weft_atan(double x);                        the angle whose tangent is x
 *   float weft_atanf(float x);                         the angle whose tangent is x
 *   double weft_atan2(double y, double x);             the angle of the point (x, y)
 *   float weft_atan2f(float y, float x);               the angle of the point (x, y) */

/* Exponentials and logarithms
 *
 * The natural logarithm of a double is weft_logd(), since weft_log() writes a message.
 *
 *   double weft_exp(double x);            e to the power x
 *   float weft_expf(float x);             e to the power x
 *   double weft_exp2(double x);           2 to the power x
 *   float weft_exp2f(float x);            2 to the power x
 *   double weft_expm1(double x);          exp(x) - 1, precise near 0
 *   float weft_expm1f(float x);           exp(x) - 1, precise near 0
 *   double weft_logd(double x);           the natural logarithm
 *   float weft_logf(float x);             the natural logarithm
 *   double weft_log2(double x);           the logarithm to base 2
 *   float weft_log2f(float x);            the logarithm to base 2
 *   double weft_log10(double x);          the logarithm to base 10
 *   float weft_log10f(float x);           the logarithm to base 10
 *   double weft_log1p(double x);          log(1 + x), precise near 0
 *   float weft_log1pf(float x);           log(1 + x), precise near 0
 *   double weft_pow(double x, double y);  x to the power y
 *   float weft_powf(float x, float y);    x to the power y */

/* Hyperbolic functions
 *
 *   double weft_sinh(double x);   the hyperbolic sine
 *   float weft_sinhf(float x);    the hyperbolic sine
 *   double weft_cosh(double x);   the hyperbolic cosine
 *   float weft_coshf(float x);    the hyperbolic cosine
 *   double weft_tanh(double x);   the hyperbolic tangent
 *   float weft_tanhf(float x);    the hyperbolic tangent
 *   double weft_asinh(double x);  the inverse of sinh
 *   float weft_asinhf(float x);   the inverse of sinh
 *   double weft_acosh(double x);  the inverse of cosh
 *   float weft_acoshf(float x);   the inverse of cosh
 *   double weft_atanh(double x);  the inverse of tanh
 *   float weft_atanhf(float x);   the inverse of tanh */

/* Other functions
 *
 * In a minimum or maximum, a NaN loses to any number, and -0 is less than +0.
 *
 *   double weft_hypot(double x, double y);  the length of the vector (x, y)
 *   float weft_hypotf(float x, float y);    the length of the vector (x, y)
 *   double weft_cbrt(double x);             the cube root
 *   float weft_cbrtf(float x);              the cube root
 *   double weft_erf(double x);              the error function
 *   float weft_erff(float x);               the error function
 *   double weft_fmin(double x, double y);   the lesser of the two
 *   float weft_fminf(float x, float y);     the lesser of the two
 *   double weft_fmax(double x, double y);   the greater of the two
 *   float weft_fmaxf(float x, float y);     the greater of the two */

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
