#include "scheduler/order.h"

#include <assert.h>
#include <time.h>

enum { STREAK_TO_WIDEN = 32 };

#define FOR_EACH_STATE(it, of)                                                                     \
  for (slot_state *it = (of)->slots; it != (of)->slots + (of)->env->slot_count; it++)

weft_status order_init(order *self, environment *env) {
  self->env = env;
  lock_init(&self->lock, LOCK_ORDER);
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&self->idle, &attributes);
  pthread_condattr_destroy(&attributes);
  self->working = env->slot_count;
  self->stop_at = UINT64_MAX;
  self->window = env->working_slots;
  self->most_events = UINT32_MAX;
  WEFT_TRY(ARENA_NEW(&env->memory, self->turns, env->graph->consumers.count));
  WEFT_TRY(ARENA_NEW(&env->memory, self->calls, env->graph->needed.count));
  WEFT_TRY(weft_allocated(self->blocked =
                              arena_alloc(&env->memory, env->slot_count, sizeof(slot_state *))));
  return ARENA_NEW(&env->memory, self->slots, env->slot_count);
}

void order_destroy(order *self) {
  if (!self->env) return;
  pthread_cond_destroy(&self->idle);
  lock_destroy(&self->lock);
}

static bool is_older(const slot_state *other, const slot_state *than) {
  return other->has_batch && other->batch < than->batch;
}

static uint32_t count_older(const order *self, const slot_state *than) {
  uint32_t older = 0;
  FOR_EACH_STATE(other, self) older += is_older(other, than);
  return older;
}

static gate_result judge_memory(const order *self, const slot_state *slot) {
  if (!self->out_of_memory) {
    bool inside = self->window >= self->env->slot_count || count_older(self, slot) < self->window;
    return inside ? GATE_PASSED : GATE_BLOCKED;
  }
  if (count_older(self, slot)) return slot->can_unload ? GATE_YIELD : GATE_BLOCKED;
  bool can_reload = self->env->graph->source->type->can_reload;
  FOR_EACH_STATE(other, self) {
    bool will_load = can_reload && other->reading && !other->has_batch;
    if (other != slot && (other->has_permit || other->can_unload || will_load)) return GATE_BLOCKED;
  }
  return GATE_PASSED;
}

static gate_result judge(const order *self, const slot_state *slot, gate at) {
  assert(lock_is_held(&self->lock));
  if (at == GATE_READER) {
    if (self->input_ended || self->stop_at != UINT64_MAX || self->env->stop_requested)
      return GATE_ABANDON;
    return self->reading || self->out_of_memory ? GATE_BLOCKED : GATE_PASSED;
  }
  assert(slot->has_batch);
  if (slot->batch >= self->stop_at) return GATE_ABANDON;
  if (at == GATE_OLDEST) return count_older(self, slot) ? GATE_BLOCKED : GATE_PASSED;
  if (at == GATE_MEMORY) return judge_memory(self, slot);
  if (self->turns[slot->consumer] == slot->batch) return GATE_PASSED;
  return self->out_of_memory && !slot->committing ? GATE_YIELD : GATE_BLOCKED;
}

static void set_blocked(order *self, slot_state *slot, gate at) {
  if (slot->blocked_at == GATE_NONE && at != GATE_NONE) self->blocked[self->blocked_count++] = slot;
  if (slot->blocked_at != GATE_NONE && at == GATE_NONE) {
    uint32_t i = 0;
    while (self->blocked[i] != slot) i++;
    self->blocked[i] = self->blocked[--self->blocked_count];
  }
  slot->blocked_at = at;
}

/* A gate is not kept for the slot that is woken, so a slot that is running can slip through first.
 * Waking may take a system call, which every batch would wait for if it were made under the lock.
 */
