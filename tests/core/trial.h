/* Runs a job in this process, with the built-in types, the test modules and the output `collect`.
 */
#ifndef WEFT_TEST_TRIAL_H
#define WEFT_TEST_TRIAL_H

#include "support.h"

#include <pthread.h>
#include <weft/testmodules.h>
#include <weft/weft.h>

enum { TRIAL_EVENTS = 256 };

typedef struct trial {
  weft_registry *registry;
  weft_config *config;
  weft_job_options options; /* but for the logger and `force` */
  weft_job *job;            /* of the last run */
  weft_module_type collect;

  /* What `collect` was given as its `input`, for the events that passed. */
  uint32_t count;
  uint64_t numbers[TRIAL_EVENTS], values[TRIAL_EVENTS];

  pthread_mutex_t lock;
  char log[16384]; /* lines of "label: text" */
} trial;

/* A cmocka group set-up that skips the program if its backend has no device. */
int trial_require_backend(void **state);

/* `yaml` may be null. The backend is the test's. `types` ends with null, and may be null. */
trial *trial_create(const char *yaml, const weft_module_type *const *types);
void trial_destroy(trial *self);

void trial_set(trial *self, const char *key, const char *format, ...) WEFT_PRINTF(3);

/* Each of these first forgets the last run. They assert nothing, so any thread may call them. */
weft_status trial_check(trial *self);
weft_status trial_run(trial *self);

/* Asserts that events 1 to `count` arrived, each with the value number * times + plus. */
void trial_assert_values(const trial *self, uint32_t count, uint64_t times, uint64_t plus);

double trial_figure(const trial *self, const char *label, const char *name);

#define TYPES(...) ((const weft_module_type *const[]){__VA_ARGS__, NULL})

#endif
