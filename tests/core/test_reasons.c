/* Kernels that fail events. The modules here fail the multiples of 5 and of 7. */
#include "reasons_kernels.h"
#include "trial.h"

#include <stdatomic.h>

enum { EVENTS = 100, FAILED = 20 + 14 - 2 };

typedef struct {
  test_values_port values;
} module;

static atomic_uint calls, seen_by_next_hook;
static uint64_t counted;

static weft_status fail_some(weft_context *ctx) {
  weft_events events;
  weft_reason by_five, by_seven;
  calls++;
  WEFT_TRY(weft_get_events(ctx, &events));
  WEFT_TRY(weft_make_reason(ctx, &by_five, "a multiple of %d", 5));
  WEFT_TRY(weft_make_reason(ctx, &by_seven, "a multiple of %d", 7));
  WEFT_TRY(WEFT_LAUNCH(weft_stream_of(ctx), fail_multiples, 1, events, 7, by_seven));
  return WEFT_LAUNCH(weft_stream_of(ctx), fail_multiples, 1, events, 5, by_five);
}

static weft_status put_numbers(weft_context *ctx) {
  const module *self = weft_self(ctx);
  weft_events events;
  test_values_out out;
  WEFT_TRY(weft_get_events(ctx, &events));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
  for (uint32_t e = 0; e < events.count; e++) seen_by_next_hook += !!weft_event_failure(ctx, e);
  return WEFT_LAUNCH(weft_stream_of(ctx), copy_numbers, 1, events, out.value);
}

static weft_status put_and_fail(weft_context *ctx) {
  WEFT_TRY(put_numbers(ctx));
  return fail_some(ctx);
}

static weft_status fail_no_event(weft_context *ctx) {
  weft_reason reason;
  WEFT_TRY(put_numbers(ctx));
  WEFT_TRY(weft_make_reason(ctx, &reason, "none"));
  return WEFT_LAUNCH(weft_stream_of(ctx), fail_beyond, 1, weft_events_of(ctx).count, reason);
}

static weft_status size_count(weft_context *ctx) {
  return weft_size_accumulator(ctx, ((const module *)weft_self(ctx))->values, 1);
}

static weft_status count(weft_context *ctx) {
  weft_events events;
  test_values_out out;
  WEFT_TRY(weft_get_events(ctx, &events));
  WEFT_TRY(weft_accumulate(ctx, ((const module *)weft_self(ctx))->values, &out));
  return WEFT_LAUNCH(weft_stream_of(ctx), count_passed, 1, events, out.value);
}

static weft_status keep_count(weft_context *ctx) {
  test_values sum;
  if (weft_outcome_of(ctx) == WEFT_BROKEN) return WEFT_OK;
  WEFT_TRY(weft_get(ctx, ((const module *)weft_self(ctx))->values, &sum));
  counted = sum.value[0];
  return WEFT_OK;
}

static const weft_field producer_fields[] = {
    WEFT_OUTPUT(module, values, test_values, WEFT_PER_EVENT, "the event's number"), {0}};
static const weft_field analyzer_fields[] = {
    WEFT_ACCUMULATOR(module, values, test_values, "the events that passed"), {0}};

#define PRODUCER(...)                                                                              \
  &(weft_module_type) {                                                                            \
    .name = "maker", .size = sizeof(module), .fields = producer_fields, __VA_ARGS__                \
  }
#define ANALYZER(...)                                                                              \
  &(weft_module_type) {                                                                            \
    .name = "counter", .kind = WEFT_ANALYZER, .size = sizeof(module), .fields = analyzer_fields,   \
    .create = size_count, .end_job = keep_count, __VA_ARGS__                                       \
  }

/* An output that sees the causes of failed events. */
static uint32_t causes[2];

static weft_status count_causes(weft_context *ctx) {
  weft_events events = weft_events_of(ctx);
  for (uint32_t e = 0; e < events.count; e++) {
    const char *cause = weft_event_failure(ctx, e);
    causes[0] += cause && events.ids[e].event % 5 == 0 && strstr(cause, "': a multiple of 5");
    causes[1] += cause && events.ids[e].event % 7 == 0 && strstr(cause, "': a multiple of 7");
  }
  return WEFT_OK;
}

