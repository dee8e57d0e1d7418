/* The order of a module's hooks, holds, and logging. */
#include "trial.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A diary of hooks, such as "create job run1 1 3 /run1 /job0 destroy". */
static char diary[1024];
static const char *failing_entry;

static weft_status note(const char *word, long number) {
  char entry[32];
  snprintf(entry, sizeof entry, number < 0 ? "%s" : "%s%ld", word, number);
  size_t used = strlen(diary);
  snprintf(diary + used, sizeof diary - used, "%s%s", used ? " " : "", entry);
  bool fails = failing_entry && strcmp(entry, failing_entry) == 0;
  return fails ? weft_fail(WEFT_ERROR_DATA, "planted") : WEFT_OK;
}

#define NOTING(hook, word, number)                                                                 \
  static weft_status hook(weft_context *ctx WEFT_UNUSED) {                                         \
    return note(word, (long)(number));                                                             \
  }
NOTING(note_create, "create", -1)
NOTING(note_begin_job, "job", -1)
NOTING(note_begin_run, "run", weft_run_of(ctx))
NOTING(note_batch, "", weft_events_of(ctx).ids[0].event)
NOTING(note_end_run, "/run", weft_run_of(ctx))
NOTING(note_end_job, weft_outcome_of(ctx) == WEFT_FINISHED ? "/job" : "/broken", -1)

static void note_destroy(void *self WEFT_UNUSED) {
  note("destroy", -1);
}

typedef struct {
  test_values_port input;
} reader;

static const weft_field reader_fields[] = {
    WEFT_INPUT(reader, input, test_values, WEFT_PER_EVENT, "anything"), {0}};

static const weft_module_type diarist_type = {
    .name = "watcher",
    .kind = WEFT_ANALYZER,
    .size = sizeof(reader),
    .fields = reader_fields,
    .create = note_create,
    .begin_job = note_begin_job,
    .begin_run = note_begin_run,
    .host.consume = note_batch,
    .end_run = note_end_run,
    .end_job = note_end_job,
    .destroy = note_destroy,
};

static trial *watched_by(const weft_module_type *type, const char *fails_at) {
  diary[0] = '\0';
  failing_entry = fails_at;
  return trial_create("options: {batch: 2, slots: 4, threads: 4}\n"
                      "source: {type: empty, events: 11, events_per_run: 5, run: 7}\n"
                      "modules:\n"
                      "  slow: {type: test_step, delay: 1000}\n"
                      "  watch: {type: watcher, input: slow.values}\n",
                      TYPES(type));
}

static void runs_begin_and_end_around_all_their_batches(void **state WEFT_UNUSED) {
  trial *t = watched_by(&diarist_type, NULL);
  assert_ok(trial_run(t));
  trial_destroy(t);
  assert_string_equal(diary,
                      "create job run7 1 3 5 /run7 run8 6 8 10 /run8 run9 11 /run9 /job destroy");
}

static void a_job_with_no_events_has_no_runs(void **state WEFT_UNUSED) {
  trial *t = watched_by(&diarist_type, NULL);
  trial_set(t, "source.events", "0");
  assert_ok(trial_run(t));
  assert_int_equal(weft_job_report(t->job)->events_read, 0);
  trial_destroy(t);
  assert_string_equal(diary, "create job /job destroy");
}

static void a_job_that_is_only_checked_does_not_begin(void **state WEFT_UNUSED) {
  trial *t = watched_by(&diarist_type, NULL);
  assert_ok(trial_check(t));
  trial_destroy(t);
  assert_string_equal(diary, "create destroy");
}

static void a_hook_that_fails_stops_the_job_and_the_module_is_cleaned_up(void **state WEFT_UNUSED) {
  static const struct {
    const char *fails_at, *diary;
  } cases[] = {
      {"create", "create destroy"},
      {"job", "create job destroy"},
      {"run7", "create job run7 /broken destroy"},
      {"3", "create job run7 1 3 /broken destroy"},
      {"/run7", "create job run7 1 3 5 /run7 /broken destroy"},
      {"/job", "create job run7 1 3 5 /run7 run8 6 8 10 /run8 run9 11 /run9 /job destroy"},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    trial *t = watched_by(&diarist_type, cases[i].fails_at);
    trial_set(t, "options.on_error", "skip");
    weft_status status = trial_run(t);
    assert_fails(status, WEFT_ERROR_DATA, "planted");
    assert_fails(status, WEFT_ERROR_DATA, "'watch'");
    trial_destroy(t);
    assert_string_equal(diary, cases[i].diary);
  }
}

