#include <math.h>
#include <weft/math.h>

#include "../backends/rig.h"
#include "matrices.h"

enum { N = 300 };

static void check_values(const float *m, const outcome *got) {
  double sum = 0;
  for (int at = 0; at < ITEMS; at++) {
    double item = 0;
    for (int k = 0; k < SIDE; k++) item += m[k * SIDE + at % SIDE] * m[at / SIDE * SIDE + k];
    assert_true(fabs(got->square[at] - item) < 1e-5);
    sum += m[at];
  }
  assert_true(fabs(got->sum - sum) < 1e-4);
  for (int at = 0; at < 16; at++) {
    double item = 5 * got->inverse[at];
    for (int k = 0; k < 4; k++) item += m[k * SIDE + at % 4] * got->inverse[at / 4 * 4 + k];
    assert_true(fabs(item - (at % 5 == 0)) < 1e-5);
  }
  for (int i = 0; i < SIDE; i++) assert_true(got->sines[i] == weft_sinf(m[i]));
  assert_true(got->method == weft_sinhf(m[0]));
  assert_true(got->of_float == weft_atan2f(m[0], m[1]));
  assert_true(got->of_double == weft_atan2(m[0], m[1]));
  assert_true(got->length == weft_hypotf(weft_hypotf(m[0], m[1]), m[2]));
  assert_true(got->mixed_length == weft_hypot(weft_hypot(m[0], m[1]), 2));
  assert_true(got->has_text == 1);
}

static void templates_and_eigen_give_the_same_bits(void **state WEFT_UNUSED) {
  static float matrices[N * ITEMS];
  static outcome on_cpu[N];
  uint64_t random = 1;
  for (int i = 0; i < N * ITEMS; i++) matrices[i] = (float)(int32_t)test_random(&random) * 0x1p-31f;
  rig r = rig_open(1);
  outcome *out = rig_zeros(&r, sizeof on_cpu);
  assert_ok(launch_algebra(r.stream, rig_upload(&r, matrices, sizeof matrices), out, N));
  const outcome *got = rig_download(&r, out, sizeof on_cpu);
  for (int i = 0; i < N; i++) check_values(matrices + i * ITEMS, &got[i]);

  weft_backend *cpu;
  assert_ok(
      weft_backend_open("cpu", &(weft_backend_options){.tuning = WEFT_TUNING_PORTABLE}, &cpu));
  assert_ok(launch_algebra(new_stream(weft_backend_device(cpu, 0)), matrices, on_cpu, N));
  assert_memory_equal(got, on_cpu, sizeof on_cpu);
  weft_backend_close(cpu);
  weft_backend_close(r.backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(templates_and_eigen_give_the_same_bits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