static const weft_module_type causes_type = {
    .name = "causes", .kind = WEFT_WRITER, .host.consume = count_causes};

static trial *job_of(const weft_module_type *maker, const weft_module_type *counter, int batch) {
  trial *job = trial_create("source: {type: empty, events: 100}\n"
                            "modules:\n"
                            "  maker: {type: maker}\n"
                            "  later: {type: test_step, input: maker.values, times: 2}\n"
                            "  counter: {type: counter}\n"
                            "outputs:\n"
                            "  out: {type: collect, input: later.values}\n"
                            "  causes: {type: causes}\n",
                            TYPES(maker, counter, &causes_type));
  trial_set(job, "options.on_error", "skip");
  trial_set(job, "options.batch", "%d", batch);
  calls = seen_by_next_hook = causes[0] = causes[1] = 0;
  return job;
}

static void run_and_check(trial *job) {
  assert_ok(trial_run(job));
  assert_int_equal(job->count, EVENTS - FAILED);
  assert_int_equal(counted, EVENTS - FAILED);
  for (uint32_t i = 0; i < job->count; i++) {
    assert_true(job->numbers[i] % 5 && job->numbers[i] % 7);
    assert_int_equal(job->values[i], 2 * job->numbers[i]);
  }
  assert_int_equal(causes[0], 20); /* the first reason wins for 35 and 70 */
  assert_int_equal(causes[1], 12);
  trial_destroy(job);
}

static void the_batch_goes_on_and_is_not_run_again(void **state WEFT_UNUSED) {
  for (int batch = 1; batch <= EVENTS; batch *= 10) {
    run_and_check(
        job_of(PRODUCER(.device.produce = put_and_fail), ANALYZER(.device.consume = count), batch));
    assert_int_equal(calls, EVENTS / batch);
  }
}

static void the_next_hook_knows(void **state WEFT_UNUSED) {
  run_and_check(job_of(PRODUCER(.device = {fail_some, {put_numbers}}),
                       ANALYZER(.device.consume = count), 10));
  assert_int_equal(seen_by_next_hook, FAILED);
}

static void each_event_and_prepare_can_fail_events_too(void **state WEFT_UNUSED) {
  run_and_check(
      job_of(PRODUCER(.host.each_event = put_and_fail), ANALYZER(.device.consume = count), 10));
  run_and_check(job_of(PRODUCER(.device.produce = put_numbers),
                       ANALYZER(.device = {.prepare = fail_some, .consume = count}), 10));
}

static void by_default_the_job_stops_at_that_event(void **state WEFT_UNUSED) {
  trial *job =
      job_of(PRODUCER(.device.produce = put_and_fail), ANALYZER(.device.consume = count), 10);
  trial_set(job, "options.on_error", "stop");
  assert_fails(trial_run(job), WEFT_ERROR_DATA, "1:1:5");
  assert_true(test_message_has("module 'maker': a multiple of 5"));
  trial_assert_values(job, 4, 2, 0);
  trial_destroy(job);
}

static void mistakes_stop_the_job(void **state WEFT_UNUSED) {
  trial *job =
      job_of(PRODUCER(.device.produce = put_numbers), ANALYZER(.device.consume = fail_some), 10);
  assert_fails(trial_run(job), WEFT_ERROR_MISUSE, "`consume` cannot fail an event");
  trial_destroy(job);
  /* A trap takes a GPU from the process, so this comes last. */
  job = job_of(PRODUCER(.device.produce = fail_no_event), ANALYZER(.device.consume = count), 10);
  assert_fails(trial_run(job), WEFT_ERROR_DEVICE, "");
  trial_destroy(job);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_batch_goes_on_and_is_not_run_again),
      cmocka_unit_test(the_next_hook_knows),
      cmocka_unit_test(each_event_and_prepare_can_fail_events_too),
      cmocka_unit_test(by_default_the_job_stops_at_that_event),
      cmocka_unit_test(mistakes_stop_the_job),
  };
  return cmocka_run_group_tests(tests, trial_require_backend, NULL);
}
