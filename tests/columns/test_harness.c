/* Typed views of every kind of column, into the harness and out of it. */
#include "support.h"
#include "track_kernels.h"
#include "types.h"

#include <weft/harness.h>

static const geometry layers = {
    .capacity = 2,
    .matrix = (const float[][2][3]){{{1, 2, 3}, {4, 5, 6}}, {{0, 0, 0}, {0, 0, 1}}},
    .name = (const char[][8]){"inner", {'o', 'u', 't', 'e', 'r', 'm', 'o', 's'}},
    .alive = (const bool[]){true, false},
};

static const hits four_hits = {
    .events = 3,
    .offsets = (const uint32_t[]){0, 1, 1, 4},
    .x = (const float[]){10, 20, 30, 40},
    .used = (const bool[]){true, false, true, true},
};

static void every_kind_goes_in_and_comes_out(void **state WEFT_UNUSED) {
  weft_harness *fitter, *summer;
  tracks out;
  assert_ok(weft_harness_create(&fitter_type, test_backend_name(), &fitter));
  assert_ok(weft_harness_set(fitter, "options.batch", "2"));
  assert_ok(weft_harness_input(fitter, "hits", hits, &four_hits));
  assert_ok(weft_harness_input(fitter, "geometry", geometry, &layers));
  assert_ok(weft_harness_run(fitter, NULL));
  assert_ok(weft_harness_output(fitter, "tracks", tracks, &out));
  assert_memory_equal(out.good, ((bool[]){true, false, false, true}), 4);
  assert_true(out.cov[0][1][0] == 40 && out.cov[2][1][2] == 30 && out.cov[3][0][2] == 120);
  assert_string_equal(out.name[3], "inner");
  assert_memory_equal(out.name[2], "outermos", 8);
  assert_memory_equal(out.inner, ((int32_t[]){0, -1, -1, 2}), 16);
  assert_memory_equal(out.members.length, ((uint32_t[]){1, 0, 1, 2}), 16);
  assert_memory_equal(out.members.values, ((int32_t[]){0, 1, 1, 2}), 16);

  sums total;
  assert_ok(weft_harness_create(&covariance_sum_type, test_backend_name(), &summer));
  assert_ok(weft_harness_input(summer, "tracks", tracks, &out));
  assert_ok(weft_harness_run(summer, NULL));
  assert_ok(weft_harness_output(summer, "sums", sums, &total));
  const uint64_t expected[2][2][3] = {{{20, 40, 60}, {80, 100, 150}},
                                      {{50, 100, 150}, {200, 250, 300}}};
  assert_memory_equal(total.sum, expected, sizeof expected);
  weft_harness_destroy(summer);
  weft_harness_destroy(fitter);
}

#define NUMBER_COLUMNS(X) X(float, x) X(uint8_t, used)
WEFT_TABLE(numbers, NUMBER_COLUMNS);

static void numbers_are_refused_for_bools(void **state WEFT_UNUSED) {
  weft_harness *fitter;
  assert_ok(weft_harness_create(&fitter_type, test_backend_name(), &fitter));
  assert_ok(weft_harness_input(fitter, "geometry", geometry, &layers));
  assert_ok(weft_harness_input(fitter, "hits", numbers, &(numbers){.offsets = (uint32_t[]){0}}));
  assert_fails(weft_harness_run(fitter, NULL), WEFT_ERROR_CONFIG, "'used' is u8, not bool");
  weft_harness_destroy(fitter);
}

int main(void) {
  weft_backend_close(test_open_backend(NULL));
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_kind_goes_in_and_comes_out),
      cmocka_unit_test(numbers_are_refused_for_bools),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
