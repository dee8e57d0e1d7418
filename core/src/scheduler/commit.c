#include "scheduler/commit.h"

#include "scheduler/step.h"
#include "store/accumulators.h"
#include "store/batch_sums.h"

/* After resuming, a consumer may hold the attempt's events already. An attempt ends where one takes
 * up its work, so it holds all of them or none. */
static bool is_ahead(const slot *self, const node *consumer) {
  uint64_t position = batch_position(&self->batch, self->attempt.begin);
  return position < state_of(self->env, consumer)->resumed.position;
}

/* The sums would not be those of this batch, or an output would miss them. */
static bool can_checkpoint(const slot *self) {
  FOR_EACH_NODE(it, self->env->graph->consumers) {
    bool finished =
        node_is(it, WEFT_WRITER) && state_of(self->env, it)->resumed.position == WEFT_END_OF_INPUT;
    if (is_ahead(self, it) && !finished) return false;
  }
  return self->env->graph->has_accumulators;
}

static void count_events(slot *self, step *part) {
  const attempt *current = &self->attempt;
  module_state *state = state_of(self->env, part->module);
  if (is_ahead(self, part->module)) return;
  uint32_t events = attempt_events(current);
  uint32_t failed = batch_count_failed(&self->batch, current->begin, current->end);
  state->written += part->passing;
  state->failed += failed;
  state->rejected += events - failed - part->passing;
  state->progress = part->progress = (weft_progress){
      batch_position(&self->batch, current->end - 1) + 1, state->progress.events + events};
}

static void pass_turn(slot *self) {
  if (self->attempt.end == self->batch.wanted_end) order_pass_turn(self->order, self->index);
}

/* A checkpoint only saves work after a kill, so it is left out if memory is short. */
static void take_sums(slot *self, const node *analyzer) {
  attempt *current = &self->attempt;
  scoped_allocator host = pinned_allocator(self->env, &current->memory, analyzer);
  FOR_EACH_PORT(port, analyzer) {
    if (port->use != PORT_OUTPUT || !current->is_checkpoint) continue;
    weft_status status = accumulator_snapshot(self->scheduler->store, port->product, &host,
                                              &instance_of(current, port->product)->in[SPACE_HOST]);
    current->is_checkpoint = status == WEFT_OK;
    if (status != WEFT_ERROR_MEMORY) attempt_fail(current, analyzer, status);
  }
}

static void queue_on_sums(slot *self, step *analyzer,
                          weft_status (*action)(const store *, const product *, uint32_t,
                                                weft_stream *)) {
  weft_stream *stream = slot_stream_use(analyzer->stream, analyzer->module);
  FOR_EACH_PORT(port, analyzer->module)
    if (port->use == PORT_OUTPUT)
      attempt_fail(&self->attempt, analyzer->module,
                   action(self->scheduler->store, port->product, self->index, stream));
}

static void collect_batch_sums(slot *self, const node *analyzer) {
  FOR_EACH_PORT(port, analyzer)
    if (port->use == PORT_OUTPUT)
      instance_of(&self->attempt, port->product)->batch_sums = batch_sums_collect(
          self->scheduler->store, port->product, self->index, !is_ahead(self, analyzer));
}

/* A checkpoint is chosen at the first consumer, which no later batch can then reach. Once the
 * earlier ones have ended, the accumulators hold just the events before this attempt. */
static gate_result await_turn(slot *self) {
  attempt *current = &self->attempt;
  gate_result result = order_try_turn(self->order, self->index, self->current.consumer);
  if (result != GATE_PASSED || self->current.consumer > 0) return result;
  if (self->env->checkpoint_requested && !current->is_checkpoint && can_checkpoint(self)) {
    self->env->checkpoint_requested = false;
    current->is_checkpoint = true;
  }
  return current->is_checkpoint ? order_try(self->order, self->index, GATE_OLDEST) : GATE_PASSED;
}

gate_result commit_advance(slot *self, const node **waits_for) {
  const node_list *consumers = &self->env->graph->consumers;
  attempt *current = &self->attempt;
  struct attempt_progress *at = &self->current;
  for (; at->consumer < consumers->count; at->consumer++) {
    const node *module = consumers->items[at->consumer];
    step *part = step_of(current, module);
    const bool by_block = module->spec->per && part->is_called;
    if (part->phase == STEP_PREPARED) {
      *waits_for = NULL;
      gate_result result = await_turn(self);
      if (result != GATE_PASSED) return result;
      if (attempt_has_failed(current)) return GATE_PASSED;
      /* An output that is not as far needs the sums of these events. */
      if (is_ahead(self, module) && !by_block) {
        pass_turn(self);
        continue;
      }
      if (by_block) queue_on_sums(self, part, batch_sums_clear);
      step_start_consuming(part);
      at->has_turn = !module->type->unordered || current->is_checkpoint;
      if (!at->has_turn) {
        count_events(self, part);
        pass_turn(self);
      }
    }

    const bool was_closing = part->phase == STEP_CLOSING;
    step_advance(self, part);
    if (by_block && !was_closing && part->phase == STEP_CLOSING)
      queue_on_sums(self, part, batch_sums_fetch);
    bool takes_sums = current->is_checkpoint && node_is(module, WEFT_ANALYZER);
    *waits_for = module;
    if (part->phase == STEP_CLOSING)
      *waits_for = takes_sums || by_block ? attempt_outstanding(current) : NULL;
    if (attempt_has_failed(current)) return GATE_PASSED;
    if (*waits_for) return slot_is_abandoned(self) ? GATE_ABANDON : GATE_BLOCKED;
    if (by_block) collect_batch_sums(self, module);
    if (takes_sums) take_sums(self, module);
    if (at->has_turn) {
      count_events(self, part);
      pass_turn(self);
    }
  }
  return GATE_PASSED;
}
