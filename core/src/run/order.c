#include "run/order.h"

#include <time.h>
#include <weft/internal/busy_lock.h>

#include "run/blame.h"
#include "run/slot.h"

enum { STREAK_TO_WIDEN = 32 };

void order_init(order *self) {
  busy_lock_init(&self->lock);
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&self->idle, &attributes);
  pthread_condattr_destroy(&attributes);
  self->stop_at = UINT64_MAX;
}

void order_destroy(order *self) {
  free(self->in_flight);
  pthread_cond_destroy(&self->idle);
  pthread_mutex_destroy(&self->lock);
}

static uint32_t older_batches(const slot *self) {
  uint32_t older = 0;
  FOR_EACH_SLOT(other, self->job)
    older += other->standing.active && other->batch.number < self->batch.number;
  return older;
}

static bool has_room(const order *o, const slot *self) {
  if (o->starved) return o->holders == 0 && older_batches(self) == 0;
  return o->window >= self->job->slot_count || older_batches(self) < o->window;
}

static verdict judge(const slot *self, gate at) {
  const weft_job *job = self->job;
  const order *o = &job->order;
  if (at == GATE_READER) {
    if (o->input_ended || o->stop_at != UINT64_MAX || job->stop_requested) return ABANDON;
    return o->reading ? BLOCKED : PASSED;
  }
  if (slot_abandoned(self)) return ABANDON;
  if (at == GATE_OLDEST) return older_batches(self) ? BLOCKED : PASSED;
  if (at == GATE_ROOM) return has_room(o, self) ? PASSED : BLOCKED;
  if (job->graph.committers.items[self->committer]->turn == self->batch.number) return PASSED;
  return o->starved && !self->standing.committing ? YIELD : BLOCKED;
}

/* A gate is not kept for the slot that is woken, so one that is running already can slip through.
 */
static void wake_and_unlock(weft_job *job) {
  bool reader_woken = false;
  FOR_EACH_SLOT(waiter, job) {
    gate at = waiter->standing.blocked_at;
    verdict found = at == GATE_NONE ? BLOCKED : judge(waiter, at);
    bool would_read = at == GATE_READER && found == PASSED;
    if (found == BLOCKED || (would_read && reader_woken)) continue;
    reader_woken |= would_read;
    waiter->standing.blocked_at = GATE_NONE;
    slot_wake(waiter);
  }
  pthread_mutex_unlock(&job->order.lock);
}

static order *lock(weft_job *job) {
  pthread_mutex_lock(&job->order.lock);
  return &job->order;
}

static void enter(order *o, slot *self, gate at) {
  standing *s = &self->standing;
  if (at == GATE_READER) o->reading = s->reading = true;
  if (at == GATE_ROOM) {
    o->holders++;
    s->range = o->range;
    s->alone = o->starved;
  }
  if (at == GATE_TURN && !s->committing) {
    o->committers++;
    s->committing = true;
  }
}

verdict order_try(slot *self, gate at) {
  order *o = lock(self->job);
  verdict found = judge(self, at);
  self->standing.blocked_at = found == BLOCKED ? at : GATE_NONE;
  if (found == PASSED) enter(o, self, at);
  pthread_mutex_unlock(&o->lock);
  return found;
}

void order_number(slot *self) {
  order *o = lock(self->job);
  self->batch.number = o->next_batch++;
  self->standing.active = true;
  pthread_mutex_unlock(&o->lock);
}

void order_end_read(slot *self, bool input_ended) {
  order *o = lock(self->job);
  o->reading = self->standing.reading = false;
  o->input_ended |= input_ended;
  wake_and_unlock(self->job);
}

void order_pass_turn(slot *self, node *committer) {
  lock(self->job);
  committer->turn++;
  wake_and_unlock(self->job);
}

static void widen(const weft_job *job, order *o) {
  if (++o->streak < STREAK_TO_WIDEN) return;
  o->streak = 0;
  if (o->range < job->batch_events)
    o->range += o->range / 2 + 1;
  else if (o->window < job->window)
    o->window++;
}

void order_leave_room(slot *self, uint32_t committed, uint32_t failed) {
  order *o = lock(self->job);
  standing *s = &self->standing;
  o->holders--;
  o->committers -= s->committing;
  s->committing = false;
  if (committed) {
    o->starved &= !s->alone;
    o->events_read += committed;
    o->events_failed += failed;
    o->position = WEFT_MAX(o->position, self->batch.positions[self->end - 1]);
    widen(self->job, o);
  }
  wake_and_unlock(self->job);
}

bool order_make_room(slot *self, uint32_t events) {
  weft_job *job = self->job;
  order *o = lock(job);
  bool warn = !o->warned, alone = self->standing.alone;
  uint32_t older = older_batches(self);
  o->warned = true;
  o->streak = 0;
  o->starved |= older == 0;
  o->window = WEFT_MIN(o->window, older ? older : WEFT_MAX(o->holders, 1));
  if (alone) o->range = WEFT_MIN(o->range, (events + 1) / 2);
  wake_and_unlock(job);
  if (warn)
    weft_logger_write(&job->options.logger, WEFT_LOG_WARNING, "job",
                      "memory is short, so fewer or smaller batches will run");
  return !alone;
}

bool order_awaits_other_run(slot *self) {
  order *o = lock(self->job);
  bool found = false;
  FOR_EACH_SLOT(other, self->job)
    if (other->standing.active && other->batch.number < self->batch.number && other->batch.count)
      found |= other->batch.ids[0].run != self->batch.ids[0].run;
  pthread_mutex_unlock(&o->lock);
  return found;
}

void order_end_batch(slot *self) {
  lock(self->job);
  self->standing.active = false;
  wake_and_unlock(self->job);
}

void order_retire(slot *self) {
  order *o = lock(self->job);
  if (--o->working == 0) pthread_cond_signal(&o->idle);
  wake_and_unlock(self->job);
}

static void keep_error(order *o, weft_status status) {
  o->error.status = WEFT_OK;
  /* Past the first event the job has failed, whatever the reason. */
  weft_error_keep(&o->error, status == WEFT_ERROR_CONFIG ? WEFT_ERROR_DATA : status);
}

void order_stop(slot *self, weft_status status) {
  order *o = lock(self->job);
  if (self->batch.number < o->stop_at) {
    o->stop_at = self->batch.number;
    keep_error(o, status);
  }
  wake_and_unlock(self->job);
}

void order_break(weft_job *job, weft_status status) {
  order *o = lock(job);
  if (!o->broken) {
    o->broken = true;
    o->stop_at = 0;
    if (status == WEFT_ERROR_DEVICE) o->in_flight = events_in_flight(job);
    keep_error(o, status);
  }
  wake_and_unlock(job);
}
