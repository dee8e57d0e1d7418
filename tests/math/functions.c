#include "functions.h"

#include <float.h>

#include "function_kernels.h"
#include "support.h"

#define ADAPT(name, float_call, double_call)                                                       \
  static float name##_of_floats(float x, float y WEFT_UNUSED) {                                    \
    float sine WEFT_UNUSED, cosine WEFT_UNUSED;                                                    \
    return float_call;                                                                             \
  }                                                                                                \
  static double name##_of_doubles(double x, double y WEFT_UNUSED) {                                \
    double sine WEFT_UNUSED, cosine WEFT_UNUSED;                                                   \
    return double_call;                                                                            \
  }
#define ADAPT_UNARY(name) ADAPT(name, weft_##name##f(x), WEFT_DOUBLE_(name)(x))
#define ADAPT_BINARY(name) ADAPT(name, weft_##name##f(x, y), weft_##name(x, y))
#define ADAPT_SINCOS(which)                                                                        \
  ADAPT(sincos_##which, (weft_sincosf(x, &sine, &cosine), which),                                  \
        (weft_sincos(x, &sine, &cosine), which))
WEFT_UNARY_FUNCTIONS_(ADAPT_UNARY)
WEFT_BINARY_FUNCTIONS_(ADAPT_BINARY)
ADAPT_SINCOS(sine)
ADAPT_SINCOS(cosine)

#define ENTRY(name, binary)                                                                        \
  {#name,                                                                                          \
   binary,                                                                                         \
   name##_of_floats,                                                                               \
   name##_of_doubles,                                                                              \
   name##_floats_launch_,                                                                          \
   name##_doubles_launch_},
#define UNARY(name) ENTRY(name, false)
#define BINARY(name) ENTRY(name, true)
const function functions[] = {WEFT_UNARY_FUNCTIONS_(UNARY) UNARY(sincos_sine) UNARY(sincos_cosine)
                                  WEFT_BINARY_FUNCTIONS_(BINARY){0}};

static double special_value(bool floats, uint64_t index) {
  const double ulp = floats ? FLT_EPSILON : DBL_EPSILON, most = floats ? FLT_MAX : DBL_MAX;
  const double least = floats ? FLT_MIN : DBL_MIN;
  /* Of all numbers of its type, each is the nearest to a multiple of pi/2. */
  const double hardest_angle = floats ? 0x1.f37c8ap+95 : 0x1.6ac5b262ca1ffp+849;
  const double values[SPECIAL_VALUES / 2] = {0,
                                             INFINITY,
                                             NAN,
                                             least * ulp,
                                             least * (1 - ulp),
                                             least,
                                             sqrt(least),
                                             ulp,
                                             0.5,
                                             0.75,
                                             1 - ulp / 2,
                                             1,
                                             1 + ulp,
                                             1.5,
                                             2,
                                             3,
                                             8,
                                             1000,
                                             M_PI / 4,
                                             M_PI / 2,
                                             M_PI,
                                             hardest_angle,
                                             log(most),
                                             log(most) + M_LN2,
                                             log(least * ulp),
                                             log2(most),
                                             1 / ulp - 0.5,
                                             1 / ulp + 1,
                                             2 / ulp,
                                             sqrt(most),
                                             most / 2,
                                             most};
  return index % 2 ? -values[index / 2] : values[index / 2];
}

static double between(uint64_t *state, double low, double high) {
  return low + (high - low) * (double)(test_random(state) >> 11) * 0x1p-53;
}

/* Most numbers are huge or tiny, so most draws aim where the functions are hard. */
static double draw(bool floats, uint64_t *state) {
  const double sign = test_random(state) % 2 ? 1 : -1, digits = floats ? 24 : 53;
  const double range = floats ? 128 : 1024;
  switch (test_random(state) % 8) {
  case 0: return sign * exp2(between(state, -range - digits, range));
  case 1: return sign * exp2(between(state, -digits, digits));
  case 2: return sign * (1 + between(state, -1, 1) * exp2(between(state, -digits, 0)));
  case 3: return sign * round(exp2(between(state, 0, 24))) * (M_PI / 2);
  case 4: return between(state, -range - digits, range);
  case 5: return between(state, -7, 7);
  case 6: return between(state, -2, 2);
  default: return between(state, -1, 1);
  }
}

void input_at(const function *f, bool floats, uint64_t index, double *x, double *y) {
  uint64_t state = index;
  state = test_random(&state);
  *x =
      index < SPECIAL_INPUTS ? special_value(floats, index % SPECIAL_VALUES) : draw(floats, &state);
  *y =
      index < SPECIAL_INPUTS ? special_value(floats, index / SPECIAL_VALUES) : draw(floats, &state);
  if (floats) *x = (float)*x;
  if (index >= SPECIAL_INPUTS && index % 2) {
    if (strcmp(f->name, "pow") != 0) {
      *y = *x * between(&state, -4, 4);
    } else { /* a result anywhere in the type's range, and at times a whole exponent */
      *y = (floats ? between(&state, -150, 128) : between(&state, -1075, 1024)) / log2(fabs(*x));
      if (*x < 0) *y = round(*y);
    }
  }
  if (floats) *y = (float)*y;
}
