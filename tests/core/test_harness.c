/* The harness, and through it the built-in modules. */
#include "trial.h"

#include <weft/harness.h>

static trial *types;
static weft_harness *harness;

static int set_up(void **state) {
  trial_require_backend(state);
  types = trial_create(NULL, NULL);
  return 0;
}

static int tear_down(void **state WEFT_UNUSED) {
  weft_harness_destroy(harness);
  trial_destroy(types);
  return 0;
}

static void put_under_test(const char *name) {
  const weft_module_type *type;
  assert_ok(weft_registry_find(types->registry, name, &type));
  weft_harness_destroy(harness);
  assert_ok(weft_harness_create(type, test_backend_name(), &harness));
}

#define assert_array(got, type, ...)                                                               \
  assert_memory_equal(got, ((type[]){__VA_ARGS__}), sizeof((type[]){__VA_ARGS__}))

static test_values run_for(const char *output) {
  test_values table;
  assert_ok(weft_harness_run(harness, NULL));
  assert_ok(weft_harness_output(harness, output, test_values, &table));
  return table;
}

static const uint8_t *run_filter(void) {
  weft_decisions decisions;
  assert_ok(weft_harness_run(harness, NULL));
  assert_ok(weft_harness_output(harness, "decisions", weft_decisions, &decisions));
  return decisions.pass;
}

static const test_values four_values = {.events = 4, .value = (const uint64_t[]){3, 0, 1, 3}};

static const test_hits three_hits = {
    .events = 3,
    .offsets = (const uint32_t[]){0, 2, 2, 3},
    .value = (const uint64_t[]){100, 200, 300},
    .samples = {.values = (const uint16_t[]){5, 99, 1, 2},
                .start = (const uint32_t[]){2, 0, 0},
                .length = (const uint32_t[]){2, 0, 1}},
};

static void arrays_go_in_and_tables_come_out(void **state WEFT_UNUSED) {
  put_under_test("test_sum");
  assert_ok(weft_harness_input(harness, "hits", test_hits, &three_hits));
  for (const char *const *batch = (const char *[]){"1", "2", "64", NULL}; *batch; batch++) {
    assert_ok(weft_harness_set(harness, "options.batch", *batch));
    assert_array(run_for("values").value, uint64_t, 303, 0, 305);
    test_values by_hit = run_for("by_hit");
    assert_int_equal(by_hit.events, 3);
    assert_array(by_hit.offsets, uint32_t, 0, 2, 2, 3);
    assert_array(by_hit.value, uint64_t, 103, 200, 305);
  }
}

static void lists_come_out_packed(void **state WEFT_UNUSED) {
  put_under_test("test_hits");
  assert_ok(weft_harness_input(harness, "input", test_values, &four_values));
  assert_ok(weft_harness_set(harness, "options.batch", "3"));
  assert_array(run_for("hits").offsets, uint32_t, 0, 3, 3, 4, 7);
  test_hits hits;
  assert_ok(weft_harness_output(harness, "hits", test_hits, &hits));
  assert_array(hits.samples.length, uint32_t, 0, 1, 2, 0, 0, 1, 2);
  assert_array(hits.samples.start, uint32_t, 0, 0, 1, 3, 3, 3, 4);
  assert_array(hits.samples.values, uint16_t, 1, 2, 3, 1, 2, 3);
}

static void it_feeds_conditions_and_returns_results_of_the_job(void **state WEFT_UNUSED) {
  const test_values table = {.capacity = 2, .value = (const uint64_t[]){10, 20}};
  put_under_test("test_calibrate");
  assert_ok(weft_harness_input(harness, "input", test_values, &four_values));
  assert_ok(weft_harness_input(harness, "table", test_values, &table));
  assert_array(run_for("values").value, uint64_t, 33, 30, 31, 33);

  put_under_test("test_histogram");
  assert_ok(weft_harness_set(harness, "bins", "4"));
  assert_ok(weft_harness_input(harness, "input", test_values, &four_values));
  assert_array(run_for("counts").value, uint64_t, 1, 1, 0, 2);

  put_under_test("test_total");
  assert_ok(weft_harness_input(harness, "counts", test_values, &table));
  assert_array(run_for("total").value, uint64_t, 30);
}

static void it_runs_sources_and_conditions(void **state WEFT_UNUSED) {
  put_under_test("test_source");
  assert_ok(weft_harness_set(harness, "events", "3"));
  assert_array(run_for("values").value, uint64_t, 3, 6, 9);
  put_under_test("test_conditions");
  assert_ok(weft_harness_set(harness, "rows", "3"));
  assert_array(run_for("table").value, uint64_t, 1, 2, 3);
}

static void no_events_give_empty_tables(void **state WEFT_UNUSED) {
  put_under_test("test_hits");
  assert_ok(weft_harness_input(harness, "input", test_values, &(test_values){0}));
  test_values hits = run_for("hits");
  assert_int_equal(weft_rows(hits), 0);
}

