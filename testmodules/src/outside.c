/* A host producer that leaves its work to a thread of its own, or to one of the job's workers. */
#include "common.h"

#include <inttypes.h>
#include <pthread.h>

typedef struct {
  test_values_port input, values;
  weft_integers fail;
  uint32_t delay;
  bool spawn;
} outside;

typedef struct {
  const outside *self;
  weft_events events;
  test_values in;
  test_values_out out;
  weft_hold *hold;
} errand;

static weft_status work(void *data) {
  const errand *task = data;
  weft_sleep(task->self->delay);
  for (uint32_t e = 0; e < task->events.count; e++) {
    uint64_t number = task->events.ids[e].event;
    if (task->events.passed[e] && is_listed(task->self->fail, number))
      return weft_fail(WEFT_ERROR_DATA, "outside work failed on number %" PRIu64, number);
    task->out.value[e] = task->in.value[e] + 7;
  }
  return WEFT_OK;
}

static void *work_and_release(void *data) {
  const errand *task = data;
  weft_hold_release(task->hold, work(data));
  return NULL;
}

static weft_status produce(weft_context *ctx) {
  const outside *self = weft_self(ctx);
  errand *task = weft_state(ctx);
  *task = (errand){.self = self, .events = weft_events_of(ctx)};
  WEFT_TRY(weft_get(ctx, self->input, &task->in));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &task->out));
  if (self->spawn) return weft_spawn(ctx, work, task);
  task->hold = weft_hold_take(ctx);
  pthread_t thread;
  if (pthread_create(&thread, NULL, work_and_release, task) == 0)
    pthread_detach(thread);
  else
    weft_hold_release(task->hold, weft_fail(WEFT_ERROR_UNAVAILABLE, "cannot start a thread"));
  return WEFT_OK;
}

const weft_module_type outside_type = {
    .name = "test_outside",
    .help = "Adds 7 on another thread, under a hold.",
    .size = sizeof(outside),
    .state_size = sizeof(errand),
    .fields =
        (const weft_field[]){
            VALUES_IN(outside),
            VALUES_OUT(outside),
            DELAY_PARAM(outside),
            WEFT_PARAM(outside, fail, "the events on which the work fails", .optional = true),
            WEFT_PARAM(outside, spawn, "use a worker, not a new thread", .fallback = "false"),
            {0},
        },
    .host.produce = produce,
};
