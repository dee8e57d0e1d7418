/* Holds the library's functions to MPFR's, which also follow C's rules for special values.
 * WEFT_TEST_SAMPLES sets the number of inputs. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/math.h>

#include <mpfr.h>

#include "functions.h"
#include "support.h"

static void exact(const char *name, mpfr_t result, const mpfr_t x, const mpfr_t y) {
#define mpfr_sincos_sine mpfr_sin
#define mpfr_sincos_cosine mpfr_cos
#define mpfr_fmin mpfr_min
#define mpfr_fmax mpfr_max
#define UNARY(f)                                                                                   \
  if (strcmp(name, #f) == 0) mpfr_##f(result, x, MPFR_RNDN);
#define BINARY(f)                                                                                  \
  if (strcmp(name, #f) == 0) mpfr_##f(result, x, y, MPFR_RNDN);
  WEFT_UNARY_FUNCTIONS_(UNARY)
  UNARY(sincos_sine) UNARY(sincos_cosine) WEFT_BINARY_FUNCTIONS_(BINARY)
}

/* Infinite for a wrong sign, or if a NaN, infinity or zero is due and something else comes. */
static double error_in_ulp(double got, mpfr_t wanted, bool floats) {
  if (mpfr_nan_p(wanted) || isnan(got)) return mpfr_nan_p(wanted) && isnan(got) ? 0 : INFINITY;
  if (!signbit(got) != !mpfr_signbit(wanted)) return INFINITY;
  const double rounded = floats ? mpfr_get_flt(wanted, MPFR_RNDN) : mpfr_get_d(wanted, MPFR_RNDN);
  if (isinf(rounded) || mpfr_zero_p(wanted)) return got == rounded ? 0 : INFINITY;
  const long ulp = mpfr_get_exp(wanted) - (floats ? 24 : 53), least = floats ? -149 : -1074;
  mpfr_sub_d(wanted, wanted, got, MPFR_RNDN);
  mpfr_div_2si(wanted, wanted, ulp > least ? ulp : least, MPFR_RNDN);
  return fabs(mpfr_get_d(wanted, MPFR_RNDN));
}

static double worst_error(const function *f, bool floats, uint64_t samples) {
  MPFR_DECL_INIT(big_x, 53);
  MPFR_DECL_INIT(big_y, 53);
  MPFR_DECL_INIT(wanted, 64);
  double worst = -1, worst_x = 0, worst_y = 0;
  for (uint64_t i = 0; i < SPECIAL_INPUTS + samples; i++) {
    if (i == SPECIAL_VALUES && !f->binary) i = SPECIAL_INPUTS;
    double x, y;
    input_at(f, floats, i, &x, &y);
    mpfr_set_d(big_x, x, MPFR_RNDN);
    mpfr_set_d(big_y, y, MPFR_RNDN);
    exact(f->name, wanted, big_x, big_y);
    const double got = floats ? f->of_floats((float)x, (float)y) : f->of_doubles(x, y);
    const double error = error_in_ulp(got, wanted, floats);
    if (error > worst) worst = error, worst_x = x, worst_y = y;
  }
  printf("%-14s %-7s %.3f ulp at %a", f->name, floats ? "float" : "double", worst, worst_x);
  printf(f->binary ? ", %a\n" : "\n", worst_y);
  return worst;
}

static void every_function_is_within_2_ulp(void **state WEFT_UNUSED) {
  const char *wish = getenv("WEFT_TEST_SAMPLES");
  const uint64_t samples = wish ? strtoull(wish, NULL, 10) : 8000;
  double worst = 0;
  for (const function *f = functions; f->name; f++)
    worst = fmax(worst, fmax(worst_error(f, true, samples), worst_error(f, false, samples)));
  mpfr_free_cache();
  assert_true(worst <= 2);
}

static void results_that_users_count_on_are_exact(void **state WEFT_UNUSED) {
  assert_true(weft_exp(0) == 1 && weft_cos(0) == 1 && weft_cosh(0) == 1);
  assert_true(weft_expf(0) == 1 && weft_cosf(0) == 1 && weft_coshf(0) == 1);
  assert_true(weft_tanh(INFINITY) == 1 && weft_erf(INFINITY) == 1 && weft_expm1(-INFINITY) == -1);
  assert_true(weft_tanhf(INFINITY) == 1 && weft_erff(INFINITY) == 1 &&
              weft_expm1f(-INFINITY) == -1);
  assert_true(weft_atan2(0, -1) == M_PI && weft_acos(-1) == M_PI && weft_asin(1) == M_PI_2);
  assert_true(weft_atan2f(0, -1) == (float)M_PI && weft_acosf(-1) == (float)M_PI);
  assert_true(4 * weft_atan(1) == M_PI && 4 * weft_atanf(1) == (float)M_PI);
  assert_true(weft_hypot(3, 4) == 5 && weft_hypotf(3, 4) == 5);
  for (int n = -1074; n < 1024; n++) {
    const double power = ldexp(1, n);
    assert_true(weft_exp2(n) == power && weft_pow(2, n) == power && weft_log2(power) == n);
    if (n < -149 || n > 127) continue;
    assert_true(weft_exp2f(n) == power && weft_powf(2, n) == power && weft_log2f(power) == n);
  }
  double power = 1;
  for (int n = 0; n <= 22; n++) {
    assert_true(weft_log10(power) == n && weft_pow(10, n) == power);
    if (n <= 10) assert_true(weft_log10f(power) == n && weft_powf(10, n) == power);
    power *= 10;
  }
  for (int n = -255; n < 256; n++) {
    assert_true(weft_pow(n, 2) == n * n && weft_pow(n, 3) == n * n * n &&
                weft_cbrt(n * n * n) == n);
    assert_true(weft_powf(n, 2) == n * n && weft_powf(n, 3) == n * n * n &&
                weft_cbrtf(n * n * n) == n);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_function_is_within_2_ulp),
      cmocka_unit_test(results_that_users_count_on_are_exact),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
