/* The job's own thread starts the slots, and then keeps watch until they have all retired. */
#include <time.h>

#include "run/watchdog.h"

enum { TICKS_PER_SECOND = 10, TICKS_OF_GRACE = 2 * TICKS_PER_SECOND };

/* Needs the order's lock. Returns whether a slot is still at work. */
static bool wait_one_tick(order *o) {
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  until.tv_nsec += 1000000000 / TICKS_PER_SECOND;
  until.tv_sec += until.tv_nsec / 1000000000;
  until.tv_nsec %= 1000000000;
  while (o->working && pthread_cond_timedwait(&o->idle, &o->lock, &until) == 0) continue;
  return o->working;
}

/* After a timeout the other slots get a moment to finish, but the hung one is given up. */
static void keep_watch(weft_job *job, sighting *sightings) {
  order *o = &job->order;
  pthread_mutex_lock(&o->lock);
  for (int overdue = 0; overdue < TICKS_OF_GRACE && wait_one_tick(o);) {
    weft_status status = watchdog_check(job, sightings);
    bool broken = o->broken;
    overdue += overdue || status != WEFT_OK;
    pthread_mutex_unlock(&o->lock);
    if (status == WEFT_OK && !broken) status = job_tick(job);
    if (status != WEFT_OK) order_break(job, status);
    pthread_mutex_lock(&o->lock);
  }
  pthread_mutex_unlock(&o->lock);
}

static weft_status conclude(weft_job *job) {
  const order *o = &job->order;
  job->hung = o->working > 0;
  job->outputs_hung = o->committers > 0;
  job->outcome = o->broken ? WEFT_BROKEN : WEFT_DRAINED;
  WEFT_TRY(weft_error_raise(&o->error));
  if (!o->input_ended) return weft_fail(WEFT_ERROR_STOPPED, "stopped on request");
  job->outcome = WEFT_FINISHED;
  return WEFT_OK;
}

weft_status job_loop(weft_job *job) {
  sighting *sightings;
  WEFT_TRY(ARENA_NEW(&job->memory, sightings, job->slot_count));
  WEFT_TRY(weft_pool_create(job->threads, &job->pool));
  order *o = &job->order;
  o->working = job->slot_count;
  o->window = job->window;
  o->range = job->batch_events;
  FOR_EACH_SLOT(it, job) slot_wake(it);
  keep_watch(job, sightings);

  pthread_mutex_lock(&o->lock);
  weft_status status = conclude(job);
  pthread_mutex_unlock(&o->lock);
  return job->hung ? WEFT_ERROR_TIMEOUT : status;
}
