/* Part of <weft/math/inline.h>: exponentials, and the functions that are made from them. */

/* Writes `x` as n ln 2 plus the result, which is within ln 2 / 2 of zero. */
WEFT_MATH_ pair F(reduce_by_ln2)(real x, real *n) {
  *n = F(nearest)(x * K(LOG2_E));
  return F(pair_of)(x - *n * K(LN2_HI), *n * -K(LN2_LO));
}

/* exp(r) - 1 - r.hi, for a reduced r. */
WEFT_MATH_ real F(exp_tail)(pair r) {
  const real x = r.hi + r.lo;
  return x * x * F(exp_polynomial)(x) + r.lo;
}

WEFT_MATH_ real F(exp)(real x) {
  real n;
  const pair r = F(reduce_by_ln2)(F(within)(x, K(EXP_LIMIT)), &n);
  return F(one_nan)(F(scale)(1 + (r.hi + F(exp_tail)(r)), n));
}

WEFT_MATH_ real F(exp2)(real x) {
  const real bounded = F(within)(x, K(EXP_LIMIT) * K(LOG2_E)), n = F(nearest)(bounded);
  const real r = (bounded - n) * K(LN2);
  return F(one_nan)(F(scale)(1 + (r + r * r * F(exp_polynomial)(r)), n));
}

/* 2^n (exp(r) - 2^-n) */
WEFT_MATH_ real F(expm1)(real x) {
  const real negligible = 2 * K(FRACTION_BITS);
  real n;
  const pair r = F(reduce_by_ln2)(F(at_least)(F(at_most)(x, K(EXP_LIMIT)), -negligible), &n);
  const pair lead = F(exact_sum)(1, -F(power_of_two)(-F(at_most)(n, negligible)));
  const pair head = F(ordered_sum)(lead.hi, r.hi);
  const real result = F(scale)(head.hi + (F(exp_tail)(r) + (head.lo + lead.lo)), n);
  return F(one_nan)(x == 0 ? x : result);
}

/* (exp(a) + sign exp(-a)) / 2, for a >= 0. With m = sign 4^-n, that is
 * 2^(n-1) ((1 + m) cosh r + (1 - m) sinh r), which needs no division. */
WEFT_MATH_ real F(hyperbolic)(real a, real sign) {
  real n;
  const pair r = F(reduce_by_ln2)(F(at_most)(a, K(EXP_LIMIT)), &n);
  const real m = sign * F(power_of_two)(-2 * F(at_most)(n, K(FRACTION_BITS)));
  const real x = r.hi + r.lo, z = x * x;
  const real even = z * F(cosh_polynomial)(z), odd = x * z * F(sinh_polynomial)(z) + r.lo;
  const pair lead = F(ordered_sum)(1, m);
  const real tail = (lead.hi * even + (1 - m) * odd) + (lead.lo - m * r.hi);
  return F(scale)((lead.hi + r.hi) + tail, n - 1);
}

WEFT_MATH_ real F(sinh)(real x) {
  return F(one_nan)(F(flip)(F(hyperbolic)(F(abs)(x), -1), F(bits)(x)));
}

WEFT_MATH_ real F(cosh)(real x) {
  return F(one_nan)(F(hyperbolic)(F(abs)(x), 1));
}

WEFT_MATH_ real F(tanh)(real x) {
  const real a = F(abs)(x), z = a * a;
  const real result = a < 0.75f ? a + a * z * F(tanh_polynomial)(z) : 1 - 2 / (F(exp)(a + a) + 1);
  return F(one_nan)(F(flip)(result, F(bits)(x)));
}

WEFT_MATH_ real F(erf)(real x) {
  const real a = F(at_most)(F(abs)(x), K(ERF_LIMIT));
  const real result =
      a < 1 ? a + a * F(erf_polynomial)(a * a) : 1 - F(exp)(F(erfc_polynomial)(a - 1));
  return F(one_nan)(F(flip)(result, F(bits)(x)));
}
