/* Part of <weft/math/inline.h>: the bits of a real, and sums and products with their errors. */

WEFT_MATH_ word F(bits)(real x) {
  word bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

WEFT_MATH_ real F(from_bits)(word bits) {
  real x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

WEFT_MATH_ real F(abs)(real x) {
  return K(ABS)(x);
}

WEFT_MATH_ real F(infinity)(void) {
  return (real)INFINITY;
}

/* `x`, negated if the top bit of `sign` is set. */
WEFT_MATH_ real F(flip)(real x, word sign) {
  return F(from_bits)(F(bits)(x) ^ (sign & ~(~(word)0 >> 1)));
}

/* GCC turns `?:` into branches and copies the code around them, and then may fail to vectorise. */
WEFT_MATH_ real F(choose)(bool first, real a, real b) {
#ifdef __CUDA_ARCH__
  return first ? a : b;
#else
  const word mask = (word)0 - first;
  return F(from_bits)((F(bits)(a) & mask) | (F(bits)(b) & ~mask));
#endif
}

/* Processors differ in the sign and payload of the NaNs that they compute. */
WEFT_MATH_ real F(nan_unless)(bool defined, real x) {
  const word quiet_nan = (word)(4 * K(BIAS) + 3) << (K(FRACTION_BITS) - 1);
  return F(choose)(defined, x, F(from_bits)(quiet_nan));
}

WEFT_MATH_ real F(one_nan)(real x) {
  return F(nan_unless)(x == x, x);
}

/* These let a NaN in `x` through. */
WEFT_MATH_ real F(at_most)(real x, real limit) {
  return limit < x ? limit : x;
}

WEFT_MATH_ real F(at_least)(real x, real limit) {
  return limit > x ? limit : x;
}

WEFT_MATH_ real F(within)(real x, real limit) {
  return F(at_least)(F(at_most)(x, limit), -limit);
}

/* Adding this to a small number rounds it to an integer, and leaves that in the sum's low bits. */
WEFT_MATH_ real F(rounder)(void) {
  return (real)((word)3 << (K(FRACTION_BITS) - 1));
}

WEFT_MATH_ real F(nearest)(real x) {
  return (x + F(rounder)()) - F(rounder)();
}

/* 2^n, for an integer n that makes it a normal number. */
WEFT_MATH_ real F(power_of_two)(real n) {
  return F(from_bits)(F(bits)(n + (F(rounder)() + K(BIAS))) << K(FRACTION_BITS));
}

/* x 2^n. It takes two steps, so that the result can overflow or be subnormal. */
WEFT_MATH_ real F(scale)(real x, real n) {
  const word both = F(bits)(n + (F(rounder)() + 2 * K(BIAS))), first = both >> 1;
  return x * F(from_bits)(first << K(FRACTION_BITS)) *
         F(from_bits)((both - first) << K(FRACTION_BITS));
}

/* Writes a positive `x` as 2^exponent times a result in [least, 2 least), for 1/2 < least <= 1. */
WEFT_MATH_ real F(significand)(real x, real least, real *exponent) {
  const bool subnormal = x < F(power_of_two)(1 - K(BIAS));
  const word bits = F(bits)(x * (subnormal ? F(power_of_two)(K(FRACTION_BITS)) : 1));
  const word moved = bits + (F(bits)(1) - F(bits)(least));
  const real biased = F(from_bits)(F(bits)(F(rounder)()) | moved >> K(FRACTION_BITS));
  *exponent = biased - (F(rounder)() + (subnormal ? (real)(K(BIAS) + K(FRACTION_BITS)) : K(BIAS)));
  return F(from_bits)((moved & (((word)1 << K(FRACTION_BITS)) - 1)) + F(bits)(least));
}

/* The leading 1/parts of x's significant bits. A product of `parts` such numbers is exact. */
WEFT_MATH_ real F(leading)(real x, int parts) {
  const int precision = K(FRACTION_BITS) + 1;
  return F(from_bits)(F(bits)(x) & ~(word)0 << (precision - precision / parts));
}

typedef struct pair {
  real hi, lo;
} pair;

WEFT_MATH_ pair F(pair_of)(real hi, real lo) {
  const pair both = {hi, lo};
  return both;
}

/* Dekker's Fast2Sum: exact if |a| >= |b|, or a is zero. */
WEFT_MATH_ pair F(ordered_sum)(real a, real b) {
  const real sum = a + b;
  return F(pair_of)(sum, (a - sum) + b);
}

/* Knuth's 2Sum: always exact. */
WEFT_MATH_ pair F(exact_sum)(real a, real b) {
  const real sum = a + b, of_b = sum - a;
  return F(pair_of)(sum, (a - (sum - of_b)) + (b - of_b));
}

/* Dekker's product. */
WEFT_MATH_ pair F(product)(real a, real b) {
  const real a_hi = F(leading)(a, 2), a_lo = a - a_hi, b_hi = F(leading)(b, 2), b_lo = b - b_hi;
  const real hi = a * b;
  return F(pair_of)(hi, (a_hi * b_hi - hi) + a_hi * b_lo + a_lo * b_hi + a_lo * b_lo);
}

WEFT_MATH_ pair F(pair_product)(pair a, pair b) {
  const pair p = F(product)(a.hi, b.hi);
  return F(pair_of)(p.hi, p.lo + (a.hi * b.lo + a.lo * b.hi));
}

WEFT_MATH_ pair F(pair_quotient)(pair a, pair b) {
  const real inverse = 1 / b.hi, q = a.hi * inverse;
  const pair back = F(product)(q, b.hi);
  return F(ordered_sum)(q, ((a.hi - back.hi) - back.lo + (a.lo - q * b.lo)) * inverse);
}

/* For a > 0. */
WEFT_MATH_ pair F(pair_root)(pair a) {
  const real root = K(SQRT)(a.hi);
  const pair back = F(product)(root, root);
  return F(pair_of)(root, ((a.hi - back.hi) - back.lo + a.lo) / (root + root));
}

/* IEEE 754's minimumNumber and maximumNumber: a NaN loses, and -0 is less than +0. */
WEFT_MATH_ real F(fmin)(real x, real y) {
  const real least = x < y || y != y ? x : y;
  return F(one_nan)(x == y ? F(from_bits)(F(bits)(x) | F(bits)(y)) : least);
}

WEFT_MATH_ real F(fmax)(real x, real y) {
  const real most = x > y || y != y ? x : y;
  return F(one_nan)(x == y ? F(from_bits)(F(bits)(x) & F(bits)(y)) : most);
}
