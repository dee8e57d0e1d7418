/* Jobs as a program that embeds Weft makes them. */
#include "trial.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>
#include <weft/memory.h>
#include <weft/service.h>

static const char chain[] = "options: {batch: 3, threads: 2, slots: 4}\n"
                            "source: {type: empty, events: 200}\n"
                            "modules:\n"
                            "  a: {type: test_step, times: 5}\n"
                            "  b: {type: test_fetch, input: a.values}\n"
                            "outputs: {out: {type: collect, input: b.values}}\n";

static void a_job_built_key_by_key_equals_the_one_from_yaml(void **state WEFT_UNUSED) {
  static const char *const keys[][2] = {
      {"options.batch", "3"},          {"source.type", "empty"},
      {"source.events", "200"},        {"modules.a.type", "test_step"},
      {"modules.a.times", "5"},        {"modules.b.type", "test_fetch"},
      {"modules.b.input", "a.values"}, {"outputs.out", "{type: collect, input: b.values}"},
  };
  trial *built = trial_create(NULL, NULL), *parsed = trial_create(chain, NULL);
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++)
    trial_set(built, keys[i][0], "%s", keys[i][1]);
  assert_ok(trial_run(built));
  assert_ok(trial_run(parsed));
  trial_assert_values(built, 200, 10, 1);
  trial_assert_values(parsed, 200, 10, 1);
  assert_int_equal(weft_job_report(built->job)->bytes_to_host,
                   weft_job_report(parsed->job)->bytes_to_host);
  trial_destroy(built);
  trial_destroy(parsed);
}

static pthread_barrier_t both_running;

static weft_status meet(weft_context *ctx WEFT_UNUSED) {
  pthread_barrier_wait(&both_running);
  return WEFT_OK;
}

static void *run_on_thread(void *data) {
  return trial_run(data) == WEFT_OK ? data : NULL;
}

static void two_jobs_run_at_once_and_one_may_fail(void **state WEFT_UNUSED) {
  const weft_module_type meeting = {.name = "meeting", .kind = WEFT_SERVICE, .begin_job = meet};
  trial *good = trial_create(chain, TYPES(&meeting)), *bad = trial_create(chain, TYPES(&meeting));
  trial_set(good, "services.meet.type", "meeting");
  trial_set(bad, "services.meet.type", "meeting");
  trial_set(bad, "modules.a.times", "7");
  trial_set(bad, "modules.b", "{type: test_fault, input: a.values, events: [151]}");
  pthread_barrier_init(&both_running, NULL, 2);
  pthread_t thread;
  void *succeeded;
  assert_int_equal(pthread_create(&thread, NULL, run_on_thread, good), 0);
  assert_fails(trial_run(bad), WEFT_ERROR_DATA, "1:1:151");
  pthread_join(thread, &succeeded);
  pthread_barrier_destroy(&both_running);
  assert_non_null(succeeded);
  trial_assert_values(good, 200, 10, 1);
  trial_assert_values(bad, 150, 7, 0);
  trial_destroy(good);
  trial_destroy(bad);
}

static uint64_t live_bytes;

static weft_status count_live_bytes(weft_context *ctx) {
  weft_backend *backend = weft_job_of(ctx).backend;
  live_bytes += weft_allocator_usage(weft_pinned_allocator(backend)).live;
  for (uint32_t d = 0; weft_device_at(ctx, d); d++)
    live_bytes += weft_allocator_usage(weft_device_allocator(weft_device_at(ctx, d))).live;
  return WEFT_OK;
}

static int entries_of(const char *path) {
  DIR *folder = opendir(path);
  int count = 0;
  while (folder && readdir(folder)) count++;
  if (folder) closedir(folder);
  return count;
}

