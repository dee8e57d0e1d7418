/* Each phase is a function, and they stand in their usual order. */
#include "scheduler/phases.h"

#include <assert.h>
#include <string.h>

#include "batch/downloads.h"
#include "batch/error_context.h"
#include "scheduler/commit.h"
#include "scheduler/intervals.h"
#include "scheduler/reading.h"
#include "scheduler/runs.h"
#include "scheduler/step.h"

static slot_phase change_run, load, await_memory, start_attempt, produce, prepare, settle, commit,
    drain, end_batch;

static bool go(slot *self, slot_phase *next) {
  self->phase = next;
  return true;
}

static bool retired(slot *self WEFT_UNUSED) {
  return false;
}

/* Ends the job at this batch. A failed device cannot finish the earlier ones either. */
static bool stop(slot *self, weft_status status) {
  if (status == WEFT_ERROR_DEVICE)
    order_break(self->order, status);
  else
    order_stop(self->order, self->index, status);
  return go(self, end_batch);
}

static void signal_batch(const slot *self, weft_signal_kind kind) {
  weft_signal signal = batch_signal(&self->batch, WEFT_CALLING, NULL);
  signal.kind = kind;
  environment_signal(self->env, &signal);
}

bool await_reader(slot *self) {
  gate_result result = order_try(self->order, self->index, GATE_READER);
  if (result == GATE_BLOCKED) return false;
  if (result == GATE_ABANDON) {
    self->phase = retired;
    order_retire(self->order);
    return false;
  }

  const environment *env = self->env;
  batch *filled = &self->batch;
  self->progress = (struct batch_progress){.most_events = UINT32_MAX};
  weft_error error;
  error.status = WEFT_OK;
  weft_error_keep(&error, read_batch(self));
  if (error.status != WEFT_OK || !filled->wanted_end) batch_clear(filled);
  /* A failure takes a number too, which puts it after the batches that were read before. */
  if (error.status != WEFT_OK || filled->count) {
    filled->number = order_begin_batch(self->order, self->index);
    mailbox_set_events(&self->resources.mailbox, batch_span(filled, 0, filled->count));
    signal_batch(self, WEFT_SIGNAL_BATCH_BEGIN);
  }
  if (error.status != WEFT_OK) return stop(self, weft_error_raise(&error));
  if (filled->count && env->graph->has_run_hooks && !(env->in_run && env->run == filled->run))
    return go(self, change_run);
  weft_status status = filled->count ? intervals_enter(self->scheduler->store, filled) : WEFT_OK;
  if (status != WEFT_OK) return stop(self, status);
  order_end_read(self->order, self->index, self->scheduler->cursor.ended);
  return go(self, filled->count ? load : await_reader);
}

/* The slot is still the reader, so no later batch starts meanwhile. */
static bool change_run(slot *self) {
  gate_result result = order_try(self->order, self->index, GATE_OLDEST);
  if (result != GATE_PASSED) return result == GATE_ABANDON && go(self, end_batch);
  weft_status status = run_begin(self->scheduler->store, &self->batch);
  if (status != WEFT_OK) {
    order_break(self->order, status);
    return go(self, end_batch);
  }
  order_end_read(self->order, self->index, self->scheduler->cursor.ended);
  return go(self, load);
}

/* A batch is loaded ahead, with no permit. Only after it was unloaded does it get one first. */
static bool load(slot *self) {
  const node *source = self->env->graph->source;
  if (!order_begin_call(self->order, self->index, source)) return slot_wait(self, source);
  weft_error error;
  error.status = WEFT_OK;
  weft_error_keep(&error, load_batch(self));
  order_end_call(self->order, source);
  bool has_permit = self->current.permit.most_events > 0;
  if (error.status == WEFT_OK) return go(self, has_permit ? start_attempt : await_memory);

  if (has_permit) order_return_permit(self->order, self->index, false);
  if (error.status != WEFT_ERROR_MEMORY || !source->type->can_reload)
    return stop(self, weft_error_raise(&error));
  unload_batch(self);
  if (order_find_memory(self->order, self->index, self->batch.count)) return go(self, await_memory);
  weft_error_raise(&error);
  return stop(self, weft_explain(error.status, "a batch of %u events does not fit in memory alone",
                                 self->batch.count));
}

static bool is_fatal_event(const slot *self, uint32_t event) {
  return !self->batch.alive[event] && !self->env->spec->options.skip;
}

