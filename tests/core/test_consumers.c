/* An analyzer's `prepare`, unordered analyzers, limits on calls, and checkpoints. */
#include "trial.h"

#include <stdatomic.h>
#include <unistd.h>
#include <weft/output.h>

enum { EVENTS = 200 };

typedef struct {
  test_values_port input, total;
  uint64_t bad_event;
  const char *how;
} summer;

static const weft_field summer_fields[] = {
    WEFT_INPUT(summer, input, test_values, WEFT_PER_EVENT, "what to add up"),
    WEFT_ACCUMULATOR(summer, total, test_values, "the sum"),
    WEFT_PARAM(summer, bad_event, "fails in `prepare`", .fallback = "0"),
    WEFT_PARAM(summer, how, "event, batch, file, wrap, backend or accumulate", .fallback = "event"),
    {0}};

static atomic_int inside, most_inside;
static uint64_t total;

/* Stays for a while if no other call has overlapped it yet, so that one that may, does. */
static void linger(int microseconds) {
  int now = ++inside;
  for (int most = most_inside; most < now;) atomic_compare_exchange_weak(&most_inside, &most, now);
  for (int waited = 0; most_inside < 2 && waited < microseconds; waited += 100) usleep(100);
  inside--;
}

static weft_status create(weft_context *ctx) {
  const summer *self = weft_self(ctx);
  inside = most_inside = 0;
  return weft_size_accumulator(ctx, self->total, 1);
}

static weft_status prepare(weft_context *ctx) {
  const summer *self = weft_self(ctx);
  weft_events events = weft_events_of(ctx);
  test_values in;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  uint64_t *sum = weft_state(ctx);
  for (uint32_t e = 0; e < events.count; e++) {
    if (!events.passed[e]) continue;
    *sum += in.value[e];
    if (events.ids[e].event != self->bad_event) continue;
    if (strcmp(self->how, "batch") == 0) return weft_fail(WEFT_ERROR_DATA, "planted");
    if (strcmp(self->how, "file") == 0) return weft_fail(WEFT_ERROR_IO, "planted");
    if (strcmp(self->how, "wrap") == 0) return weft_scratch(ctx, SIZE_MAX / 8 + 2, &sum);
    if (strcmp(self->how, "backend") == 0) return weft_fail(WEFT_ERROR_UNAVAILABLE, "planted");
    if (strcmp(self->how, "accumulate") == 0)
      return weft_accumulate(ctx, self->total, &(test_values_out){0});
    weft_fail_event(ctx, e, "planted");
  }
  return WEFT_OK;
}

static weft_status add(weft_context *ctx) {
  const summer *self = weft_self(ctx);
  test_values_out out;
  WEFT_TRY(weft_accumulate(ctx, self->total, &out));
  out.value[0] += *(const uint64_t *)weft_state(ctx);
  return WEFT_OK;
}

static weft_status add_awaiting_another(weft_context *ctx) {
  linger(10000000);
  return add(ctx);
}

static weft_status add_slowly(weft_context *ctx) {
  linger(500);
  return add(ctx);
}

static weft_status end_job(weft_context *ctx) {
  const summer *self = weft_self(ctx);
  test_values sum;
  if (weft_outcome_of(ctx) == WEFT_BROKEN) return WEFT_OK;
  WEFT_TRY(weft_get(ctx, self->total, &sum));
  total = sum.value[0];
  return WEFT_OK;
}

static const weft_module_type summer_type = {
    .name = "summer",
    .kind = WEFT_ANALYZER,
    .size = sizeof(summer),
    .fields = summer_fields,
    .state_size = sizeof(uint64_t),
    .create = create,
    .host = {.prepare = prepare, .consume = add},
    .end_job = end_job,
};

/* An output that asks for a checkpoint at each batch, and checks the sums that it gets. */
typedef struct {
  weft_products products;
} saver;

static uint32_t checkpoints;

