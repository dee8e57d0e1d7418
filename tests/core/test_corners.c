/* Where two features of the scheduler meet, such as workspaces and short memory. */
#include "trial.h"

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <weft/source.h>

#define TALLY_COLUMNS(X) X(uint32_t, count)
WEFT_TABLE(tally, TALLY_COLUMNS);

typedef struct {
  test_values_port input, values;
  tally_port total;
  uint32_t fixed, loose;
} probe;

#define INPUT WEFT_INPUT(probe, input, test_values, WEFT_PER_EVENT, "anything")
#define VALUES WEFT_OUTPUT(probe, values, test_values, WEFT_PER_EVENT, "anything")

static weft_status nothing(weft_context *ctx WEFT_UNUSED) {
  return WEFT_OK;
}

static const weft_field analyzer_fields[] = {INPUT, {0}};
static const weft_module_type analyzer_type = {.name = "probe",
                                               .kind = WEFT_ANALYZER,
                                               .size = sizeof(probe),
                                               .fields = analyzer_fields,
                                               .device.consume = nothing};

static trial *probed_by(const weft_module_type *type) {
  return trial_create("options: {batch: 2, slots: 8, threads: 4}\n"
                      "source: {type: empty, events: 64}\n"
                      "modules:\n"
                      "  slow: {type: test_step, delay: 1000}\n"
                      "  probe: {type: probe, input: slow.values}\n",
                      TYPES(type));
}

static weft_status take_a_mebibyte(weft_context *ctx) {
  char *memory;
  return weft_scratch(ctx, 1 << 20, &memory);
}

static void idle_slots_give_up_their_workspaces_when_memory_is_short(void **state WEFT_UNUSED) {
  weft_module_type type = analyzer_type;
  type.create_workspace = take_a_mebibyte;
  trial *t = probed_by(&type);
  trial_set(t, "options.device_memory", "1536KiB");
  assert_ok(trial_run(t));
  assert_int_equal(weft_job_report(t->job)->events_read, 64);
  trial_destroy(t);
}

static weft_status refuse(weft_context *ctx WEFT_UNUSED) {
  return weft_fail(WEFT_ERROR_IO, "planted");
}

static void an_analyzer_that_cannot_set_up_is_no_fault_of_the_events(void **state WEFT_UNUSED) {
  weft_module_type type = analyzer_type;
  type.create_workspace = refuse;
  trial *t = probed_by(&type);
  trial_set(t, "options.on_error", "skip");
  assert_fails(trial_run(t), WEFT_ERROR_IO, "'probe': planted");
  assert_int_equal(weft_job_report(t->job)->events_failed, 0);
  trial_destroy(t);
}

static weft_status put_zeros(weft_context *ctx) {
  test_values_out out;
  WEFT_TRY(weft_put_per_event(ctx, ((probe *)weft_self(ctx))->values, &out));
  return weft_fill(weft_stream_of(ctx), out.value, 0, out.events * sizeof *out.value);
}

static const weft_field producer_fields[] = {INPUT, VALUES, {0}};
static const weft_module_type producer_type = {
    .name = "probe", .size = sizeof(probe), .fields = producer_fields, .device.produce = put_zeros};

static trial *skipping_after(const weft_module_type *type) {
  trial *t = probed_by(type);
  trial_set(t, "outputs.out", "{type: collect, input: probe.values}");
  trial_set(t, "options.on_error", "skip");
  return t;
}

static void a_producer_that_cannot_set_up_is_no_fault_of_the_events(void **state WEFT_UNUSED) {
  weft_module_type type = producer_type;
  type.create_workspace = refuse;
  trial *t = skipping_after(&type);
  assert_fails(trial_run(t), WEFT_ERROR_IO, "'probe': planted");
  assert_int_equal(weft_job_report(t->job)->events_failed, 0);
  trial_destroy(t);
}

/* The block that an odd event leaves in the cache would serve an even one for its first half. */
static weft_status take_six_mebibytes(weft_context *ctx) {
  char *memory;
  int parts = weft_events_of(ctx).ids[0].event % 2 ? 1 : 2;
  for (int i = 0; i < parts; i++) WEFT_TRY(weft_scratch(ctx, (6 << 20) / parts, &memory));
  return put_zeros(ctx);
}

