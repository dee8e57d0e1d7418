#include "batch/mailbox.h"

#include <assert.h>

/* A device's failure spoils all later work, so it explains whatever failed before it was seen. */
static bool replaces(weft_status status, const failure *kept) {
  weft_status first = kept->error.status;
  if (status == WEFT_OK) return false;
  return first == WEFT_OK || (status == WEFT_ERROR_DEVICE && first != WEFT_ERROR_DEVICE);
}

void failure_keep(failure *self, const node *culprit, weft_status status) {
  if (!replaces(status, self)) return;
  self->error.status = WEFT_OK;
  weft_error_keep(&self->error, status);
  self->culprit = culprit;
}

weft_status mailbox_init(mailbox *self, environment *env, void (*run)(weft_pool_task *task)) {
  const graph *g = env->graph;
  self->env = env;
  self->task.run = run;
  lock_init(&self->lock, LOCK_MAILBOX);
  WEFT_TRY(ARENA_NEW(&env->memory, self->holds, g->steps.count));
  WEFT_TRY(ARENA_NEW(&env->memory, self->notices, g->stream_count));
  FOR_EACH_NODE(it, g->steps) self->holds[it->step_index] = (weft_hold){self, it};
  for (uint32_t i = 0; i < g->stream_count; i++) self->notices[i].mailbox = self;
  return WEFT_OK;
}

void mailbox_destroy(mailbox *self) {
  /* The thread that ended the last wait may not have let go of the lock yet. */
  lock_acquire(&self->lock);
  lock_release(&self->lock);
  lock_destroy(&self->lock);
}

static void enqueue(mailbox *self) {
  mailbox_beat(self, NULL, false); /* waiting for a worker is no module's fault */
  weft_pool_submit(self->env->pool, &self->task);
}

/* A count changes under the same hold of the lock. If it did not, the slot could see the count, and
 * the job could end and free the mailbox, before the wake. */
static void wake_locked(mailbox *self) {
  assert(lock_is_held(&self->lock));
  self->woken = self->running;
  if (self->running) return;
  self->running = true;
  enqueue(self);
}

void mailbox_wake(mailbox *self) {
  lock_acquire(&self->lock);
  wake_locked(self);
  lock_release(&self->lock);
}

bool mailbox_sleep(mailbox *self, bool polls) {
  lock_acquire(&self->lock);
  assert(self->running);
  bool woken = self->woken;
  self->running = woken || polls;
  self->woken = false;
  lock_release(&self->lock);
  if (polls && !woken) enqueue(self);
  return woken;
}

void mailbox_post_failure(mailbox *self, const node *culprit, weft_status status) {
  if (status == WEFT_OK) return;
  if (!*weft_message()) weft_message_set("%s", weft_status_text(status));
  lock_acquire(&self->lock);
  failure_keep(&self->posted, culprit, status);
  self->has_failure = true;
  lock_release(&self->lock);
}

void mailbox_collect_failure(mailbox *self, failure *into) {
  if (!self->has_failure) return;
  lock_acquire(&self->lock);
  if (replaces(self->posted.error.status, into)) *into = self->posted;
  self->posted.error.status = WEFT_OK;
  self->has_failure = false;
  lock_release(&self->lock);
}

void mailbox_notify(void *notices, weft_status status) {
  stream_notices *of_stream = notices;
  mailbox *self = of_stream->mailbox;
  of_stream->last_wait = weft_seconds() - of_stream->asked_at;
  mailbox_post_failure(self, NULL, status);
  lock_acquire(&self->lock);
  of_stream->count++;
  wake_locked(self);
  lock_release(&self->lock);
}

void weft_hold_retain(weft_hold *hold) {
  if (hold) hold->count++;
}

void weft_hold_release(weft_hold *hold, weft_status status) {
  if (!hold) return;
  mailbox *self = hold->mailbox;
  if (!hold->count) {
    status = weft_fail(WEFT_ERROR_MISUSE, "it released a hold more often than it took it");
    mailbox_post_failure(self, hold->module, status);
    return;
  }
  mailbox_post_failure(self, hold->module, status);
  lock_acquire(&self->lock);
  if (--hold->count == 0) wake_locked(self);
  lock_release(&self->lock);
}

void mailbox_beat(mailbox *self, const node *module, bool in_call) {
  heartbeat *it = &self->heartbeat;
  uint64_t beat = atomic_load_explicit(&it->beat, memory_order_relaxed);
  atomic_store_explicit(&it->beat, beat + 1, memory_order_relaxed);
  atomic_store_explicit(&it->in_call, in_call, memory_order_relaxed);
  atomic_store_explicit(&it->module, module, memory_order_relaxed);
}

void mailbox_set_events(mailbox *self, event_span events) {
  lock_acquire(&self->lock);
  self->events = events;
  lock_release(&self->lock);
}

event_span mailbox_events(mailbox *self) {
  lock_acquire(&self->lock);
  event_span events = self->events;
  lock_release(&self->lock);
  return events;
}
