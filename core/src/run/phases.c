/* The life of a batch. Each function is a phase of a slot, and they are in their usual order. */
#include <string.h>

#include "run/blame.h"
#include "run/step.h"

typedef bool phase(slot *self);
static phase change_run, load, await_room, produce, settle, commit, drain, end_batch;

static bool go(slot *self, phase *next) {
  self->phase = next;
  return true;
}

static bool retired(slot *self WEFT_UNUSED) {
  return false;
}

static bool stop(slot *self, weft_status status) {
  if (status == WEFT_ERROR_DEVICE)
    order_break(self->job, status);
  else
    order_stop(self, status);
  return go(self, end_batch);
}

static void begin_batch(slot *self) {
  order_number(self);
  self->begin = self->end = 0;
  self->range = UINT32_MAX;
  slot_signal(self, WEFT_SIGNAL_BATCH_BEGIN, WEFT_CALLING, NULL, NULL);
}

bool slot_await_reader(slot *self) {
  verdict found = order_try(self, GATE_READER);
  if (found == BLOCKED) return false;
  if (found == ABANDON) {
    self->phase = retired;
    order_retire(self);
    return false;
  }
  const intake *in = &self->job->intake;
  weft_status status = intake_read(self);
  if (status != WEFT_OK) {
    self->batch.count = 0;
    begin_batch(self);
    return stop(self, status);
  }
  if (!self->batch.wanted_end) {
    batch_clear(self->job, &self->batch);
    order_end_read(self, in->ended);
    return true;
  }
  begin_batch(self);
  if (in->has_run_hooks && !(in->in_run && in->run == self->batch.ids[0].run))
    return go(self, change_run);
  order_end_read(self, in->ended);
  return go(self, load);
}

/* The slot is still the reader, so no later batch starts meanwhile. */
static bool change_run(slot *self) {
  verdict found = order_try(self, GATE_OLDEST);
  if (found != PASSED) return found == ABANDON && go(self, end_batch);
  weft_status status = job_change_run(self->job, &self->batch.ids[0].run);
  if (status != WEFT_OK) {
    order_break(self->job, status);
    return go(self, end_batch);
  }
  order_end_read(self, self->job->intake.ended);
  return go(self, load);
}

static bool load(slot *self) {
  weft_status status = intake_load(self);
  return status == WEFT_OK ? go(self, await_room) : stop(self, status);
}

/* Whether an analyzer or output takes up its work between the event and the one before. */
static bool resumes_at(const slot *self, uint32_t event) {
  const uint64_t *positions = self->batch.positions;
  FOR_EACH_NODE(it, self->job->graph.committers)
    if (positions[event - 1] < it->resumed.position && it->resumed.position <= positions[event])
      return true;
  return false;
}

static bool stops_job(const slot *self, uint32_t event) {
  return !self->batch.alive[event] && !self->job->spec->options.skip;
}

static void begin_attempt(slot *self) {
  const weft_job *job = self->job;
  uint32_t most = WEFT_MIN(self->range, self->standing.range);
  for (self->end = self->begin + 1; self->end < self->batch.wanted_end && slot_events(self) < most;
       self->end++)
    if (!intake_wants(job, &self->batch, self->end) || stops_job(self, self->end) ||
        resumes_at(self, self->end))
      break;
  atomic_store_explicit(&self->pulse.begin, self->begin, memory_order_relaxed);
  atomic_store_explicit(&self->pulse.end, self->end, memory_order_relaxed);
  memset(self->products, 0, job->graph.product_count * sizeof *self->products);
  for (uint32_t i = 0; i < job->graph.needed.count; i++)
    self->steps[i].work = (struct step_work){0};
  self->committer = 0;
  self->yielded = false;
  self->failed = false;
  self->began_alive = self->batch.alive[self->begin];
}

static bool await_room(slot *self) {
  const batch *b = &self->batch;
  while (self->begin < b->wanted_end && !intake_wants(self->job, b, self->begin)) self->begin++;
  if (self->begin == b->wanted_end) return go(self, end_batch);
  if (stops_job(self, self->begin)) return stop(self, blame_event(self, self->begin));
  verdict found = order_try(self, GATE_ROOM);
  if (found != PASSED) return found == ABANDON && go(self, end_batch);
  if (self->standing.alone) slot_reclaim_memory(self);
  begin_attempt(self);
  return go(self, produce);
}

static bool wait_for(slot *self, const node *module) {
  slot_pulse(self, module, false);
  lanes_arm(self);
  return false;
}

static bool doomed(const slot *self) {
  return self->failed || self->yielded || slot_abandoned(self);
}

/* Whether the attempt holds an event that has failed in it, and must not be committed. */
static bool spoiled(const slot *self) {
  return !self->job->spec->options.skip &&
         memchr(self->batch.alive + self->begin, 0, slot_events(self));
}