static void wake_and_unlock(order *self) {
  mailbox *due[8];
  size_t count = 0;
  bool reader_woken = false;
  for (uint32_t i = 0; i < self->blocked_count;) {
    slot_state *waiter = self->blocked[i];
    gate_result result = judge(self, waiter, waiter->blocked_at);
    bool would_read = waiter->blocked_at == GATE_READER && result == GATE_PASSED;
    if (result == GATE_BLOCKED || (would_read && reader_woken)) {
      i++;
      continue;
    }
    reader_woken |= would_read;
    set_blocked(self, waiter, GATE_NONE);
    if (count < WEFT_COUNT_OF(due))
      due[count++] = waiter->mailbox;
    else
      mailbox_wake(waiter->mailbox);
  }
  lock_release(&self->lock);
  for (size_t i = 0; i < count; i++) mailbox_wake(due[i]);
}

static slot_state *lock_slot(order *self, uint32_t slot) {
  lock_acquire(&self->lock);
  return &self->slots[slot];
}

static gate_result try_gate(order *self, slot_state *slot, gate at) {
  gate_result result = judge(self, slot, at);
  set_blocked(self, slot, result == GATE_BLOCKED ? at : GATE_NONE);
  return result;
}

gate_result order_try(order *self, uint32_t slot, gate at) {
  assert(at == GATE_READER || at == GATE_OLDEST);
  slot_state *state = lock_slot(self, slot);
  gate_result result = try_gate(self, state, at);
  if (result == GATE_PASSED && at == GATE_READER) self->reading = state->reading = true;
  lock_release(&self->lock);
  return result;
}

gate_result order_try_memory(order *self, uint32_t slot, memory_permit *permit) {
  slot_state *state = lock_slot(self, slot);
  assert(!state->has_permit);
  gate_result result = try_gate(self, state, GATE_MEMORY);
  if (result == GATE_PASSED) {
    state->has_permit = true;
    state->exclusive = self->out_of_memory;
    state->can_unload = self->env->graph->source->type->can_reload;
    self->permits++;
    *permit = (memory_permit){self->most_events, state->exclusive};
  }
  lock_release(&self->lock);
  return result;
}

gate_result order_try_turn(order *self, uint32_t slot, uint32_t consumer) {
  slot_state *state = lock_slot(self, slot);
  assert(state->has_permit);
  state->consumer = consumer;
  gate_result result = try_gate(self, state, GATE_TURN);
  state->committing |= result == GATE_PASSED;
  lock_release(&self->lock);
  return result;
}

bool order_begin_call(order *self, uint32_t slot, const node *module) {
  uint32_t most = module->type->max_concurrent_calls;
  if (!most) return true;
  slot_state *state = lock_slot(self, slot);
  bool granted = self->calls[module->first_of_type] < most;
  self->calls[module->first_of_type] += granted;
  state->awaits_call |= !granted;
  lock_release(&self->lock);
  return granted;
}

/* A slot may wait for several types at once, so all that wait for any are woken. That also shows
 * the watchdog that they are in a queue that moves. */
void order_end_call(order *self, const node *module) {
  if (!module->type->max_concurrent_calls) return;
  lock_acquire(&self->lock);
  assert(self->calls[module->first_of_type] > 0);
  self->calls[module->first_of_type]--;
  FOR_EACH_STATE(waiter, self) {
    if (waiter->awaits_call) mailbox_wake(waiter->mailbox);
    waiter->awaits_call = false;
  }
  lock_release(&self->lock);
}

uint64_t order_begin_batch(order *self, uint32_t slot) {
  slot_state *state = lock_slot(self, slot);
  assert(state->reading && !state->has_batch);
  uint64_t number = state->batch = self->next_batch++;
  state->has_batch = true;
  state->exclusive = false;
  lock_release(&self->lock);
  return number;
}

void order_end_read(order *self, uint32_t slot, bool input_ended) {
  slot_state *state = lock_slot(self, slot);
  assert(state->reading);
  self->reading = state->reading = false;
  self->input_ended |= input_ended;
  state->can_unload = state->has_batch && self->env->graph->source->type->can_reload;
  wake_and_unlock(self);
}

void order_unloaded(order *self, uint32_t slot) {
  lock_slot(self, slot)->can_unload = false;
  wake_and_unlock(self);
}