static void no_event_is_lost_for_the_size_of_cached_blocks(void **state WEFT_UNUSED) {
  weft_module_type type = producer_type;
  type.device.produce = take_six_mebibytes;
  trial *t = skipping_after(&type);
  trial_set(t, "source.events", "4");
  trial_set(t, "options", "{backend: sim, batch: 1, slots: 1, sim: {memory: %d}}", 7 << 20);
  assert_ok(trial_run(t));
  trial_assert_values(t, 4, 0, 0);
  trial_destroy(t);
}

static weft_status take_mebibytes_in_turn(weft_context *ctx) {
  for (int i = 0; i < 8; i++) {
    char *memory;
    WEFT_TRY(weft_scratch(ctx, 1 << 20, &memory));
    WEFT_TRY(weft_free_scratch(ctx, memory));
  }
  return put_zeros(ctx);
}

static void freed_scratch_is_used_again_only_on_the_host(void **state WEFT_UNUSED) {
  weft_module_type type = producer_type;
  type.device.produce = take_mebibytes_in_turn;
  trial *t = skipping_after(&type);
  trial_set(t, "source.events", "4");
  trial_set(t, "options", "{backend: cpu, slots: 1, device_memory: 2MiB, on_error: stop}");
  assert_ok(trial_run(t));
  trial_assert_values(t, 4, 0, 0);
  trial_set(t, "options.backend", "sim");
  assert_fails(trial_run(t), WEFT_ERROR_DATA, "budget");
  trial_destroy(t);
}

static weft_status free_scratch_twice(weft_context *ctx) {
  char *memory;
  WEFT_TRY(weft_host_scratch(ctx, 1, &memory));
  WEFT_TRY(weft_free_scratch(ctx, memory));
  return weft_free_scratch(ctx, memory);
}

static weft_status free_output(weft_context *ctx) {
  test_values_out out;
  WEFT_TRY(weft_put_per_event(ctx, ((probe *)weft_self(ctx))->values, &out));
  return weft_free_scratch(ctx, out.value);
}

static weft_status free_state(weft_context *ctx) {
  return weft_free_scratch(ctx, weft_state(ctx));
}

static void only_scratch_is_freed_and_only_once(void **state WEFT_UNUSED) {
  const weft_hook hooks[] = {free_scratch_twice, free_output, free_state};
  for (size_t i = 0; i < sizeof hooks / sizeof *hooks; i++) {
    weft_module_type type = producer_type;
    type.state_size = 8;
    type.device.produce = hooks[i];
    trial *t = skipping_after(&type);
    assert_fails(trial_run(t), WEFT_ERROR_MISUSE, "weft_free_scratch takes what");
    trial_destroy(t);
  }
}

static void a_budget_on_the_cpu_cannot_fail_an_analyzer(void **state WEFT_UNUSED) {
  weft_module_type type = analyzer_type;
  type.device.consume = take_a_mebibyte;
  trial *t = probed_by(&type);
  trial_set(t, "options.backend", "cpu");
  trial_set(t, "options.device_memory", "64KiB");
  assert_ok(trial_run(t));
  assert_int_equal(weft_job_report(t->job)->events_read, 64);
  trial_destroy(t);
}

static weft_status size_total(weft_context *ctx) {
  return weft_size_accumulator(ctx, ((probe *)weft_self(ctx))->total, 1);
}

static weft_status get_total(weft_context *ctx) {
  tally view;
  return weft_get(ctx, ((probe *)weft_self(ctx))->total, &view);
}

static const weft_field tally_fields[] = {INPUT, WEFT_ACCUMULATOR(probe, total, tally, "a"), {0}};

static void an_accumulator_cannot_be_read_before_it_is_summed(void **state WEFT_UNUSED) {
  weft_module_type type = analyzer_type;
  type.fields = tally_fields;
  type.create = size_total;
  type.end_run = get_total;
  trial *t = probed_by(&type);
  assert_fails(trial_run(t), WEFT_ERROR_MISUSE, "'total' is summed only");
  type.end_run = nothing;
  type.end_job = get_total;
  assert_ok(trial_run(t));
  trial_destroy(t);
}

static weft_status count_many(weft_context *ctx) {
  tally_out out;
  WEFT_TRY(weft_accumulate(ctx, ((probe *)weft_self(ctx))->total, &out));
  return weft_fill(weft_stream_of(ctx), out.count, 0x90, sizeof *out.count);
}

