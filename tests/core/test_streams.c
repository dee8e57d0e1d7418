/* Which stream and device a module is given, and what waiting for a device costs. */
#include "trial.h"

#include <time.h>
#include <weft/internal/basics.h>

enum { BATCHES = 6, PROBES = 4 };

typedef struct {
  weft_stream *in_acquire, *in_produce;
  weft_device *device;
  bool acquired_work_done;
} sighting;

static sighting seen[BATCHES][PROBES];

typedef struct {
  test_values_port input, values;
  uint32_t index;
} probe;

static sighting *sighting_of(weft_context *ctx) {
  const probe *self = weft_self(ctx);
  return &seen[weft_events_of(ctx).ids[0].event - 1][self->index];
}

static weft_status probe_acquire(weft_context *ctx) {
  const probe *self = weft_self(ctx);
  weft_stream *stream = weft_stream_of(ctx);
  weft_event **event = weft_state(ctx);
  *sighting_of(ctx) = (sighting){.in_acquire = stream, .device = weft_stream_device(stream)};
  test_values in;
  test_values_out out;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
  WEFT_TRY(weft_copy_on_device(stream, out.value, in.value, sizeof *in.value));
  WEFT_TRY(weft_event_create(weft_stream_device(stream), event));
  return weft_event_record(*event, stream);
}

static weft_status probe_produce(weft_context *ctx) {
  weft_event **event = weft_state(ctx);
  sighting_of(ctx)->in_produce = weft_stream_of(ctx);
  weft_status status = weft_event_query(*event, &sighting_of(ctx)->acquired_work_done);
  weft_event_destroy(*event);
  return status;
}

static const weft_module_type probe_type = {
    .name = "probe",
    .size = sizeof(probe),
    .state_size = sizeof(weft_event *),
    .fields =
        (const weft_field[]){WEFT_INPUT(probe, input, test_values, WEFT_PER_EVENT, "in"),
                             WEFT_OUTPUT(probe, values, test_values, WEFT_PER_EVENT, "a copy"),
                             WEFT_PARAM(probe, index, "its place in `seen`"),
                             {0}},
    .device = {.acquire = probe_acquire, .produce = probe_produce},
};

enum { PRODUCER, FIRST_CONSUMER, SECOND_CONSUMER, FURTHER_DOWN };

static int run_probes(void **state) {
  trial_require_backend(state);
  trial *t = trial_create("options: {batch: 1, slots: 2, threads: 2, sim: {devices: 2}}\n"
                          "source: {type: empty, events: 6}\n"
                          "modules:\n"
                          "  slow: {type: test_step, delay: 2000}\n"
                          "  a: {type: probe, index: 0, input: slow.values}\n"
                          "  b: {type: probe, index: 1, input: a.values}\n"
                          "  c: {type: probe, index: 2, input: a.values}\n"
                          "  d: {type: probe, index: 3, input: c.values}\n"
                          "  join: {type: test_step, input: b.values, other: d.values}\n"
                          "outputs: {out: {type: collect, input: join.values}}\n",
                          TYPES(&probe_type));
  assert_ok(trial_run(t));
  trial_assert_values(t, BATCHES, 2, 0);
  trial_destroy(t);
  return 0;
}

static void the_first_consumer_inherits_the_stream(void **state WEFT_UNUSED) {
  for (int b = 0; b < BATCHES; b++) {
    assert_ptr_equal(seen[b][FIRST_CONSUMER].in_acquire, seen[b][PRODUCER].in_produce);
    assert_ptr_equal(seen[b][FURTHER_DOWN].in_acquire, seen[b][SECOND_CONSUMER].in_produce);
  }
}

static void the_second_consumer_gets_its_own(void **state WEFT_UNUSED) {
  for (int b = 0; b < BATCHES; b++)
    assert_ptr_not_equal(seen[b][SECOND_CONSUMER].in_acquire, seen[b][PRODUCER].in_produce);
}

static void produce_continues_on_the_stream_of_acquire_once_it_is_idle(void **state WEFT_UNUSED) {
  for (int b = 0; b < BATCHES; b++)
    for (int p = 0; p < PROBES; p++) {
      assert_non_null(seen[b][p].in_acquire);
      assert_ptr_equal(seen[b][p].in_produce, seen[b][p].in_acquire);
      assert_true(seen[b][p].acquired_work_done);
    }
}

