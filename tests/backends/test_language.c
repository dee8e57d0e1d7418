#include "language_kernels.h"
#include "rig.h"

static const uint32_t sizes[] = {0, 1, 31, 32, 33, 1025, 70001};
enum { SIZES = sizeof sizes / sizeof *sizes };

static void every_element_is_visited_once_whatever_the_grid(void **state WEFT_UNUSED) {
  for (uint32_t round = 0; round < 3 * SIZES; round++) {
    rig r = rig_open(round);
    uint32_t n = sizes[round % SIZES], grids[] = {weft_groups_for(n), 1, 5000};
    uint32_t *visits = rig_zeros(&r, (n + 1) * sizeof *visits);
    assert_ok(WEFT_LAUNCH(r.stream, count_visits, grids[round / SIZES], visits, n));
    assert_ok(WEFT_LAUNCH(r.stream, count_visits, 0, visits, n));
    const uint32_t *seen = rig_download(&r, visits, (n + 1) * sizeof *visits);
    for (uint32_t i = 0; i <= n; i++) assert_int_equal(seen[i], i % 7 == 3 || i == n ? 0 : i + 1);
    weft_backend_close(r.backend);
  }
}

static void lane_loops_read_their_count_once(void **state WEFT_UNUSED) {
  enum { GROUPS = 1100 };
  rig r = rig_open(1);
  uint32_t *counts = new_block(r.memory, GROUPS * sizeof *counts);
  assert_ok(WEFT_LAUNCH(r.stream, count_odd_rows, 7, counts, GROUPS));
  const uint32_t *seen = rig_download(&r, counts, GROUPS * sizeof *counts);
  for (uint32_t g = 0; g < GROUPS; g++) assert_int_equal(seen[g], g / 2);
  weft_backend_close(r.backend);
}

static void check_scan(const rig *r, uint32_t n, bool wide) {
  enum { GROUPS = 5 };
  size_t bytes = (size_t)GROUPS * n * sizeof(uint32_t);
  uint32_t *items = new_block(r->pinned, bytes);
  uint64_t random = n, *sums = new_block(r->memory, sizeof *sums * 2 * GROUPS);
  for (uint32_t i = 0; i < GROUPS * n; i++) items[i] = (uint32_t)test_random(&random);
  uint32_t *rows = rig_upload(r, items, bytes);
  assert_ok(wide ? WEFT_LAUNCH(r->stream, scan_wide, 2, rows, GROUPS, n, sums)
                 : WEFT_LAUNCH(r->stream, scan_narrow, 2, rows, GROUPS, n, sums));
  const uint32_t *scanned = rig_download(r, rows, bytes);
  const uint64_t *totals = rig_download(r, sums, sizeof *sums * 2 * GROUPS);
  for (size_t g = 0; g < GROUPS; g++) {
    uint64_t sum = 0;
    for (size_t i = g * n; i < (g + 1) * n; sum += items[i++])
      assert_int_equal(scanned[i], (uint32_t)sum);
    assert_int_equal(totals[2 * g], sum);
    assert_int_equal(totals[2 * g + 1], (uint32_t)sum);
  }
}

static void groups_sum_and_scan(void **state WEFT_UNUSED) {
  rig r = rig_open(2);
  for (int i = 0; i < 2 * SIZES; i++) check_scan(&r, sizes[i / 2], i % 2);
  uint32_t *out = new_block(r.memory, 700 * sizeof *out);
  assert_ok(WEFT_LAUNCH(r.stream, reverse_triangles, 1, out));
  const uint32_t *seen = rig_download(&r, out, 700 * sizeof *out);
  for (uint32_t i = 0; i < 700; i++) assert_int_equal(seen[699 - i], i * (i + 1) / 2);
  weft_backend_close(r.backend);
}

static void atomics_work_on_every_type(void **state WEFT_UNUSED) {
  rig r = rig_open(3);
  const uint64_t n = 3000, wide_sum = n * (n + 1) / 2 << 32;
  tallies start = {.low32 = UINT32_MAX, .low64 = UINT64_MAX, .signed_high = INT32_MIN};
  tallies *on_device = rig_upload(&r, &start, sizeof start);
  assert_ok(WEFT_LAUNCH(r.stream, tally, weft_groups_for(n), on_device, n));
  const tallies *t = rig_download(&r, on_device, sizeof start);
  assert_true(t->sum32 == n * (n - 1) / 2 && t->signed_sum == -3000);
  assert_true(t->sum64 == wide_sum && t->signed_sum64 == -(int64_t)wide_sum);
  assert_true(t->halves == 1500 && t->quarters == 750);
  assert_true(t->bits32 == 0xFFFFF && t->bits64 == (UINT64_C(1) << 50) - 1);
  assert_true(t->low32 == 5 && t->high32 == n - 1);
  assert_true(t->signed_low == -2989 && t->signed_high == 10);
  assert_true(t->low64 == UINT64_C(1) << 32 && t->high64 == n << 32);
  assert_true(t->swapped32 == 1 && t->swapped64 == 2 && t->taken_out == 3 * (n - 1));
  assert_true(t->winners == 2 && t->signed_lock == -1);
  weft_backend_close(r.backend);
}

