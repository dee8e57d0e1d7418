/* Part of <weft/math/inline.h>: the circular functions and their inverses. */

/* Writes a >= 0 as n pi/2 plus the result, which is within pi/4 of zero. The last two bits of n
 * become the top bits of `quadrant`. This is Cody and Waite's reduction, with four parts, and holds
 * below LARGE_ANGLE. */
WEFT_MATH_ pair F(reduce_small_angle)(real a, word *quadrant) {
  const real shifted = a * K(TWO_OVER_PI) + F(rounder)(), n = shifted - F(rounder)();
  const pair r = F(ordered_sum)(a - n * K(HALF_PI_1) - n * K(HALF_PI_2), n * -K(HALF_PI_3));
  *quadrant = F(bits)(shifted) << (8 * sizeof(word) - 2);
  return F(pair_of)(r.hi, r.lo - n * K(HALF_PI_4));
}

/* The same for any size. */
WEFT_MATH_ pair F(reduce_angle)(real a, word *quadrant) {
  const int to_top = 8 * sizeof(word) - 2;
  const pair r = F(reduce_small_angle)(a, quadrant);
#ifdef WEFT_VECTOR_CALLS_
  /* GCC vectorises a call only if it is unconditional, so a mask chooses and not a branch. */
  const word packed = F(bits)(F(large_angle)(a)), small = (word)0 - (packed == 0);
#else
  const word packed = a < K(LARGE_ANGLE) ? 0 : F(bits)(F(large_angle)(a));
  const word small = a < K(LARGE_ANGLE) ? ~(word)0 : 0;
#endif
  const word tag = packed << 1 >> to_top << to_top;
  *quadrant = (*quadrant & small) | tag;
  const word large = (packed ^ tag >> 1) | (word)1 << (to_top - 1);
  return F(pair_of)(F(from_bits)((F(bits)(r.hi) & small) | (large & ~small)),
                    F(from_bits)(F(bits)(r.lo) & small));
}

/* sin(r + quadrant pi/2) */
WEFT_MATH_ real F(sine_in)(word quadrant, pair r) {
  const real z = r.hi * r.hi;
  const real sine = r.hi + (r.hi * z * F(sin_polynomial)(z) + r.lo);
  const real cosine = 1 - (0.5f * z - (z * z * F(cos_polynomial)(z) - r.hi * r.lo));
  const word odd = (word)0 - (quadrant << 1 >> (8 * sizeof(word) - 1));
  return F(flip)(F(from_bits)((F(bits)(cosine) & odd) | (F(bits)(sine) & ~odd)), quadrant);
}

/* From the reduction of |x|. */
WEFT_MATH_ void F(reduced_sincos)(real x, word quadrant, pair r, real *sine, real *cosine) {
  const word right_angle = (word)1 << (8 * sizeof(word) - 2);
  *sine = F(flip)(F(sine_in)(quadrant, r), F(bits)(x));
  *cosine = F(sine_in)(quadrant + right_angle, r);
}

/* For a caller that knows |x| to be below LARGE_ANGLE. A loop over it has no call. */
WEFT_MATH_ void F(small_sincos)(real x, real *sine, real *cosine) {
  word quadrant;
  const pair r = F(reduce_small_angle)(F(abs)(x), &quadrant);
  F(reduced_sincos)(x, quadrant, r, sine, cosine);
}

WEFT_MATH_ void F(sincos)(real x, real *sine, real *cosine) {
  const bool finite = F(abs)(x) < F(infinity)();
  word quadrant;
  const pair r = F(reduce_angle)(F(abs)(x), &quadrant);
  F(reduced_sincos)(x, quadrant, r, sine, cosine);
  *sine = F(nan_unless)(finite, *sine);
  *cosine = F(nan_unless)(finite, *cosine);
}

WEFT_MATH_ real F(sin)(real x) {
  real sine, cosine;
  F(sincos)(x, &sine, &cosine);
  return sine;
}

WEFT_MATH_ real F(cos)(real x) {
  real sine, cosine;
  F(sincos)(x, &sine, &cosine);
  return cosine;
}

