/* Part of <weft/math/inline.h>: logarithms, and the inverse hyperbolic functions. */

/* Writes log(x) as n ln 2 plus the result, whose high part is exact. */
WEFT_MATH_ pair F(reduce_log)(real x, real *n) {
  const real f = F(significand)(x, K(SQRT_HALF), n) - 1;
  const real s = f / (2 + f), z = s * s; /* 1 + f = (1 + s) / (1 - s), and 2s = f - s f */
  return F(pair_of)(f, s * (z * F(log_polynomial)(z) - f));
}

WEFT_MATH_ real F(assemble_log)(real n, real hi, real lo) {
  return n * K(LN2_HI) + (hi + (lo + n * K(LN2_LO)));
}

/* `result` if `x` is positive and finite, or else what every logarithm gives. */
WEFT_MATH_ real F(log_or_special)(real x, real result) {
  return F(nan_unless)(x >= 0, x == 0 ? -F(infinity)() : x == F(infinity)() ? x : result);
}

WEFT_MATH_ real F(log)(real x) {
  real n;
  const pair r = F(reduce_log)(x, &n);
  return F(log_or_special)(x, F(assemble_log)(n, r.hi, r.lo));
}

/* In another base, given the logarithms of 2 and e in it. It is rounded just once at its full
 * size, so that the powers of the base give integers. */
WEFT_MATH_ real F(log_in_base)(real x, pair of_2, pair of_e) {
  real n;
  const pair r = F(reduce_log)(x, &n);
  const real hi = F(leading)(r.hi, 2), lo = (r.hi - hi) + r.lo;
  const pair head = F(ordered_sum)(n * of_2.hi, hi * of_e.hi);
  const real tail = lo * of_e.hi + ((r.hi + r.lo) * of_e.lo + n * of_2.lo + head.lo);
  return F(log_or_special)(x, head.hi + tail);
}

WEFT_MATH_ real F(log2)(real x) {
  return F(log_in_base)(x, F(pair_of)(1, 0), F(pair_of)(K(LOG2_E_HI), K(LOG2_E_LO)));
}

WEFT_MATH_ real F(log10)(real x) {
  return F(log_in_base)(x, F(pair_of)(K(LOG10_2_HI), K(LOG10_2_LO)),
                        F(pair_of)(K(LOG10_E_HI), K(LOG10_E_LO)));
}

/* log(x 2^doublings) */
WEFT_MATH_ real F(pair_log)(pair x, real doublings) {
  real n;
  const pair r = F(reduce_log)(x.hi, &n);
  return F(log_or_special)(x.hi, F(assemble_log)(n + doublings, r.hi, r.lo + x.lo / x.hi));
}

WEFT_MATH_ real F(log1p)(real x) {
  const real result = F(pair_log)(F(exact_sum)(1, x), 0);
  return F(abs)(x) < F(power_of_two)(-K(FRACTION_BITS) - 1) ? x : result;
}

/* Beside 1, the square of a number below this is lost; and 1 is, beside that of its inverse. */
WEFT_MATH_ real F(tiny)(void) {
  const int exponent = K(FRACTION_BITS) / 2 + 2;
  return F(power_of_two)((real)-exponent);
}

/* log(a + sqrt(a^2 + one)), for one = 1 or -1. */
WEFT_MATH_ real F(area)(real a, real one) {
  const pair square = F(product)(a, a), inner = F(exact_sum)(square.hi, one);
  const pair root = F(pair_root)(F(ordered_sum)(inner.hi, inner.lo + square.lo));
  const pair sum = F(exact_sum)(a, root.hi);
  const bool huge = a > 1 / F(tiny)();
  return F(pair_log)(F(pair_of)(huge ? a : sum.hi, huge ? 0 : sum.lo + root.lo), huge ? 1.0f : 0);
}

WEFT_MATH_ real F(asinh)(real x) {
  const real a = F(abs)(x);
  return F(one_nan)(F(flip)(a < F(tiny)() ? a : F(area)(a, 1), F(bits)(x)));
}

WEFT_MATH_ real F(acosh)(real x) {
  return F(nan_unless)(x >= 1, x == 1 ? 0 : F(area)(x, -1));
}

WEFT_MATH_ real F(atanh)(real x) {
  const real a = F(abs)(x);
  const pair ratio = F(pair_quotient)(F(ordered_sum)(1, a), F(ordered_sum)(1, -a));
  const real result = a < F(tiny)() ? a : a == 1 ? F(infinity)() : 0.5f * F(pair_log)(ratio, 0);
  return F(nan_unless)(a <= 1, F(flip)(result, F(bits)(x)));
}