static weft_status save(weft_context *ctx) {
  const weft_products *sums = &((const saver *)weft_self(ctx))->products;
  weft_request_checkpoint(ctx);
  if (!weft_is_checkpoint(ctx)) return WEFT_OK;
  checkpoints++;
  uint64_t events = weft_position_after(ctx);
  for (uint32_t i = 0; i < sums->count; i++) {
    const weft_table *table;
    WEFT_TRY(weft_get_table(ctx, sums->items[i].port, &table));
    uint64_t sum = 0, counted = weft_accumulated_until(ctx, sums->items[i].port).events;
    for (uint32_t r = 0; r < table->capacity; r++) sum += ((uint64_t *)table->columns[0].values)[r];
    uint64_t right = table->capacity == 1 ? events * (events + 1) / 2 + events : events;
    if (sum != right || counted != events)
      return weft_fail(WEFT_ERROR_DATA, "'%s' has the wrong sum", sums->items[i].name);
  }
  return WEFT_OK;
}

static const weft_module_type saver_type = {
    .name = "saver",
    .kind = WEFT_WRITER,
    .size = sizeof(saver),
    .fields = (const weft_field[]){WEFT_PRODUCTS(saver, products, "", .optional = true), {0}},
    .host.consume = save,
};

/* Event n has the value n + 1. */
static trial *summed_by(const weft_module_type *type) {
  total = 0;
  return trial_create("options: {batch: 8, slots: 6, threads: 4}\n"
                      "source: {type: empty, events: 200}\n"
                      "modules:\n"
                      "  step: {type: test_step, plus: 1}\n"
                      "  sum: {type: summer, input: step.values}\n"
                      "outputs: {out: {type: collect, input: step.values}}\n",
                      TYPES(type, &saver_type));
}

static const uint64_t whole_sum = EVENTS * (EVENTS + 1) / 2 + EVENTS;

static void an_event_that_fails_in_prepare_reaches_no_consumer(void **state WEFT_UNUSED) {
  trial *t = summed_by(&summer_type);
  trial_set(t, "modules.sum.bad_event", "77");
  for (int returned = 0; returned <= 1; returned++) {
    trial_set(t, "modules.sum.how", returned ? "batch" : "event");
    trial_set(t, "options.on_error", "skip");
    assert_ok(trial_run(t));
    assert_int_equal(total, whole_sum - 78);
    assert_int_equal(t->count, EVENTS - 1);
    assert_non_null(strstr(t->log, "skipped event 1:1:77: module 'sum': planted"));

    trial_set(t, "options.on_error", "stop");
    assert_fails(trial_run(t), WEFT_ERROR_DATA, "event 1:1:77: module 'sum': planted");
    trial_assert_values(t, 76, 1, 1);
    assert_int_equal(total, 76 * 77 / 2 + 76);
  }
  trial_destroy(t);
}

static void what_is_no_fault_of_an_event_stops_the_job(void **state WEFT_UNUSED) {
  trial *t = summed_by(&summer_type);
  trial_set(t, "modules.sum.bad_event", "77");
  trial_set(t, "options.on_error", "skip");
  trial_set(t, "modules.sum.how", "backend");
  assert_fails(trial_run(t), WEFT_ERROR_UNAVAILABLE, "module 'sum': planted");
  assert_int_equal(weft_job_report(t->job)->events_failed, 0);
  trial_set(t, "modules.sum.how", "accumulate");
  assert_fails(trial_run(t), WEFT_ERROR_MISUSE, "cannot accumulate");
  trial_destroy(t);
}

static void a_size_of_scratch_memory_cannot_wrap_around(void **state WEFT_UNUSED) {
  trial *t = summed_by(&summer_type);
  trial_set(t, "modules.sum.bad_event", "77");
  trial_set(t, "modules.sum.how", "wrap");
  assert_fails(trial_run(t), WEFT_ERROR_DATA, "of 8 bytes are more than any memory holds");
  trial_destroy(t);
}

static void skipping_an_event_for_a_file_error_gets_a_warning(void **state WEFT_UNUSED) {
  trial *t = summed_by(&summer_type);
  trial_set(t, "modules.sum.bad_event", "77");
  trial_set(t, "modules.sum.how", "file");
  trial_set(t, "options.on_error", "skip");
  assert_ok(trial_run(t));
  assert_int_equal(total, whole_sum - 78);
  assert_non_null(strstr(t->log, "module 'sum': events were skipped because it could not read"));
  trial_destroy(t);
}

static weft_status sleep_a_while(void *data WEFT_UNUSED) {
  usleep(5000);
  return WEFT_OK;
}

static weft_status add_and_spawn(weft_context *ctx) {
  WEFT_TRY(weft_spawn(ctx, sleep_a_while, NULL));
  return add(ctx);
}

