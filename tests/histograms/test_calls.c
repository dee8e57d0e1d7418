/* The calls by which a C module declares and fills a histogram. */
#include "trial.h"

#include <weft/harness.h>
#include <weft/histogram.h>

#define FLOAT_COLUMNS(X) X(uint64_t, count) X(float, sum)
WEFT_TABLE(floats, FLOAT_COLUMNS);

typedef struct {
  test_values_port input;
  weft_port *plain, *weighted, *table;
} probe;

static const weft_field fields[] = {
    WEFT_INPUT(probe, input, test_values, WEFT_PER_EVENT, "x"),
    WEFT_HISTOGRAM(probe, plain, "by x and its parity", {.bins = 2, .high = 10},
                   {.bins = 2, .categories = (const int64_t[]){1, 0}}),
    WEFT_WEIGHTED_HISTOGRAM(probe, weighted, "by x", {.bins = 1, .edges = (const double[]){0, 5}}),
    {0},
};

static weft_status fill(weft_context *ctx) {
  const probe *self = weft_self(ctx);
  test_values in;
  weft_histogram_out plain, weighted;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_get_histogram(ctx, self->plain, &plain));
  WEFT_TRY(weft_get_histogram(ctx, self->weighted, &weighted));
  weft_histogram_fill(plain, in.value[0], in.value[0] % 2);
  weft_histogram_fill_weighted(weighted, -0.5, in.value[0]);
  weft_histogram_fill(weighted, -1);
  return WEFT_OK;
}

static const weft_module_type probe_type = {.name = "probe",
                                            .kind = WEFT_ANALYZER,
                                            .size = sizeof(probe),
                                            .fields = fields,
                                            .host.each_event = fill};

static void the_harness_gives_what_the_host_filled(void **state WEFT_UNUSED) {
  const test_values in = {.events = 5, .value = (uint64_t[]){1, 3, 4, 5, 10}};
  weft_harness *harness;
  weft_counts plain;
  weft_weights weighted;
  assert_ok(weft_harness_create(&probe_type, "cpu", &harness));
  assert_ok(weft_harness_input(harness, "input", test_values, &in));
  assert_ok(weft_harness_run(harness, NULL));
  assert_ok(weft_harness_output(harness, "plain", weft_counts, &plain));
  assert_ok(weft_harness_output(harness, "weighted", weft_weights, &weighted));
  const uint64_t counts[4][3] = {{0, 0, 0}, {2, 1, 0}, {1, 0, 0}, {0, 1, 0}};
  assert_int_equal(plain.capacity, 12);
  assert_memory_equal(plain.count, counts, sizeof counts);
  assert_true(weft_sum_of_weights(weighted, 0) == 5);
  assert_true(weft_sum_of_weights(weighted, 1) == -1.5);
  assert_true(weft_sum_of_squares(weighted, 1) == 0.75);
  weft_harness_destroy(harness);
}

static weft_status add_floats(weft_context *ctx) {
  return weft_add_accumulator(ctx, "table", &floats_schema, 1, &((probe *)weft_self(ctx))->table);
}

static weft_status resize(weft_context *ctx) {
  return weft_size_port_(ctx, ((probe *)weft_self(ctx))->plain, 5);
}

static weft_status take_as_table(weft_context *ctx) {
  weft_table *table;
  return weft_get_accumulator(ctx, ((probe *)weft_self(ctx))->plain, &table);
}

static weft_status take_as_histogram(weft_context *ctx) {
  weft_histogram_out histogram;
  return weft_get_histogram(ctx, ((probe *)weft_self(ctx))->table, &histogram);
}

static trial *probed_by(const weft_module_type *type) {
  return trial_create("{source: {type: test_source, events: 3},"
                      " modules: {probe: {type: probe, input: source.read}}}",
                      TYPES(type));
}

static void a_float_in_an_accumulator_gets_a_warning(void **state WEFT_UNUSED) {
  weft_module_type type = probe_type;
  trial *t = probed_by(&type);
  assert_ok(trial_check(t));
  assert_null(strstr(t->log, "float"));
  type.create = add_floats;
  assert_ok(trial_check(t));
  assert_non_null(strstr(t->log, "the column 'sum' of its accumulator 'table' is a float"));
  assert_null(strstr(t->log, "'count'"));
  trial_destroy(t);
}

static void histograms_and_other_accumulators_are_told_apart(void **state WEFT_UNUSED) {
  weft_module_type type = probe_type;
  trial *t = probed_by(&type);
  type.create = add_floats;
  type.host.each_event = take_as_table;
  assert_fails(trial_run(t), WEFT_ERROR_MISUSE, "'plain' is a histogram");
  type.host.each_event = take_as_histogram;
  assert_fails(trial_run(t), WEFT_ERROR_MISUSE, "'table' is not a histogram");
  type.create = resize;
  assert_int_not_equal(trial_check(t), WEFT_OK);
  assert_non_null(strstr(weft_message(), "'plain' has its size from its axes"));
  trial_destroy(t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_harness_gives_what_the_host_filled),
      cmocka_unit_test(a_float_in_an_accumulator_gets_a_warning),
      cmocka_unit_test(histograms_and_other_accumulators_are_told_apart),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