static bool await_memory(slot *self) {
  const batch *of = &self->batch;
  uint32_t *next = &self->progress.next_event;
  self->current = (struct attempt_progress){0};
  *next = WEFT_MAX(*next, of->wanted_begin);
  while (*next < of->wanted_end && !batch_wants(of, *next)) ++*next;
  if (*next == of->wanted_end) return go(self, end_batch);
  if (is_fatal_event(self, *next)) return stop(self, explain_failed_event(of, *next));

  gate_result result = order_try_memory(self->order, self->index, &self->current.permit);
  if (result == GATE_BLOCKED) return false;
  if (result == GATE_ABANDON) return go(self, end_batch);
  if (result == GATE_YIELD) {
    unload_batch(self);
    return true;
  }
  if (self->current.permit.exclusive) slot_reclaim_memory(self);
  return go(self, self->progress.loaded ? start_attempt : load);
}

/* Lowers `end` to the first event after `begin` whose flag is 0. */
static uint32_t end_at_zero(const uint8_t *flags, uint32_t begin, uint32_t end) {
  const uint8_t *zero = memchr(flags + begin + 1, 0, end - begin - 1);
  return zero ? (uint32_t)(zero - flags) : end;
}

/* An attempt ends before an event that is not wanted, one that stops the job, and one at which a
 * consumer takes up its work. */
static bool start_attempt(slot *self) {
  const batch *of = &self->batch;
  uint32_t begin = self->progress.next_event;
  uint32_t most = WEFT_MIN(self->progress.most_events, self->current.permit.most_events);
  uint32_t end = begin + WEFT_MIN(most, of->wanted_end - begin);
  if (of->has_chosen) end = end_at_zero(of->chosen, begin, end);
  if (of->failed_count && !self->env->spec->options.skip) end = end_at_zero(of->alive, begin, end);
  FOR_EACH_NODE(it, self->env->graph->consumers) {
    uint64_t position = state_of(self->env, it)->resumed.position;
    if (position > batch_position(of, begin))
      end = WEFT_MIN(end, batch_find_position(of, position));
  }
  attempt_begin(&self->attempt, begin, end);
  self->current.running_since = weft_seconds();
  return go(self, produce);
}

static void stop_clock(slot *self) {
  self->progress.attempt_seconds += weft_seconds() - self->current.running_since;
  self->current.running_since = 0;
}

static bool attempt_aborted(slot *self) {
  return attempt_has_failed(&self->attempt) || self->current.yielded || slot_is_abandoned(self);
}

static bool has_fatal_event(const slot *self) {
  return !self->env->spec->options.skip &&
         batch_count_failed(&self->batch, self->attempt.begin, self->attempt.end);
}

/* Modules come after those they depend on, so one pass does all that can be done now. A second is
 * for the downloads that wait for filters, which may come after their producers. */
static bool produce(slot *self) {
  const node *waiting = NULL;
  for (int filtered = 0; filtered <= 1; filtered++)
    FOR_EACH_NODE(it, self->env->graph->producers) {
      step *part = step_of(&self->attempt, it);
      if (!filtered && !attempt_aborted(self)) step_advance(self, part);
      bool done = part->phase == STEP_DONE && !attempt_aborted(self) &&
                  downloads_advance(&self->attempt, part, filtered);
      if (!done && !waiting) waiting = it;
    }
  if (attempt_aborted(self)) return go(self, settle);
  if (waiting) return slot_wait(self, waiting);
  self->current.failed_before_prepare = self->batch.failed_count;
  return go(self, has_fatal_event(self) ? settle : prepare);
}

/* Puts the consumers' inputs in place and runs their `prepare` hooks, while a failure can still be
 * undone. */
static bool prepare(slot *self) {
  const node *waiting = NULL;
  FOR_EACH_NODE(it, self->env->graph->consumers) {
    step *part = step_of(&self->attempt, it);
    if (!attempt_aborted(self)) step_advance(self, part);
    if (part->phase != STEP_PREPARED && !waiting) waiting = it;
  }
  return waiting && !attempt_aborted(self) ? slot_wait(self, waiting) : go(self, settle);
}

static bool can_be_fault_of_event(const attempt *failed) {
  weft_status status = failed->failure.error.status;
  const node *culprit = failed->failure.culprit;
  if (culprit && culprit->follows_tables && status != WEFT_ERROR_MEMORY) return false;
  return culprit && !step_of(failed, culprit)->cannot_set_up && status != WEFT_ERROR_CONFIG &&
         status != WEFT_ERROR_MISUSE && status != WEFT_ERROR_UNAVAILABLE &&
         status != WEFT_ERROR_DEVICE;
}

/* Decides what follows a failed attempt, whose memory is free again. If one event may be at fault,
 * halving the attempt finds it. */