static void mistakes_are_explained(void **state WEFT_UNUSED) {
  put_under_test("test_sum");
  test_values out;
  test_hits bad = three_hits;
  assert_fails(weft_harness_run(harness, NULL), WEFT_ERROR_CONFIG, "'hits'");
  assert_fails(weft_harness_output(harness, "values", test_values, &out), WEFT_ERROR_MISUSE, "run");
  assert_fails(weft_harness_input(harness, "hit", test_hits, &bad), WEFT_ERROR_CONFIG,
               "mean 'hits'");
  bad.offsets = NULL;
  assert_fails(weft_harness_input(harness, "hits", test_hits, &bad), WEFT_ERROR_CONFIG, "offsets");
  bad.offsets = (const uint32_t[]){0, 2, 1, 3};
  assert_fails(weft_harness_input(harness, "hits", test_hits, &bad), WEFT_ERROR_DATA, "fall");
  bad = (test_hits){.events = 3, .offsets = three_hits.offsets};
  assert_fails(weft_harness_input(harness, "hits", test_hits, &bad), WEFT_ERROR_CONFIG, "'value'");

  assert_ok(weft_harness_input(harness, "hits", test_hits, &three_hits));
  run_for("values");
  assert_fails(weft_harness_output(harness, "values", test_hits, &bad), WEFT_ERROR_CONFIG,
               "samples");
  weft_harness_events(harness, 4, NULL);
  assert_fails(weft_harness_run(harness, NULL), WEFT_ERROR_CONFIG, "3 events");
}

static void a_failure_of_the_module_is_the_result_of_the_run(void **state WEFT_UNUSED) {
  put_under_test("test_fault");
  assert_ok(weft_harness_set(harness, "events", "[3]"));
  assert_ok(weft_harness_input(harness, "input", test_values, &four_values));
  assert_fails(weft_harness_run(harness, NULL), WEFT_ERROR_DATA, "a planted fault");
  assert_ok(weft_harness_set(harness, "options.on_error", "skip"));
  assert_int_equal(run_for("values").value[3], 3);
}

static void count_filter_counts_the_rows_of_any_table(void **state WEFT_UNUSED) {
  put_under_test("count_filter");
  assert_ok(weft_harness_input(harness, "table", test_hits, &three_hits));
  assert_array(run_filter(), uint8_t, 1, 1, 1);
  assert_ok(weft_harness_set(harness, "max", "0"));
  assert_array(run_filter(), uint8_t, 0, 1, 0);
  assert_ok(weft_harness_set(harness, "min", "1"));
  assert_fails(weft_harness_run(harness, NULL), WEFT_ERROR_CONFIG, "no event can pass");
  assert_ok(weft_harness_set(harness, "max", "1"));
  assert_array(run_filter(), uint8_t, 0, 0, 1);
  assert_ok(weft_harness_input(harness, "table", test_values, &four_values));
  assert_array(run_filter(), uint8_t, 1, 1, 1, 1);
}

static void prescale_goes_by_the_number_of_the_event_alone(void **state WEFT_UNUSED) {
  static const weft_event_id ids[] = {{1, 1, 7}, {1, 2, 9}, {2, 1, 7}, {2, 1, 1ull << 32}};
  put_under_test("prescale");
  weft_harness_events(harness, 4, ids);
  assert_ok(weft_harness_set(harness, "every", "3"));
  assert_array(run_filter(), uint8_t, 0, 1, 0, 0);
  assert_ok(weft_harness_set(harness, "offset", "1"));
  assert_array(run_filter(), uint8_t, 1, 0, 1, 1);
  assert_ok(weft_harness_set(harness, "offset", "3"));
  assert_fails(weft_harness_run(harness, NULL), WEFT_ERROR_CONFIG, "below 'every'");
  assert_ok(weft_harness_set(harness, "every", "0"));
  assert_fails(weft_harness_run(harness, NULL), WEFT_ERROR_CONFIG, "every");
}

static void empty_refuses_numbers_that_do_not_fit(void **state WEFT_UNUSED) {
  put_under_test("empty");
  assert_ok(weft_harness_set(harness, "run", "4294967294"));
  assert_ok(weft_harness_set(harness, "events_per_run", "1"));
  assert_ok(weft_harness_set(harness, "events", "2"));
  assert_ok(weft_harness_run(harness, NULL));
  assert_ok(weft_harness_set(harness, "events", "3"));
  assert_fails(weft_harness_run(harness, NULL), WEFT_ERROR_CONFIG, "beyond 32 bits");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arrays_go_in_and_tables_come_out),
      cmocka_unit_test(lists_come_out_packed),
      cmocka_unit_test(it_feeds_conditions_and_returns_results_of_the_job),
      cmocka_unit_test(it_runs_sources_and_conditions),
      cmocka_unit_test(no_events_give_empty_tables),
      cmocka_unit_test(mistakes_are_explained),
      cmocka_unit_test(a_failure_of_the_module_is_the_result_of_the_run),
      cmocka_unit_test(count_filter_counts_the_rows_of_any_table),
      cmocka_unit_test(prescale_goes_by_the_number_of_the_event_alone),
      cmocka_unit_test(empty_refuses_numbers_that_do_not_fit),
  };
  return cmocka_run_group_tests(tests, set_up, tear_down);
}
