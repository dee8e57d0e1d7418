/* A kernel's functions give the bits of the library's, NaNs too, on every backend and instruction
 * set. */
#include "../backends/rig.h"
#include "functions.h"

enum { N = SPECIAL_INPUTS + 20003 };

#define DEFINE_CHECK(real, plural)                                                                 \
  static void check_##plural(const rig *r, const function *f) {                                    \
    static real x[N], y[N], wanted[N];                                                             \
    for (uint32_t i = 0; i < N; i++) {                                                             \
      double first, second;                                                                        \
      input_at(f, sizeof(real) == sizeof(float), i, &first, &second);                              \
      x[i] = (real)first, y[i] = (real)second;                                                     \
    }                                                                                              \
    memset(&x[N - 1], 0xFF, sizeof(real)); /* NaNs with a payload */                               \
    memset(&y[N - 2], 0xFF, sizeof(real));                                                         \
    for (uint32_t i = 0; i < N; i++) wanted[i] = f->of_##plural(x[i], y[i]);                       \
    real *out = new_block(r->memory, sizeof wanted);                                               \
    assert_ok(f->launch_##plural(r->stream, 64, rig_upload(r, x, sizeof x),                        \
                                 rig_upload(r, y, sizeof y), out, N));                             \
    const real *got = rig_download(r, out, sizeof wanted);                                         \
    for (uint32_t i = 0; i < N; i++)                                                               \
      if (memcmp((const void *)&got[i], (const void *)&wanted[i], sizeof(real)) != 0)              \
        fail_msg("%s of the " #plural " %a, %a is %a, not %a", f->name, x[i], y[i], got[i],        \
                 wanted[i]);                                                                       \
  }
DEFINE_CHECK(float, floats)
DEFINE_CHECK(double, doubles)

static void check_all(weft_tuning tuning) {
  rig r = rig_open_with((weft_backend_options){.tuning = tuning});
  for (const function *f = functions; f->name; f++) {
    check_floats(&r, f);
    check_doubles(&r, f);
  }
  weft_backend_close(r.backend);
}

static void kernels_give_the_librarys_bits(void **state WEFT_UNUSED) {
  check_all(WEFT_TUNING_BEST);
  if (on_backend("cpu")) check_all(WEFT_TUNING_BASELINE);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_give_the_librarys_bits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
