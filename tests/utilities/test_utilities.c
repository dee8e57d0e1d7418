#include "support.h"

#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <weft/internal/basics.h>
#include <weft/internal/pool.h>
#include <weft/internal/text.h>
#include <weft/log.h>

static void a_message_gains_its_places(void **state WEFT_UNUSED) {
  errno = ENOENT;
  weft_status status = weft_fail_errno(WEFT_ERROR_IO, "cannot open %s", "a%sb");
  assert_int_equal(weft_explain(status, "module '%s'", "m"), WEFT_ERROR_IO);
  assert_string_equal(weft_message(), "module 'm': cannot open a%sb: No such file or directory");
}

static void a_long_message_keeps_its_place_and_cause(void **state WEFT_UNUSED) {
  weft_status status = weft_fail(WEFT_ERROR_DATA, "%*s", WEFT_MESSAGE_SIZE - 2, "the cause");
  weft_explain(status, "place");
  assert_int_equal(strlen(weft_message()), WEFT_MESSAGE_SIZE - 1);
  assert_memory_equal(weft_message(), "place: ", 7);
  assert_true(test_message_has("the cause"));
  errno = ENOENT;
  weft_message_set_errno("%*s", 5 * WEFT_MESSAGE_SIZE, "path");
  assert_true(test_message_has(strerror(ENOENT)));
}

static void the_first_error_outlasts_later_ones(void **state WEFT_UNUSED) {
  weft_error error = {0};
  weft_error_keep(&error, WEFT_OK);
  weft_error_keep(&error, weft_fail(WEFT_ERROR_DEVICE, "the cause"));
  weft_error_keep(&error, weft_fail(WEFT_ERROR_IO, "the clean-up"));
  assert_fails(weft_error_raise(&error), WEFT_ERROR_DEVICE, "the cause");
}

static void a_typo_gets_the_nearest_name(void **state WEFT_UNUSED) {
  weft_nearest near = {.name = "Trheads"}, far = {.name = "colour"}, gpu = {.name = "GPU"};
  const char *const names[] = {"thread", "threads", "slots", "batch", "cpu", "cuda"};
  for (size_t i = 0; i < WEFT_COUNT_OF(names); i++) {
    weft_nearest_offer(&near, names[i]);
    weft_nearest_offer(&far, names[i]);
    weft_nearest_offer(&gpu, names[i]);
  }
  assert_string_equal(near.hint, "; did you mean 'threads'?");
  assert_string_equal(far.hint, "");
  assert_string_equal(gpu.hint, "; did you mean 'cuda'?");
}

static void remember(void *data, weft_log_level level, const char *label, const char *text) {
  snprintf(data, 64, "%s %s %s", weft_log_level_name(level), label, text);
}

static void a_logger_drops_lower_levels(void **state WEFT_UNUSED) {
  char last[64] = "";
  weft_logger logger = {remember, last, WEFT_LOG_WARNING};
  weft_logger_write(&logger, WEFT_LOG_WARNING, "m", "%d", 1);
  weft_logger_write(&logger, WEFT_LOG_INFO, "m", "%d", 2);
  assert_string_equal(last, "warning m 1");
}

typedef struct {
  weft_pool_task task;
  weft_pool *pool;
  int left;
  atomic_int *runs;
} repeater;

static void repeat(weft_pool_task *task) {
  repeater *self = WEFT_CONTAINER_OF(task, repeater, task);
  ++*self->runs;
  if (--self->left) weft_pool_submit(self->pool, task);
}

static void a_pool_runs_every_task_before_it_closes(void **state WEFT_UNUSED) {
  weft_pool *pool;
  assert_ok(weft_pool_create(4, &pool));
  atomic_int runs = 0;
  repeater tasks[16];
  for (int i = 0; i < 16; i++) {
    tasks[i] = (repeater){{repeat, .contends = i % 2}, pool, 100, &runs};
    weft_pool_submit(pool, &tasks[i].task);
  }
  weft_pool_destroy(pool);
  assert_int_equal(runs, 1600);
}

enum { CONTENDERS = 2 * WEFT_POOL_CONTENDERS };
static sem_t entered, may_leave, passed;