static bool recover(slot *self) {
  const attempt *failed = &self->attempt;
  weft_status status = failed->failure.error.status;
  const node *culprit = failed->failure.culprit;
  uint32_t events = attempt_events(failed);
  if (status == WEFT_ERROR_MEMORY && order_find_memory(self->order, self->index, events))
    return go(self, await_memory);

  /* What the source's work on a device takes need not shrink with the events. */
  if (status == WEFT_ERROR_MEMORY && self->progress.loaded_for_device) {
    self->env->source_spares_device = true;
    unload_batch(self);
    return go(self, await_memory);
  }

  bool of_event = can_be_fault_of_event(failed);
  if (events > 1 && (of_event || status == WEFT_ERROR_MEMORY)) {
    self->progress.most_events = (events + 1) / 2;
    return go(self, await_memory);
  }
  if (!of_event || !failed->first_was_alive) return stop(self, explain_failed_attempt(failed));
  batch_fail_event(&self->batch, failed->begin, culprit, failed->failure.error.message);
  if (status == WEFT_ERROR_IO && self->env->spec->options.skip) {
    weft_message_set("events were skipped because it could not read or write a file, which may be "
                     "no fault of theirs");
    environment_warn_of(self->env, culprit);
  }
  return go(self, await_memory);
}

/* Producers have succeeded only when their kernels have. */
static bool settle(slot *self) {
  attempt *current = &self->attempt;
  const node *waiting = attempt_outstanding(current);
  if (waiting) return slot_wait(self, waiting);
  mailbox_beat(&self->resources.mailbox, NULL, false);
  /* The other consumers were set up with an event that `prepare` has failed. */
  bool outdated = self->batch.failed_count != self->current.failed_before_prepare;
  if (!attempt_aborted(self) && !has_fatal_event(self) && !outdated) return go(self, commit);

  stop_clock(self);
  attempt_end(current);
  bool failed = attempt_has_failed(current);
  if (self->current.yielded || (failed && current->failure.error.status == WEFT_ERROR_MEMORY))
    resources_drop_workspaces(&self->resources);
  order_return_permit(self->order, self->index, false);
  return failed ? recover(self) : go(self, await_memory);
}

static bool commit(slot *self) {
  const node *waiting;
  if (!self->current.running_since) self->current.running_since = weft_seconds();
  gate_result result = commit_advance(self, &waiting);
  self->current.awaits_turn = result == GATE_BLOCKED && !waiting;
  if (self->current.awaits_turn) stop_clock(self);
  if (result == GATE_BLOCKED) return slot_wait(self, waiting);
  self->current.yielded = result == GATE_YIELD;
  return go(self, result == GATE_YIELD ? settle : drain);
}

/* Waits for the work that the consumers have queued or spawned. */
static bool drain(slot *self) {
  environment *env = self->env;
  attempt *current = &self->attempt;
  const node *waiting = attempt_outstanding(current);
  bool failed = attempt_has_failed(current);
  if (failed) order_break(self->order, explain_failed_attempt(current));
  if (waiting) return slot_wait(self, waiting);
  mailbox_beat(&self->resources.mailbox, NULL, false);
  stop_clock(self);
  self->progress.attempt_bytes += current->memory.peak_bytes;
  attempt_end(current);
  bool committed = !failed && self->current.consumer == env->graph->consumers.count;
  if (committed) {
    log_skipped_events(current);
    environment_count_events(env, attempt_events(current),
                             batch_count_failed(&self->batch, current->begin, current->end),
                             batch_position(&self->batch, current->end - 1));
    uint32_t *most = &self->progress.most_events;
    *most = *most < UINT32_MAX / 2 ? 2 * *most : UINT32_MAX;
    self->progress.next_event = current->end;
  }
  order_return_permit(self->order, self->index, committed);
  return go(self, committed ? await_memory : end_batch);
}

static bool end_batch(slot *self) {
  const double little_host_work = 100e-6;
  batch *ended = &self->batch;
  const struct batch_progress *took = &self->progress;
  signal_batch(self, WEFT_SIGNAL_BATCH_END);
  self->mostly_launches =
      self->env->devices.space != SPACE_HOST && took->host_seconds < little_host_work;
  /* Besides its id, an event has a few flags. */
  uint64_t bytes = WEFT_MAX(ended->bytes, ended->memory.bytes) + took->attempt_bytes +
                   (uint64_t)ended->count * (ended->ids_are_read ? sizeof *ended->ids : 4);
  double seconds = WEFT_MAX(took->host_seconds, took->attempt_seconds);
  batch_limits_adapt(&self->env->limits, (batch_cost){ended->count, bytes, seconds});

  /* The order may let another batch take this memory as soon as it hears of the end. */
  scope_clear(&ended->memory);
  scope_clear(&ended->conditions);
  mailbox_set_events(&self->resources.mailbox, (event_span){0});
  if (order_end_batch(self->order, self->index)) self->events_in_fault = list_wanted_events(ended);
  batch_clear(ended);
  self->current = (struct attempt_progress){0};
  /* A batch whose turn has come holds up all later ones, and another batch would only join them. */
  self->gives_way = weft_pool_has_urgent(self->env->pool);
  self->phase = await_reader;
  return !self->gives_way;
}
