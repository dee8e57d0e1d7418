/* Part of <weft/math/inline.h>: pow and cbrt. */

/* log(x) for a positive, finite x, with the further ten or so bits that pow() needs. */
WEFT_MATH_ pair F(long_log)(real x) {
  real n;
  const real f = F(significand)(x, K(SQRT_HALF), &n) - 1;
  const pair s = F(pair_quotient)(F(pair_of)(f, 0), F(ordered_sum)(2, f));
  const pair z = F(pair_product)(s, s), cube = F(pair_product)(z, s);
  const pair factor =
      F(ordered_sum)(K(TWO_THIRDS_HI), z.hi * F(long_log_polynomial)(z.hi) + K(TWO_THIRDS_LO));
  const pair tail = F(pair_product)(cube, factor), series = F(ordered_sum)(2 * s.hi, tail.hi);
  const pair head = F(ordered_sum)(n * K(LN2_HI), series.hi);
  return F(ordered_sum)(head.hi, head.lo + (series.lo + (2 * s.lo + tail.lo) + n * K(LN2_LO)));
}

WEFT_MATH_ real F(pair_exp)(pair x) {
  real n;
  const real bounded = F(within)(x.hi, K(EXP_LIMIT));
  const pair reduced = F(reduce_by_ln2)(bounded, &n);
  const pair r = F(pair_of)(reduced.hi, reduced.lo + (bounded == x.hi ? x.lo : 0));
  const pair head = F(ordered_sum)(1, r.hi);
  return F(scale)(head.hi + (head.lo + F(exp_tail)(r)), n);
}

/* How far a >= 0 is from an integer. */
WEFT_MATH_ real F(excess)(real a) {
  const real whole = F(power_of_two)(K(FRACTION_BITS)), bounded = F(at_most)(a, whole);
  return bounded - ((bounded + whole) - whole);
}

WEFT_MATH_ real F(pow)(real x, real y) {
  /* From here on y is even, and the result is 0, 1 or infinity, as it is for an infinite y. */
  const real exponent = F(within)(y, F(power_of_two)(K(FRACTION_BITS) + 12));
  const real a = F(abs)(x), infinity = F(infinity)();
  const real general = F(pair_exp)(F(pair_product)(F(long_log)(a), F(pair_of)(exponent, 0)));
  const real of_zero = y < 0 ? infinity : 0, of_infinity = y < 0 ? 0 : infinity;
  const real size = a == 0 ? of_zero : a == infinity ? of_infinity : general;

  const real fraction = F(excess)(F(abs)(exponent)), of_half = F(excess)(F(abs)(exponent) / 2);
  const real of_integer = F(flip)(size, of_half != 0 ? F(bits)(x) : 0);
  const real of_fraction = F(nan_unless)((x >= 0) | (x == -infinity), size);
  const real result = F(nan_unless)((x == x) & (y == y), fraction == 0 ? of_integer : of_fraction);
  return ((x == 1) | (y == 0)) ? 1 : result;
}

WEFT_MATH_ real F(cbrt)(real x) {
  const real a = F(abs)(x), third = (real)1 / 3;
  real exponent;
  const real significand = F(significand)(a, 1, &exponent), n = F(nearest)((exponent - 1) * third);
  const real m = significand * F(power_of_two)(exponent - 3 * n); /* in [1, 8) */

  /* A step of Halley's method, cut so short that its cube is exact; then the binomial series. */
  const real guess = F(cbrt_polynomial)(m), near = guess * guess * guess;
  const real root = F(leading)(guess * (near + 2 * m) / (2 * near + m), 3);
  const real cube = root * root * root, d = (m - cube) / cube;
  const real series = third + d * ((real)-1 / 9 + d * ((real)5 / 81 + d * ((real)-10 / 243)));
  const real result = (root + root * d * series) * F(power_of_two)(n);
  return F(nan_unless)(x == x, ((a == 0) | (a == F(infinity)())) ? x : F(flip)(result, F(bits)(x)));
}