static void batches_do_not_grow_while_a_consumers_own_work_is_slow(void **state WEFT_UNUSED) {
  weft_module_type type = summer_type;
  type.host.consume = add_and_spawn;
  trial *t = summed_by(&type);
  trial_set(t, "options.batch", "auto");
  trial_set(t, "source.events", "2000");
  trial_set(t, "outputs", "null");
  assert_ok(trial_check(t));
  uint32_t at_first = weft_job_report(t->job)->batch;
  assert_ok(trial_run(t));
  assert_int_equal(weft_job_report(t->job)->batch, at_first);
  trial_destroy(t);
}

static weft_status resume_as_finished(weft_context *ctx) {
  weft_resume_at(ctx, (weft_progress){WEFT_END_OF_INPUT, EVENTS});
  return WEFT_OK;
}

static weft_status expect_no_sums(weft_context *ctx) {
  const weft_table *table;
  WEFT_TRY(weft_get_table(ctx, ((const saver *)weft_self(ctx))->products.items[0].port, &table));
  return table ? weft_fail(WEFT_ERROR_DATA, "it was given sums of no event") : WEFT_OK;
}

static void a_finished_output_is_not_given_empty_sums(void **state WEFT_UNUSED) {
  weft_module_type finished = saver_type;
  finished.name = "finished";
  finished.begin_job = resume_as_finished;
  finished.end_job = expect_no_sums;
  trial *t = summed_by(&summer_type);
  assert_ok(weft_registry_add(t->registry, &finished));
  trial_set(t, "outputs.out", "null");
  trial_set(t, "outputs.done", "{type: finished}");
  assert_ok(trial_run(t));
  assert_int_equal(weft_job_report(t->job)->events_read, 0);
  trial_destroy(t);
}

static void an_unordered_analyzer_runs_on_several_batches_at_once(void **state WEFT_UNUSED) {
  weft_module_type type = summer_type;
  type.unordered = true;
  type.host.consume = add_awaiting_another;
  trial *t = summed_by(&type);
  assert_ok(trial_run(t));
  assert_true(most_inside >= 2);
  assert_int_equal(total, whole_sum);
  trial_assert_values(t, EVENTS, 1, 1);
  trial_destroy(t);
}

static void a_limit_on_calls_holds_over_all_modules_of_the_type(void **state WEFT_UNUSED) {
  weft_module_type type = summer_type;
  type.unordered = true;
  type.max_concurrent_calls = 1;
  type.host.consume = add_slowly;
  trial *t = summed_by(&type);
  trial_set(t, "modules.again", "{type: summer, input: step.values}");
  assert_ok(trial_run(t));
  assert_int_equal(most_inside, 1);
  assert_int_equal(total, whole_sum);
  trial_destroy(t);
}

static void a_checkpoint_has_the_sums_up_to_its_batch(void **state WEFT_UNUSED) {
  weft_module_type type = summer_type;
  for (int unordered = 0; unordered <= 1; unordered++) {
    type.unordered = unordered;
    trial *t = summed_by(&type);
    trial_set(t, "modules.on_device", "{type: test_histogram, input: step.values, bins: 5}");
    trial_set(t, "outputs.save", "{type: saver}");
    checkpoints = 0;
    assert_ok(trial_run(t));
    assert_true(checkpoints >= 3); /* a request may come too late for the five other slots */
    assert_int_equal(total, whole_sum);
    trial_destroy(t);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_event_that_fails_in_prepare_reaches_no_consumer),
      cmocka_unit_test(what_is_no_fault_of_an_event_stops_the_job),
      cmocka_unit_test(a_size_of_scratch_memory_cannot_wrap_around),
      cmocka_unit_test(skipping_an_event_for_a_file_error_gets_a_warning),
      cmocka_unit_test(batches_do_not_grow_while_a_consumers_own_work_is_slow),
      cmocka_unit_test(a_finished_output_is_not_given_empty_sums),
      cmocka_unit_test(an_unordered_analyzer_runs_on_several_batches_at_once),
      cmocka_unit_test(a_limit_on_calls_holds_over_all_modules_of_the_type),
      cmocka_unit_test(a_checkpoint_has_the_sums_up_to_its_batch),
  };
  return cmocka_run_group_tests(tests, trial_require_backend, NULL);
}
