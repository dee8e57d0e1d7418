/* Part of <weft/math/inline.h>: reduces angles that are too large for Cody and Waite's method.
 *
 * That is rare and needs a table, so it is a call. The call has vector forms, which return at once
 * if no lane needs them, and so a loop of sines still vectorises. A vector form has one result. The
 * remainder is between 2^-63 and 1 (2^-31 for a float), so the top two bits of its exponent are
 * always 01, and the quadrant takes their place. The result is 0 for an angle that is not large. */
#ifndef WEFT_MATH_LARGE_ANGLES_H
#define WEFT_MATH_LARGE_ANGLES_H

#if defined(__CUDA_ARCH__) || defined(WEFT_DEFINE_MATH_)

#ifdef __CUDA_ARCH__
#define WEFT_LARGE_ANGLE_ static __noinline__ WEFT_UNUSED __device__
#define WEFT_LEADING_ZEROS_ __clzll
#else
#define WEFT_LARGE_ANGLE_
#define WEFT_LEADING_ZEROS_ __builtin_clzll
#endif

/* 64 bits of 2/pi, from the one at `first` on. */
WEFT_MATH_ uint64_t weft_two_over_pi_at_(unsigned first) {
  static const uint64_t table[] = {WEFT_TWO_OVER_PI_WORDS_};
  const uint64_t *words = table + first / 64;
  return words[0] << first % 64 | words[1] >> 1 >> (63 - first % 64);
}

/* Payne and Hanek's reduction. Of 2/pi it takes the 192 bits whose product with `a` begins with the
 * quadrant: those before add whole turns, and those after too little to see. */
WEFT_MATH_ double weft_payne_hanek_(double a, uint64_t *quadrant) {
  __extension__ typedef unsigned __int128 wide;
  uint64_t bits;
  memcpy(&bits, &a, sizeof bits);
  const uint64_t significand = (bits << 12 >> 12) | (uint64_t)1 << 52;
  const unsigned first = (unsigned)(bits >> 52) - (1023 + 52) + 62;
  const wide low = (wide)significand * weft_two_over_pi_at_(first + 128);
  const wide turns = (wide)significand * weft_two_over_pi_at_(first + 64) + (low >> 64) +
                     ((wide)(significand * weft_two_over_pi_at_(first)) << 64);

  /* No double is within 2^-62 of a multiple of pi/2, so `size` has a bit in its high word. */
  const wide fraction = turns << 2;
  const uint64_t negative = (uint64_t)(fraction >> 127);
  const wide size = fraction ^ ((wide)0 - negative);
  const int zeros = WEFT_LEADING_ZEROS_((uint64_t)(size >> 64));
  const wide angle = (wide)(uint64_t)(size << zeros >> 64) * WEFT_QUARTER_PI_WORD_;
  const uint64_t unit_bits = negative << 63 | (uint64_t)(1023 - 62 - zeros) << 52;
  double unit;
  memcpy(&unit, &unit_bits, sizeof unit);
  *quadrant = ((uint64_t)(turns >> 126) + negative) % 4;
  return (double)(int64_t)(angle >> 65) * unit;
}

#define WEFT_LARGE_ANGLE_OF_(name, real, word, limit)                                              \
  WEFT_LARGE_ANGLE_ real name(real a) {                                                            \
    if (!(a >= limit && a < (real)INFINITY)) return 0;                                             \
    uint64_t quadrant;                                                                             \
    real remainder = (real)weft_payne_hanek_((double)a, &quadrant);                                \
    word bits;                                                                                     \
    memcpy(&bits, &remainder, sizeof bits);                                                        \
    bits ^= (word)(quadrant ^ 1) << (8 * sizeof bits - 3);                                         \
    memcpy(&remainder, &bits, sizeof bits);                                                        \
    return remainder;                                                                              \
  }
WEFT_LARGE_ANGLE_OF_(weft_large_angle_f32_, float, uint32_t, WEFT_LARGE_ANGLE_F32_)
WEFT_LARGE_ANGLE_OF_(weft_large_angle_f64_, double, uint64_t, WEFT_LARGE_ANGLE_F64_)

#elif defined(__x86_64__) && !defined(__clang__)

#define WEFT_VECTOR_CALLS_
#define WEFT_HAS_VECTOR_FORMS_ WEFT_API __attribute__((const, nothrow, simd("notinbranch")))
WEFT_HAS_VECTOR_FORMS_ float weft_large_angle_f32_(float a);
WEFT_HAS_VECTOR_FORMS_ double weft_large_angle_f64_(double a);

#endif
#endif