WEFT_MATH_ real F(tan)(real x) {
  word quadrant;
  const pair reduced = F(reduce_angle)(F(abs)(x), &quadrant);
  const pair r = F(ordered_sum)(reduced.hi, reduced.lo), square = F(product)(r.hi, r.hi);
  const real z = square.hi;
  const pair s = F(ordered_sum)(
      r.hi, r.hi * (z * F(sin_polynomial)(z) - square.lo * ((real)1 / 6)) + r.lo * (1 - 0.5f * z));
  const pair head = F(ordered_sum)(1, -0.5f * z);
  const pair c = F(ordered_sum)(head.hi, z * z * F(cos_polynomial)(z) +
                                             (head.lo - 0.5f * square.lo - r.hi * r.lo));
  const bool odd = quadrant << 1 != 0;
  const pair ratio = F(pair_quotient)(F(pair_of)(odd ? c.hi : s.hi, odd ? c.lo : s.lo),
                                      F(pair_of)(odd ? s.hi : c.hi, odd ? s.lo : c.lo));
  return F(nan_unless)(F(abs)(x) < F(infinity)(), F(flip)(ratio.hi, F(bits)(x) ^ quadrant << 1));
}

/* eighths pi/4 + t + tail, for up to four eighths of a turn. */
WEFT_MATH_ real F(assemble_angle)(real eighths, real t, real tail) {
  const pair head = F(ordered_sum)(eighths * K(QUARTER_PI_HI), t);
  return head.hi + (eighths * K(QUARTER_PI_LO) + tail + head.lo);
}

/* asin(a) up to 1/2, and from there on acos(a) = 2 asin(sqrt((1 - a) / 2)). */
WEFT_MATH_ pair F(small_arc)(real a) {
  const real z = a > 0.5f ? 0.5f - 0.5f * a : a * a, t = a > 0.5f ? 2 * K(SQRT)(z) : a;
  return F(pair_of)(t, t * z * F(asin_polynomial)(z));
}

WEFT_MATH_ real F(asin)(real x) {
  const real a = F(abs)(x);
  const pair t = F(small_arc)(a);
  const real angle = a > 0.5f ? F(assemble_angle)(2, -t.hi, -t.lo) : t.hi + t.lo;
  return F(nan_unless)(a <= 1, F(flip)(angle, F(bits)(x)));
}

WEFT_MATH_ real F(acos)(real x) {
  const real a = F(abs)(x), eighths = a > 0.5f ? 2 - F(flip)(2, F(bits)(x)) : 2;
  const pair t = F(small_arc)(a);
  const word sign = a > 0.5f ? F(bits)(x) : ~F(bits)(x);
  const real angle = F(assemble_angle)(eighths, F(flip)(t.hi, sign), F(flip)(t.lo, sign));
  return F(nan_unless)(a <= 1, angle);
}

WEFT_MATH_ real F(atan2)(real y, real x) {
  const real up = F(abs)(y), across = F(abs)(x);
  const real least = F(choose)(across < up, across, up), most = F(choose)(across < up, up, across);

  /* Near the diagonal, the angle is taken from there. Halving keeps the sum finite. */
  const bool diagonal = least + least > most;
  const real half = F(choose)(most > 1, 0.5f, 1);
  const real rise = F(choose)(diagonal, (least - most) * half, least);
  const real run = F(choose)(diagonal, least * half + most * half, most);
  const real ratio = rise / run; /* NaN for two zeros or two infinities */
  const real first = F(choose)(diagonal | (least == F(infinity)()), 1, 0);

  /* Mirror in the diagonal, then in the y axis. */
  const word steep = F(bits)(across) - F(bits)(up);
  const real eighths = 2 - F(flip)(1 + F(flip)(1 - first, steep), F(bits)(x));
  const real t = F(flip)(F(choose)(ratio == ratio, ratio, 0), steep ^ F(bits)(x)), z = t * t;
  const real angle = F(assemble_angle)(eighths, t, t * z * F(atan_polynomial)(z));
  return F(nan_unless)((x == x) & (y == y), F(flip)(angle, F(bits)(y)));
}

WEFT_MATH_ real F(atan)(real x) {
  return F(atan2)(x, 1);
}