/* Modules come after those they depend on, so one pass does all that can be done now. */
static bool produce(slot *self) {
  const graph *g = &self->job->graph;
  const node *waiting = NULL;
  FOR_EACH_NODE(it, g->producers) {
    step *part = &self->steps[it->index];
    if (!doomed(self)) step_advance(self, part);
    bool done = part->work.phase == STEP_DONE && !doomed(self) && step_download(self, part, false);
    if (!done && !waiting) waiting = it;
  }
  /* A keeper's filters may come after the producer. */
  FOR_EACH_NODE(it, g->producers) {
    step *part = &self->steps[it->index];
    bool done = part->work.phase == STEP_DONE && !doomed(self) && step_download(self, part, true);
    if (!done && !waiting) waiting = it;
  }
  if (doomed(self)) return go(self, settle);
  if (waiting) return wait_for(self, waiting);
  FOR_EACH_NODE(it, g->committers)
    if (!doomed(self) && !spoiled(self))
      slot_fail(self, it, step_prepare(self, &self->steps[it->index]));
  return go(self, settle);
}

/* The module whose queued or outside work the slot still waits for, or null. */
static const node *outstanding(slot *self) {
  const graph *g = &self->job->graph;
  const node *waiting = NULL;
  FOR_EACH_NODE(it, g->needed)
    if (self->steps[it->index].hold.count) waiting = it;
  for (uint32_t i = 1; i < g->lane_count; i++) {
    lane *it = &self->lanes[i];
    if (!lane_reached(it, lane_ticket(it))) waiting = it->last_user;
  }
  return waiting;
}

/* Whether the attempt might have succeeded without one of its events. */
static bool may_be_fault_of_event(const slot *self) {
  weft_status status = self->error.status;
  if (status == WEFT_ERROR_MEMORY) return true;
  const node *culprit = self->culprit;
  if (culprit && (node_commits(culprit) || self->steps[culprit->index].work.cannot_set_up))
    return false; /* it has not seen them yet */
  return status != WEFT_ERROR_DEVICE && status != WEFT_ERROR_MISUSE && status != WEFT_ERROR_CONFIG;
}

/* Decides what follows a failed attempt, whose memory is free again. */
static bool recover(slot *self) {
  weft_status status = self->error.status;
  uint32_t events = slot_events(self);
  if (status == WEFT_ERROR_MEMORY && order_make_room(self, events)) return go(self, await_room);
  bool of_event = may_be_fault_of_event(self);
  if (of_event && events > 1)
    self->range = (events + 1) / 2;
  else if (of_event && self->culprit && self->began_alive)
    batch_fail_event(&self->batch, self->begin, self->culprit, self->error.message);
  else
    return stop(self, blame_attempt(self));
  return go(self, await_room);
}

/* Producers have succeeded only when their kernels have. */
static bool settle(slot *self) {
  const node *waiting = outstanding(self);
  if (waiting) return wait_for(self, waiting);
  slot_pulse(self, NULL, false);
  if (!doomed(self) && !spoiled(self)) return go(self, commit);

  scope_clear(&self->memory);
  if (self->yielded || (self->failed && self->error.status == WEFT_ERROR_MEMORY))
    slot_drop_workspaces(self);
  order_leave_room(self, 0, 0);
  return self->failed ? recover(self) : go(self, await_room);
}

static uint32_t failed_events(const slot *self) {
  uint32_t failed = 0;
  for (uint32_t e = self->begin; e < self->end; e++) failed += !self->batch.alive[e];
  return failed;
}

/* Returns whether the module's last hook has returned. */
static bool hand_over(slot *self, node *module) {
  if (self->batch.positions[self->begin] < module->resumed.position) return true;
  step *part = &self->steps[module->index];
  step_advance(self, part);
  if (part->work.phase < STEP_CLOSING) return false;
  uint32_t events = slot_events(self), failed = failed_events(self);
  module->written += part->work.passing;
  module->failed += failed;
  module->rejected += events - failed - part->work.passing;
  module->progress =
      (weft_progress){self->batch.positions[self->end - 1] + 1, module->progress.events + events};
  return true;
}

static bool commit(slot *self) {
  const node_list *committers = &self->job->graph.committers;
  for (; self->committer < committers->count; self->committer++) {
    node *module = committers->items[self->committer];
    verdict found = order_try(self, GATE_TURN);
    if (found == BLOCKED) return wait_for(self, NULL);
    self->yielded = found == YIELD;
    if (found != PASSED) return go(self, self->standing.committing ? drain : settle);
    bool done = !self->failed && hand_over(self, module);
    if (self->failed) return go(self, drain);
    if (!done) return slot_abandoned(self) ? go(self, drain) : wait_for(self, module);
    if (self->end == self->batch.wanted_end) order_pass_turn(self, module);
  }
  return go(self, drain);
}

static bool drain(slot *self) {
  const node *waiting = outstanding(self);
  if (self->failed) order_break(self->job, blame_attempt(self));
  if (waiting) return wait_for(self, waiting);
  slot_pulse(self, NULL, false);
  scope_clear(&self->memory);
  if (self->failed || self->committer < self->job->graph.committers.count) {
    order_leave_room(self, 0, 0);
    return go(self, end_batch);
  }
  log_skipped_events(self);
  order_leave_room(self, slot_events(self), failed_events(self));
  self->range = self->range < UINT32_MAX / 2 ? 2 * self->range : UINT32_MAX;
  self->begin = self->end;
  return go(self, await_room);
}

static bool end_batch(slot *self) {
  slot_signal(self, WEFT_SIGNAL_BATCH_END, WEFT_CALLING, NULL, NULL);
  if (self->standing.reading) order_end_read(self, false);
  order_end_batch(self);
  slot_weigh_batch(self);
  batch_clear(self->job, &self->batch);
  return go(self, slot_await_reader);
}