void order_pass_turn(order *self, uint32_t slot) {
  const slot_state *state = lock_slot(self, slot);
  assert(self->turns[state->consumer] == state->batch);
  self->turns[state->consumer]++;
  wake_and_unlock(self);
}

static void widen(order *self) {
  if (++self->streak < STREAK_TO_WIDEN) return;
  self->streak = 0;
  if (self->most_events < self->env->limits.events) {
    self->most_events += self->most_events / 2 + 1;
    return;
  }
  self->most_events = UINT32_MAX;
  self->window += self->window < self->env->working_slots;
}

void order_return_permit(order *self, uint32_t slot, bool committed) {
  slot_state *state = lock_slot(self, slot);
  assert(state->has_permit);
  self->permits--;
  state->has_permit = state->committing = false;
  if (committed) {
    self->out_of_memory &= !state->exclusive;
    widen(self);
  }
  wake_and_unlock(self);
}

bool order_find_memory(order *self, uint32_t slot, uint32_t events) {
  const slot_state *state = lock_slot(self, slot);
  bool warn = !self->warned, was_exclusive = state->exclusive;
  uint32_t older = count_older(self, state);
  self->warned = true;
  self->streak = 0;
  self->out_of_memory |= older == 0;
  self->window = WEFT_MIN(self->window, older ? older : WEFT_MAX(self->permits, 1));
  if (was_exclusive) self->most_events = WEFT_MIN(self->most_events, (events + 1) / 2);
  wake_and_unlock(self);
  if (warn)
    weft_logger_write(&self->env->options.logger, WEFT_LOG_WARNING, "job",
                      "memory is short, so fewer or smaller batches will run");
  return !was_exclusive;
}

bool order_end_batch(order *self, uint32_t slot) {
  slot_state *state = lock_slot(self, slot);
  assert(state->has_batch && !state->has_permit);
  bool was_in_device_fault = state->was_in_device_fault;
  if (state->reading) self->reading = false;
  state->has_batch = state->reading = state->can_unload = state->awaits_call = false;
  wake_and_unlock(self);
  return was_in_device_fault;
}

void order_retire(order *self) {
  lock_acquire(&self->lock);
  if (--self->working == 0) pthread_cond_signal(&self->idle);
  wake_and_unlock(self);
}

static void keep_error(order *self, weft_status status) {
  self->error.status = WEFT_OK;
  /* Past the first event the job has failed, whatever the reason. */
  weft_error_keep(&self->error, status == WEFT_ERROR_CONFIG ? WEFT_ERROR_DATA : status);
}

void order_stop(order *self, uint32_t slot, weft_status status) {
  const slot_state *state = lock_slot(self, slot);
  if (state->batch < self->stop_at) {
    self->stop_at = state->batch;
    keep_error(self, status);
  }
  wake_and_unlock(self);
}

void order_break(order *self, weft_status status) {
  lock_acquire(&self->lock);
  if (!self->broken) {
    self->broken = true;
    self->stop_at = 0;
    keep_error(self, status);
    FOR_EACH_STATE(it, self) it->was_in_device_fault = it->has_batch && status == WEFT_ERROR_DEVICE;
  }
  wake_and_unlock(self);
}

bool order_await_idle(order *self, double seconds) {
  const long second = 1000000000;
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  until.tv_nsec += (long)(seconds * (double)second);
  until.tv_sec += until.tv_nsec / second;
  until.tv_nsec %= second;
  lock_acquire(&self->lock);
  while (self->working && pthread_cond_timedwait(&self->idle, &self->lock.mutex, &until) == 0)
    continue;
  bool idle = self->working == 0;
  lock_release(&self->lock);
  return idle;
}

order_summary order_summarize(order *self) {
  lock_acquire(&self->lock);
  order_summary summary = {self->error, self->broken, self->input_ended, self->working > 0};
  FOR_EACH_STATE(it, self) summary.hung_in_commit |= it->committing;
  lock_release(&self->lock);
  return summary;
}