static void float_bounds_ignore_nans_and_order_zeros(void **state WEFT_UNUSED) {
  rig r = rig_open(7);
  bounds start;
  memset(&start, 0xFF, sizeof start); /* NaNs */
  start.first_arrivals = 0;
  bounds *on_device = rig_upload(&r, &start, sizeof start);
  assert_ok(WEFT_LAUNCH(r.stream, find_bounds, 12, on_device, 3001));
  const bounds *b = rig_download(&r, on_device, sizeof start);
  const bounds wanted = {{{-99.5f, -0.0f, -3001}, {2898.5f, 0, -1}},
                         {{-99.5, -0.0, -3001}, {2898.5, 0, -1}}};
  assert_memory_equal(b->of_floats, wanted.of_floats, sizeof wanted.of_floats);
  assert_memory_equal(b->of_doubles, wanted.of_doubles, sizeof wanted.of_doubles);
  assert_int_equal(b->first_arrivals, 1);
  weft_backend_close(r.backend);
}

static void kernels_and_host_code_read_constant_tables(void **state WEFT_UNUSED) {
  rig r = rig_open(8);
  float *out = new_block(r.memory, 4 * sizeof *out);
  assert_ok(WEFT_LAUNCH(r.stream, look_up, 1, out, 4));
  const float *seen = rig_download(&r, out, 4 * sizeof *out);
  for (uint32_t i = 0; i < 4; i++) assert_true(seen[i] == radius_of(i));
  assert_true(seen[3] == 20);
  weft_backend_close(r.backend);
}

static void a_full_list_reports_its_overflow(void **state WEFT_UNUSED) {
  rig r = rig_open(4);
  uint32_t *list = rig_zeros(&r, 101 * sizeof *list), *count = rig_zeros(&r, sizeof *count);
  assert_ok(WEFT_LAUNCH(r.stream, append_indices, 2, list, count, 100, 500));
  assert_int_equal(*(uint32_t *)rig_download(&r, count, sizeof *count), 500);
  const uint32_t *seen = rig_download(&r, list, 101 * sizeof *list);
  bool listed[500] = {0}, in_order = true;
  for (uint32_t i = 0; i < 100; listed[seen[i++]] = true) {
    assert_true(seen[i] < 500 && !listed[seen[i]]);
    in_order &= seen[i] == i;
  }
  assert_int_equal(seen[100], 0);
  if (on_backend("sim")) assert_false(in_order);
  weft_backend_close(r.backend);
}

static void arguments_arrive_and_nothing_is_fused(void **state WEFT_UNUSED) {
  rig r = rig_open(5);
  void *out = new_block(r.memory, sizeof(double));
  assert_ok(
      WEFT_LAUNCH(r.stream, add_eleven, 1, out, 2, 4, 8, 16, 32, true, 64, -128, 256, 512, 1024));
  assert_true(*(double *)rig_download(&r, out, sizeof(double)) == 2047 - 256);
  assert_ok(WEFT_LAUNCH(r.stream, multiply_add, 1, out, 1 + 0x1p-13f, 1 - 0x1p-13f, -1));
  assert_true(*(float *)rig_download(&r, out, sizeof(float)) == 0);
  weft_backend_close(r.backend);
}

static void functions_of_floats_give_floats(void **state WEFT_UNUSED) {
  enum { N = 1000 };
  rig r = rig_open(6);
  float *out = new_block(r.memory, N * sizeof *out), expected[N];
  for (int i = 0; i < N; i++) expected[i] = sqrtf(i) * 1.7f - 1.7f;
  assert_ok(WEFT_LAUNCH(r.stream, scale_roots, 1, out, N, -1.7f));
  assert_memory_equal(rig_download(&r, out, sizeof expected), expected, sizeof expected);
  weft_backend_close(r.backend);
}

WEFT_VARIANT(name_form, cpu) {
  *args->out = FORM_CPU;
}

WEFT_VARIANT(name_form, avx2) {
  *args->out = FORM_AVX2;
}

WEFT_VARIANT(name_form, avx512) {
  *args->out = FORM_AVX512;
}

static int expected_form(weft_tuning tuning) {
  if (on_backend("sim") || tuning == WEFT_TUNING_PORTABLE) return FORM_PORTABLE;
  if (on_backend("cuda")) return FORM_CUDA;
#ifdef __x86_64__
  if (tuning == WEFT_TUNING_BEST && __builtin_cpu_supports("avx512vl")) return FORM_AVX512;
  if (tuning <= WEFT_TUNING_AVX2 && __builtin_cpu_supports("avx2")) return FORM_AVX2;
#endif
  return FORM_CPU;
}

static void tuning_chooses_the_variant(void **state WEFT_UNUSED) {
  for (weft_tuning tuning = WEFT_TUNING_BEST; tuning <= WEFT_TUNING_PORTABLE; tuning++) {
    rig r = rig_open_with((weft_backend_options){.tuning = tuning});
    uint8_t *form = rig_zeros(&r, 1);
    assert_ok(WEFT_LAUNCH(r.stream, name_form, 1, form));
    assert_int_equal(*(uint8_t *)rig_download(&r, form, 1), expected_form(tuning));
    weft_backend_close(r.backend);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_element_is_visited_once_whatever_the_grid),
      cmocka_unit_test(lane_loops_read_their_count_once),
      cmocka_unit_test(groups_sum_and_scan),
      cmocka_unit_test(atomics_work_on_every_type),
      cmocka_unit_test(float_bounds_ignore_nans_and_order_zeros),
      cmocka_unit_test(kernels_and_host_code_read_constant_tables),
      cmocka_unit_test(a_full_list_reports_its_overflow),
      cmocka_unit_test(arguments_arrive_and_nothing_is_fused),
      cmocka_unit_test(functions_of_floats_give_floats),
      cmocka_unit_test(tuning_chooses_the_variant),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