static void a_sum_over_devices_that_wraps_is_reported(void **state WEFT_UNUSED) {
  weft_module_type type = analyzer_type;
  type.fields = tally_fields;
  type.create = size_total;
  type.device.consume = count_many;
  trial *t = probed_by(&type);
  trial_set(t, "options.backend", "sim");
  trial_set(t, "options.threads", "1");
  for (int devices = 1; devices <= 2; devices++) {
    trial_set(t, "options.sim.devices", "%d", devices);
    trial_set(t, "options.slots", "%d", devices); /* a fill is not atomic, so none may overlap */
    assert_ok(trial_run(t));
    assert_int_equal(strstr(t->log, "'count' of 'probe.total' wraps") != NULL, devices == 2);
  }
  trial_destroy(t);
}

static weft_status ask_what_is_given(weft_context *ctx) {
  if (weft_given(ctx, "fixed") && !weft_given(ctx, "loose")) (void)weft_given(ctx, "lose");
  return WEFT_OK;
}

static void a_default_counts_as_given_and_a_typo_is_refused(void **state WEFT_UNUSED) {
  weft_module_type type = analyzer_type;
  type.fields = (const weft_field[]){INPUT,
                                     WEFT_PARAM(probe, fixed, "a", .fallback = "1"),
                                     WEFT_PARAM(probe, loose, "b", .optional = true),
                                     {0}};
  type.create = ask_what_is_given;
  trial *t = probed_by(&type);
  assert_fails(trial_check(t), WEFT_ERROR_MISUSE, "weft_given");
  trial_set(t, "modules.probe.loose", "1");
  assert_ok(trial_check(t));
  trial_destroy(t);
}

static weft_status fail_silently(void *data WEFT_UNUSED) {
  return WEFT_ERROR_IO;
}

static weft_status spawn_a_failure(weft_context *ctx) {
  weft_message_set("stale");
  return weft_spawn(ctx, fail_silently, NULL);
}

static void spawned_work_does_not_inherit_a_message(void **state WEFT_UNUSED) {
  weft_module_type type = analyzer_type;
  type.device.consume = spawn_a_failure;
  trial *t = probed_by(&type);
  trial_set(t, "options.threads", "1");
  trial_set(t, "options.slots", "1");
  assert_fails(trial_run(t), WEFT_ERROR_IO, weft_status_text(WEFT_ERROR_IO));
  trial_destroy(t);
}

static weft_status release_twice(weft_context *ctx) {
  weft_hold *hold = weft_hold_take(ctx);
  weft_hold_release(hold, WEFT_OK);
  weft_hold_release(hold, WEFT_OK);
  return WEFT_OK;
}

static void a_hold_that_is_released_too_often_is_refused(void **state WEFT_UNUSED) {
  weft_module_type type = analyzer_type;
  type.device.consume = release_twice;
  trial *t = probed_by(&type);
  assert_fails(trial_run(t), WEFT_ERROR_MISUSE, "'probe': it released a hold more often");
  trial_destroy(t);
}

/* As Ctrl-Z or a batch system does, in the middle of a call that the watchdog has seen. */
static weft_status get_suspended(weft_context *ctx WEFT_UNUSED) {
  usleep(250000);
  pid_t self = getpid(), child = fork();
  if (child == 0) {
    kill(self, SIGSTOP);
    sleep(3);
    _exit(kill(self, SIGCONT));
  }
  if (child < 0 || waitpid(child, NULL, 0) != child) return WEFT_ERROR_UNAVAILABLE;
  usleep(250000);
  return WEFT_OK;
}

static void time_spent_suspended_is_no_module_s_fault(void **state WEFT_UNUSED) {
  if (!on_backend("cpu")) skip();
  weft_module_type type = analyzer_type;
  type.device.consume = get_suspended;
  trial *t = probed_by(&type);
  trial_set(t, "source.events", "1");
  trial_set(t, "options.timeout", "3");
  assert_ok(trial_run(t));
  trial_destroy(t);
}

static trial *running;
static uint64_t events_given;

/* Ten events, whose `input` is their number. Asks the job to stop if the type has data. */
static weft_status read_ten(weft_context *ctx) {
  if (weft_type_data(ctx)) weft_job_stop(running->job);
  weft_source_event event = {{1, 1, events_given + 1}};
  while (events_given < 10 && weft_batch_takes(ctx, &event)) {
    WEFT_TRY(weft_add_event(ctx, &event));
    event.id.event = ++events_given + 1;
  }
  weft_events events = weft_events_of(ctx);
  test_values_out out;
  WEFT_TRY(weft_put_per_event(ctx, ((probe *)weft_self(ctx))->input, &out));
  for (uint32_t e = 0; e < events.count; e++) out.value[e] = events.ids[e].event;
  return WEFT_OK;
}