static void a_batch_stays_on_one_device_and_batches_use_all(void **state WEFT_UNUSED) {
  int changes = 0;
  for (int b = 0; b < BATCHES; b++) {
    for (int p = 0; p < PROBES; p++) assert_ptr_equal(seen[b][p].device, seen[b][0].device);
    changes += seen[b][0].device != seen[0][0].device;
  }
  if (on_backend("sim")) assert_true(changes > 0);
}

/* Host modules before and after a slow kernel. The first eight batches only warm the caches. */
enum { SLOTS = 8 };
static struct {
  int between, most_between;
  double cpu, wall;
} waiting;

static double cpu_seconds(void) {
  return (double)clock() / CLOCKS_PER_SEC;
}

static weft_status pass_gate(weft_context *ctx) {
  const probe *self = weft_self(ctx);
  uint64_t number = weft_events_of(ctx).ids[0].event;
  bool before = self->index == 0;
  waiting.between += before ? 1 : -1;
  waiting.most_between = WEFT_MAX(waiting.most_between, waiting.between);
  if (number == (before ? SLOTS + 1 : 2 * SLOTS)) {
    waiting.cpu = cpu_seconds() - waiting.cpu;
    waiting.wall = weft_seconds() - waiting.wall;
  }
  test_values in;
  test_values_out out;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
  out.value[0] = in.value[0];
  return WEFT_OK;
}

static void waiting_for_kernels_holds_no_worker_and_burns_no_core(void **state WEFT_UNUSED) {
  weft_module_type gate_type = probe_type;
  gate_type.device = (weft_implementation){0};
  gate_type.host.produce = pass_gate;
  trial *t = trial_create("options: {batch: 1, slots: 8, threads: 1}\n"
                          "source: {type: test_source, events: 16}\n"
                          "modules:\n"
                          "  before: {type: probe, index: 0, input: source.read}\n"
                          "  slow: {type: test_fetch, input: before.values, delay: 200000}\n"
                          "  after: {type: probe, index: 1, input: slow.values}\n"
                          "outputs: {out: {type: collect, input: after.values}}\n",
                          TYPES(&gate_type));
  assert_ok(trial_run(t));
  trial_assert_values(t, 2 * SLOTS, 2, 1);
  print_message("%.1f%% of a core over %.2f s\n", 100 * waiting.cpu / waiting.wall, waiting.wall);
  assert_int_equal(waiting.most_between, SLOTS);
  assert_true(waiting.wall >= 0.2);
  assert_true(waiting.cpu < 0.1 * waiting.wall);
  trial_destroy(t);
}

/* A GPU's slot polls while its waits are brief, and has to change over when one is not. */
static void a_long_wait_among_brief_ones_lasts_until_its_work_is_done(void **state WEFT_UNUSED) {
  trial *t = trial_create("options: {batch: 1, slots: 2}\n"
                          "source: {type: empty, events: 256}\n"
                          "modules:\n"
                          "  rare: {type: prescale, every: 16}\n"
                          "  slow: {type: test_step, times: 0, delay: 2000, require: [rare]}\n"
                          "  join: {type: test_step, other: slow.values}\n"
                          "  fetch: {type: test_fetch, input: join.values}\n"
                          "outputs: {out: {type: collect, input: fetch.values}}\n",
                          NULL);
  assert_ok(trial_run(t));
  trial_assert_values(t, TRIAL_EVENTS, 2, 1);
  trial_destroy(t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_first_consumer_inherits_the_stream),
      cmocka_unit_test(the_second_consumer_gets_its_own),
      cmocka_unit_test(produce_continues_on_the_stream_of_acquire_once_it_is_idle),
      cmocka_unit_test(a_batch_stays_on_one_device_and_batches_use_all),
      cmocka_unit_test(waiting_for_kernels_holds_no_worker_and_burns_no_core),
      cmocka_unit_test(a_long_wait_among_brief_ones_lasts_until_its_work_is_done),
  };
  return cmocka_run_group_tests(tests, run_probes, NULL);
}
