/* Mistakes in how modules connect are found when the job is created, each with its place. */
#include "trial.h"

#include <stdio.h>

static weft_status do_nothing(weft_context *ctx WEFT_UNUSED) {
  return WEFT_OK;
}

static const weft_module_type cuda_only_type = {.name = "cuda_only",
                                                .kind = WEFT_ANALYZER,
                                                .device.consume = do_nothing,
                                                .backends = WEFT_ON_CUDA};

static const char sound[] = "source: {type: test_source, events: 5}\n"
                            "conditions: {table: {type: test_conditions}}\n"
                            "outputs: {out: {type: collect, input: source.values}}\n"
                            "modules:\n"
                            "  hits: {type: test_hits, input: source.values}\n"
                            "  sum: {type: test_sum, hits: hits.hits}\n"
                            "  box: {type: test_box, input: source.values}\n"
                            "  bins: {type: test_histogram, input: source.values}\n";

/* The added module is `bad`, on line 9. */
static void assert_refused(const char *module, const char *cause) {
  char yaml[1024];
  snprintf(yaml, sizeof yaml, "%s  bad: %s\n", sound, module);
  trial *t = trial_create(yaml, TYPES(&cuda_only_type));
  weft_status status = trial_check(t);
  assert_fails(status, WEFT_ERROR_CONFIG, cause);
  assert_fails(status, WEFT_ERROR_CONFIG, "trial:9");
  assert_fails(status, WEFT_ERROR_CONFIG, "'bad'");
  trial_destroy(t);
}

static void the_graph_without_mistakes_runs(void **state WEFT_UNUSED) {
  trial *t = trial_create(sound, NULL);
  assert_ok(trial_run(t));
  trial_assert_values(t, 5, 3, 0);
  trial_destroy(t);
}

static void a_missing_product_gets_the_nearest_name(void **state WEFT_UNUSED) {
  assert_refused("{type: test_step, input: sum.valus}", "did you mean 'sum.values'");
  assert_refused("{type: test_step, input: sun.values}", "did you mean 'sum.values'");
  assert_refused("{type: test_step, require: [nowhere]}", "'nowhere'");
}

static void a_product_of_the_wrong_type_or_extent_is_refused(void **state WEFT_UNUSED) {
  assert_refused("{type: test_sum, hits: sum.by_hit}", "no column 'samples'");
  assert_refused("{type: test_step, input: sum.by_hit}", "not one row per event");
  assert_refused("{type: test_step, input: table}", "no events");
  assert_refused("{type: test_step, input: box.box}", "opaque");
  assert_refused("{type: test_unbox, box: sum.values}", "opaque");
  assert_refused("{type: count_filter, table: box.box}", "not a table");
  assert_refused("{type: test_step, veto: [sum.values]}", "not a filter");
}

static void a_product_that_comes_too_late_is_refused(void **state WEFT_UNUSED) {
  assert_refused("{type: test_calibrate, input: sum.values, table: bins.counts}", "last event");
  assert_refused("{type: test_total, counts: sum.values}", "each batch");
}

static void a_cycle_is_refused(void **state WEFT_UNUSED) {
  assert_refused("{type: test_step, input: bad.values}", "cycle");
  assert_refused("{type: prescale, every: 2, require: [bad]}", "cycle");
  trial *t = trial_create(sound, NULL);
  trial_set(t, "modules.hits.input", "sum.values");
  assert_fails(trial_check(t), WEFT_ERROR_CONFIG, "cycle");
  trial_destroy(t);
}

static void a_backend_that_a_type_does_not_list_is_refused(void **state WEFT_UNUSED) {
  assert_refused("{type: cuda_only}", "only on: cuda");
  assert_refused("{type: cuda_only, backend: sim}", "backend sim");
}

static void all_mistakes_are_reported_at_once(void **state WEFT_UNUSED) {
  trial *t = trial_create(sound, NULL);
  trial_set(t, "modules.box.input", "first.missing");
  trial_set(t, "outputs.out.input", "second.missing");
  trial_set(t, "modules.hits.input", "box.missing");
  weft_status status = trial_check(t);
  assert_fails(status, WEFT_ERROR_CONFIG, "box.missing");
  assert_fails(status, WEFT_ERROR_CONFIG, "first.missing");
  assert_fails(status, WEFT_ERROR_CONFIG, "second.missing");
  trial_destroy(t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_graph_without_mistakes_runs),
      cmocka_unit_test(a_missing_product_gets_the_nearest_name),
      cmocka_unit_test(a_product_of_the_wrong_type_or_extent_is_refused),
      cmocka_unit_test(a_product_that_comes_too_late_is_refused),
      cmocka_unit_test(a_cycle_is_refused),
      cmocka_unit_test(a_backend_that_a_type_does_not_list_is_refused),
      cmocka_unit_test(all_mistakes_are_reported_at_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
