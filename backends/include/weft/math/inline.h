/* Part of <weft/math.h>: its functions, written once and compiled for float and for double.
 *
 * They use integers and + - * / sqrt alone, which every processor rounds alike. They fuse no
 * multiply-add, which not every x86 has; and GCC, where it may use one, fuses the products of a
 * kernel's complex arithmetic even when it is told not to. Every branch is free of side effects and
 * reads no table, so that a compiler can vectorise it as a choice between two values. */
#ifndef WEFT_MATH_INLINE_H
#define WEFT_MATH_INLINE_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <weft/export.h>

#ifdef __CUDACC__
#define WEFT_MATH_ static __forceinline__ WEFT_UNUSED __host__ __device__
#else
#define WEFT_MATH_ static inline __attribute__((always_inline, unused))
#endif

#include <weft/math/coefficients.h>
#include <weft/math/large_angles.h>

/* The names that the generic source uses:
 *
 *   real, word   the floating-point type, and the unsigned integer of its size
 *   pair         an unevaluated sum of two reals, for twice the precision
 *   F(name)      a function for that type
 *   K(NAME)      a constant for that type */
#pragma push_macro("real")
#pragma push_macro("word")
#pragma push_macro("pair")
#pragma push_macro("F")
#pragma push_macro("K")
#undef real
#undef word
#undef pair
#undef F
#undef K

#define pair F(sum)

#define real float
#define word uint32_t
#define F(name) weft_##name##_f32_
#define K(name) WEFT_##name##_F32_
#define WEFT_FRACTION_BITS_F32_ 23
#define WEFT_BIAS_F32_ 127
#define WEFT_SQRT_F32_ sqrtf
#define WEFT_ABS_F32_ fabsf
#include <weft/math/generic.h>
#undef real
#undef word
#undef F
#undef K

#define real double
#define word uint64_t
#define F(name) weft_##name##_f64_
#define K(name) WEFT_##name##_F64_
#define WEFT_FRACTION_BITS_F64_ 52
#define WEFT_BIAS_F64_ 1023
#define WEFT_SQRT_F64_ sqrt
#define WEFT_ABS_F64_ fabs
#include <weft/math/generic.h>

#pragma pop_macro("real")
#pragma pop_macro("word")
#pragma pop_macro("pair")
#pragma pop_macro("F")
#pragma pop_macro("K")

/* In a double, the squares of floats neither overflow nor round. */
WEFT_MATH_ float weft_hypot_f32_(float x, float y) {
  const float length = (float)sqrt((double)x * (double)x + (double)y * (double)y);
  return fabsf(x) == INFINITY || fabsf(y) == INFINITY ? INFINITY : weft_one_nan_f32_(length);
}

WEFT_MATH_ double weft_hypot_f64_(double x, double y) {
  /* Not the sum: GCC 13 infers from a test of it that neither is infinite, although NaN + inf
   * fails the test too. */
  const double size = weft_at_least_f64_(fabs(x), fabs(y)), infinity = (double)INFINITY;
  const double shift = size > 0x1p400 ? -600 : size < 0x1p-400 ? 600 : 0;
  const double a = x * weft_power_of_two_f64_(shift), b = y * weft_power_of_two_f64_(shift);
  const double length = sqrt(a * a + b * b) * weft_power_of_two_f64_(-shift);
  return fabs(x) == infinity || fabs(y) == infinity ? infinity : weft_one_nan_f64_(length);
}

#endif