static weft_status double_the_number(weft_context *ctx) {
  test_values_out out;
  WEFT_TRY(weft_put_per_event(ctx, ((probe *)weft_self(ctx))->values, &out));
  out.value[0] = 2 * weft_events_of(ctx).ids[0].event;
  return WEFT_OK;
}

static const weft_field source_fields[] = {
    WEFT_OUTPUT(probe, input, test_values, WEFT_PER_EVENT, "from `read`"), VALUES, {0}};
static const weft_module_type source_type = {.name = "ten",
                                             .kind = WEFT_SOURCE,
                                             .size = sizeof(probe),
                                             .fields = source_fields,
                                             .read = read_ten,
                                             .host.each_event = double_the_number};

static trial *fed_by(const weft_module_type *type) {
  events_given = 0;
  return running = trial_create("options: {batch: 4}\n"
                                "source: {type: ten}\n"
                                "outputs: {out: {type: collect, input: source.values}}\n",
                                TYPES(type));
}

static void a_source_puts_some_tables_in_read_and_others_for_each_event(void **state WEFT_UNUSED) {
  trial *t = fed_by(&source_type);
  assert_ok(trial_run(t));
  trial_assert_values(t, 10, 2, 0);
  events_given = 0;
  trial_set(t, "outputs.out.input", "source.input");
  assert_ok(trial_run(t));
  trial_assert_values(t, 10, 1, 0);
  trial_destroy(t);
}

static void a_shard_stops_on_request_while_it_counts_the_input(void **state WEFT_UNUSED) {
  weft_module_type type = source_type;
  type.data = &type;
  trial *t = fed_by(&type);
  assert_ok(weft_job_create(t->registry, t->config, &(weft_job_options){.shards = 2}, &t->job));
  assert_fails(weft_job_run(t->job), WEFT_ERROR_STOPPED, "on request");
  assert_int_equal(events_given, 4);
  assert_int_equal(t->count, 0);
  trial_destroy(t);
}

static weft_status seek_nowhere(weft_context *ctx WEFT_UNUSED, uint64_t position WEFT_UNUSED) {
  return WEFT_OK;
}

static weft_status tell_ten(weft_context *ctx WEFT_UNUSED, uint64_t *position) {
  *position = 10;
  return WEFT_OK;
}

static void a_source_that_seeks_must_give_positions(void **state WEFT_UNUSED) {
  weft_module_type type = source_type;
  type.seek = seek_nowhere;
  type.tell_end = tell_ten;
  trial *t = fed_by(&type);
  assert_fails(trial_run(t), WEFT_ERROR_MISUSE, "positions must rise, but 0 follows 0");
  trial_destroy(t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(idle_slots_give_up_their_workspaces_when_memory_is_short),
      cmocka_unit_test(an_analyzer_that_cannot_set_up_is_no_fault_of_the_events),
      cmocka_unit_test(a_producer_that_cannot_set_up_is_no_fault_of_the_events),
      cmocka_unit_test(no_event_is_lost_for_the_size_of_cached_blocks),
      cmocka_unit_test(freed_scratch_is_used_again_only_on_the_host),
      cmocka_unit_test(only_scratch_is_freed_and_only_once),
      cmocka_unit_test(a_budget_on_the_cpu_cannot_fail_an_analyzer),
      cmocka_unit_test(an_accumulator_cannot_be_read_before_it_is_summed),
      cmocka_unit_test(a_sum_over_devices_that_wraps_is_reported),
      cmocka_unit_test(a_default_counts_as_given_and_a_typo_is_refused),
      cmocka_unit_test(spawned_work_does_not_inherit_a_message),
      cmocka_unit_test(a_hold_that_is_released_too_often_is_refused),
      cmocka_unit_test(time_spent_suspended_is_no_module_s_fault),
      cmocka_unit_test(a_source_puts_some_tables_in_read_and_others_for_each_event),
      cmocka_unit_test(a_shard_stops_on_request_while_it_counts_the_input),
      cmocka_unit_test(a_source_that_seeks_must_give_positions),
  };
  return cmocka_run_group_tests(tests, trial_require_backend, NULL);
}