static weft_status chain_link(weft_context *ctx) {
  int *links = weft_state(ctx);
  if (++*links % 2) weft_then(ctx, chain_link);
  return note("then", *links);
}

static weft_status chain_acquire(weft_context *ctx) {
  weft_then(ctx, chain_link);
  return note("acquire", -1);
}

static weft_status chain_consume(weft_context *ctx) {
  weft_then(ctx, chain_link);
  return note("consume", -1);
}

static const weft_module_type chain_type = {
    .name = "watcher",
    .kind = WEFT_ANALYZER,
    .size = sizeof(reader),
    .state_size = sizeof(int),
    .fields = reader_fields,
    .device = {.acquire = chain_acquire, .consume = chain_consume},
};

static void continuations_chain_and_start_each_batch_afresh(void **state WEFT_UNUSED) {
  trial *t = watched_by(&chain_type, NULL);
  trial_set(t, "source.events", "4");
  assert_ok(trial_run(t));
  trial_destroy(t);
  assert_string_equal(diary, "acquire then1 then2 consume then3 then4 "
                             "acquire then1 then2 consume then3 then4");
}

static pthread_t releaser;
static atomic_int releases;

static void *release_slowly(void *hold) {
  for (int i = 0; i < 3; i++) {
    usleep(5000);
    releases++;
    bool fails = failing_entry && i == 0;
    weft_hold_release(hold, fails ? weft_fail(WEFT_ERROR_IO, "the server is down") : WEFT_OK);
  }
  return NULL;
}

static weft_status hold_thrice(weft_context *ctx) {
  weft_hold *hold = weft_hold_take(ctx);
  weft_hold_retain(hold);
  weft_hold_retain(hold);
  releases = 0;
  return pthread_create(&releaser, NULL, release_slowly, hold) ? WEFT_ERROR_UNAVAILABLE : WEFT_OK;
}

NOTING(note_releases, "released", releases)

static void a_hold_lasts_until_its_last_release_even_after_an_error(void **state WEFT_UNUSED) {
  weft_module_type type = chain_type;
  type.device = (weft_implementation){.acquire = hold_thrice, .consume = note_releases};
  type.end_job = note_releases;
  for (int fails = 0; fails <= 1; fails++) {
    trial *t = watched_by(&type, fails ? "the first release" : NULL);
    trial_set(t, "source.events", "1");
    assert_fails(trial_run(t), fails ? WEFT_ERROR_IO : WEFT_OK, fails ? "the server is down" : "");
    pthread_join(releaser, NULL);
    trial_destroy(t);
    assert_string_equal(diary, fails ? "released3" : "released3 released3");
  }
}

static weft_status chatter(weft_context *ctx) {
  for (int i = 1; i <= 1000; i++) weft_log(ctx, WEFT_LOG_INFO, "chatter %d", i);
  weft_log(ctx, WEFT_LOG_DEBUG, "detail");
  weft_log(ctx, WEFT_LOG_WARNING, "100%% %s", "important");
  return WEFT_OK;
}

static void logging_is_limited_by_level_and_the_rest_is_counted(void **state WEFT_UNUSED) {
  weft_module_type type = chain_type;
  type.begin_job = chatter;
  trial *t = watched_by(&type, NULL);
  assert_ok(trial_run(t));
  int shown = 0;
  for (const char *at = t->log; (at = strstr(at, "watch: chatter ")); at++) shown++;
  assert_in_range(shown, 10, 20);
  char hidden[16];
  snprintf(hidden, sizeof hidden, " %d ", 1000 - shown);
  assert_non_null(strstr(t->log, hidden));
  assert_non_null(strstr(t->log, "watch: chatter 10\n"));
  assert_non_null(strstr(t->log, "watch: 100% important\n"));
  assert_null(strstr(t->log, "detail"));
  trial_destroy(t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(runs_begin_and_end_around_all_their_batches),
      cmocka_unit_test(a_job_with_no_events_has_no_runs),
      cmocka_unit_test(a_job_that_is_only_checked_does_not_begin),
      cmocka_unit_test(a_hook_that_fails_stops_the_job_and_the_module_is_cleaned_up),
      cmocka_unit_test(continuations_chain_and_start_each_batch_afresh),
      cmocka_unit_test(a_hold_lasts_until_its_last_release_even_after_an_error),
      cmocka_unit_test(logging_is_limited_by_level_and_the_rest_is_counted),
  };
  return cmocka_run_group_tests(tests, trial_require_backend, NULL);
}