static void a_job_with_two_plugins_runs_100_times_and_leaves_nothing(void **state WEFT_UNUSED) {
  const weft_module_type auditor = {
      .name = "auditor", .kind = WEFT_SERVICE, .end_job = count_live_bytes};
  int descriptors = 0;
  for (int round = 0; round < 100; round++) {
    trial *t = trial_create(chain, TYPES(&auditor));
    assert_ok(weft_config_set_text(t->config, "plugins.0", SECOND_PLUGIN));
    trial_set(t, "source.events", "10");
    trial_set(t, "services.audit.type", "auditor");
    trial_set(t, "modules.c", "{type: square, input: b.values}");
    trial_set(t, "outputs.out.input", "c.values");
    assert_ok(trial_run(t));
    assert_int_equal(t->count, 10);
    assert_int_equal(t->values[9], 101 * 101);
    trial_destroy(t);
    if (round == 0) descriptors = entries_of("/proc/self/fd");
  }
  assert_int_equal(live_bytes, 0);
  /* A GPU's driver may open a few of its own late; one lost per job would make 99. */
  assert_in_range(entries_of("/proc/self/fd"), 1, descriptors + 10);
}

static weft_status stop_at_event_31(weft_context *ctx) {
  trial *const *owner = weft_type_data(ctx);
  if (weft_events_of(ctx).ids[0].event == 31) weft_job_stop((*owner)->job);
  return WEFT_OK;
}

static void stopping_finishes_the_batches_in_flight(void **state WEFT_UNUSED) {
  trial *t;
  const weft_module_type stopper = {
      .name = "stopper", .kind = WEFT_ANALYZER, .data = &t, .host.each_event = stop_at_event_31};
  t = trial_create(chain, TYPES(&stopper));
  trial_set(t, "modules.stop.type", "stopper");
  assert_fails(trial_run(t), WEFT_ERROR_STOPPED, "");
  assert_in_range(t->count, 33, 33 + 4 * 3);
  trial_assert_values(t, (uint32_t)weft_job_report(t->job)->events_read, 10, 1);

  assert_ok(trial_check(t));
  weft_job_stop(t->job);
  assert_fails(weft_job_run(t->job), WEFT_ERROR_STOPPED, "");
  assert_int_equal(t->count, 0);
  trial_destroy(t);
}

static void a_job_runs_only_once(void **state WEFT_UNUSED) {
  trial *t = trial_create(chain, NULL);
  assert_ok(trial_run(t));
  assert_fails(weft_job_run(t->job), WEFT_ERROR_MISUSE, "");
  trial_assert_values(t, 200, 10, 1);
  trial_destroy(t);
}

static void a_batch_is_bounded_in_bytes_too(void **state WEFT_UNUSED) {
  trial *t = trial_create(chain, NULL);
  trial_set(t, "source", "{type: test_source, events: 6, bytes: 8GiB}");
  trial_set(t, "services.count.type", "test_counter");
  assert_ok(trial_run(t));
  trial_assert_values(t, 6, 10, 1);
  assert_int_equal(trial_figure(t, "batches", "begun"), 6);
  trial_destroy(t);
}

static void a_plugin_that_changed_after_it_was_loaded_gets_a_warning(void **state WEFT_UNUSED) {
  char path[64];
  snprintf(path, sizeof path, "./plugin%d.so", (int)getpid());
  trial *t = trial_create(chain, NULL);
  trial_set(t, "plugins", "[%s]", path);
  assert_int_equal(symlink(SECOND_PLUGIN, path), 0);
  assert_ok(trial_run(t));
  assert_null(strstr(t->log, "has changed"));

  assert_int_equal(unlink(path), 0);
  assert_int_equal(symlink(TEST_MODULES, path), 0);
  assert_ok(trial_run(t));
  assert_non_null(strstr(t->log, "has changed since it was loaded"));
  unlink(path);
  trial_destroy(t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_job_built_key_by_key_equals_the_one_from_yaml),
      cmocka_unit_test(two_jobs_run_at_once_and_one_may_fail),
      cmocka_unit_test(a_job_with_two_plugins_runs_100_times_and_leaves_nothing),
      cmocka_unit_test(a_plugin_that_changed_after_it_was_loaded_gets_a_warning),
      cmocka_unit_test(stopping_finishes_the_batches_in_flight),
      cmocka_unit_test(a_job_runs_only_once),
      cmocka_unit_test(a_batch_is_bounded_in_bytes_too),
  };
  return cmocka_run_group_tests(tests, trial_require_backend, NULL);
}