static void contend(weft_pool_task *task WEFT_UNUSED) {
  sem_post(&entered);
  sem_wait(&may_leave);
}

static void pass(weft_pool_task *task WEFT_UNUSED) {
  sem_post(&passed);
}

/* One thread is left beside those that contend. Tasks start in order, so it reaches the last task
 * only if the pool holds back the others. */
static void few_tasks_contend_at_once(void **state WEFT_UNUSED) {
  sem_init(&entered, 0, 0);
  sem_init(&may_leave, 0, 0);
  sem_init(&passed, 0, 0);
  weft_pool *pool;
  assert_ok(weft_pool_create(WEFT_POOL_CONTENDERS + 1, &pool));
  weft_pool_task tasks[CONTENDERS], last = {pass};
  for (int i = 0; i < CONTENDERS; i++) {
    tasks[i] = (weft_pool_task){contend, .contends = true};
    weft_pool_submit(pool, &tasks[i]);
  }
  weft_pool_submit(pool, &last);

  const struct timespec deadline = {.tv_sec = time(NULL) + 20};
  int at_once = 0;
  bool last_ran = sem_timedwait(&passed, &deadline) == 0;
  while (at_once < WEFT_POOL_CONTENDERS && sem_timedwait(&entered, &deadline) == 0) at_once++;
  while (sem_trywait(&entered) == 0) at_once++;
  for (int i = 0; i < CONTENDERS; i++) sem_post(&may_leave);
  weft_pool_destroy(pool);

  int later;
  sem_getvalue(&entered, &later);
  assert_true(last_ran);
  assert_int_equal(at_once, WEFT_POOL_CONTENDERS);
  assert_int_equal(later, CONTENDERS - WEFT_POOL_CONTENDERS);
}

static weft_pool_task *order_run[3];
static size_t count_run;

static void note_order(weft_pool_task *task) {
  order_run[count_run++] = task;
}

static void an_urgent_task_goes_first(void **state WEFT_UNUSED) {
  sem_init(&entered, 0, 0);
  sem_init(&may_leave, 0, 0);
  weft_pool *pool;
  assert_ok(weft_pool_create(1, &pool));
  weft_pool_task busy = {contend}, first = {note_order}, second = {note_order};
  weft_pool_task urgent = {note_order, .urgent = true};
  weft_pool_submit(pool, &busy);
  sem_wait(&entered);
  weft_pool_submit(pool, &first);
  const bool before = weft_pool_has_urgent(pool);
  weft_pool_submit(pool, &urgent);
  weft_pool_submit(pool, &second);
  const bool after = weft_pool_has_urgent(pool);
  sem_post(&may_leave);
  weft_pool_destroy(pool);
  assert_true(!before && after);
  assert_true(order_run[0] == &urgent && order_run[1] == &first && order_run[2] == &second);
}

static void a_terminal_gets_no_control_characters(void **state WEFT_UNUSED) {
  const char *text = "\x1B[2J\r\x7F \xC2\x9B \xC2\xB5m \xE9\t\n\xE2\x82";
  char printed[2][128];
  FILE *line = fmemopen(printed[0], 128, "w"), *lines = fmemopen(printed[1], 128, "w");
  weft_text_print(line, text);
  weft_text_print_lines(lines, text);
  fclose(line);
  fclose(lines);
  assert_string_equal(printed[0],
                      "\\x1B[2J\\x0D\\x7F \\xC2\\x9B \xC2\xB5m \\xE9\\x09\\x0A\\xE2\\x82");
  assert_string_equal(printed[1], "\\x1B[2J\\x0D\\x7F \\xC2\\x9B \xC2\xB5m \\xE9\t\n\\xE2\\x82");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_message_gains_its_places),
      cmocka_unit_test(a_long_message_keeps_its_place_and_cause),
      cmocka_unit_test(the_first_error_outlasts_later_ones),
      cmocka_unit_test(a_typo_gets_the_nearest_name),
      cmocka_unit_test(a_logger_drops_lower_levels),
      cmocka_unit_test(a_pool_runs_every_task_before_it_closes),
      cmocka_unit_test(few_tasks_contend_at_once),
      cmocka_unit_test(an_urgent_task_goes_first),
      cmocka_unit_test(a_terminal_gets_no_control_characters),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
