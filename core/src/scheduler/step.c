#include "scheduler/step.h"

#include <assert.h>

#include "batch/inputs.h"
#include "batch/kernel_failures.h"
#include "batch/publish.h"
#include "batch/selection.h"
#include "scheduler/each_event.h"

static weft_status create_workspace(slot *owner, step *self) {
  const weft_module_type *type = self->module->type;
  module_resources *kept = self->resources;
  if (kept->workspace || (!type->workspace_size && !type->create_workspace)) return WEFT_OK;
  scope_clear(&kept->workspace_memory); /* of a try that failed */
  kept->workspace = arena_alloc(&kept->workspace_memory.notes, 1, type->workspace_size);
  weft_status status = weft_allocated(kept->workspace);
  if (status == WEFT_OK && type->create_workspace) {
    weft_context ctx = context_in_step(&owner->attempt, self);
    ctx.stage = STAGE_WORKSPACE;
    ctx.own.scope = ctx.host.scope = &kept->workspace_memory;
    status = slot_call(owner, &ctx, type->create_workspace, WEFT_CALLING);
  }
  self->cannot_set_up = status != WEFT_OK;
  if (status != WEFT_OK) kept->workspace = NULL;
  return status;
}

/* Finds which events pass. If the module is to be called, puts all that it needs in place. */
static weft_status set_up(slot *owner, step *self) {
  attempt *within = &owner->attempt;
  const node *module = self->module;
  module_state *state = state_of(owner->env, module);
  WEFT_TRY(selection_choose(within, self));
  if (node_is(module, WEFT_SOURCE)) WEFT_TRY(publish_source_tables(within, module));
  /* An output also has to count the events that it does not keep. */
  if (!state->begun || (!self->passing && !node_is(module, WEFT_WRITER))) return WEFT_OK;

  WEFT_TRY(inputs_gather(within, self));
  self->is_called = implemented(module->code);
  if (!self->is_called) return WEFT_OK;
  if (self->passing && !state->saw_events) state->saw_events = true;
  if (node_is(module, WEFT_SOURCE)) {
    self->state = owner->batch.state;
  } else {
    weft_context ctx = context_in_step(within, self);
    WEFT_TRY(context_new_state(&ctx, &self->state));
  }
  /* Running out of memory in the commit would end the job, so take now what it may ask for. A
   * module with a `prepare` asks there. */
  if (node_is_consumer(module) && module->space != SPACE_HOST && !module->code->prepare)
    WEFT_TRY(inputs_events(within, self, &(weft_events){0}));
  return create_workspace(owner, self);
}

static void start_calling(step *self) {
  const weft_implementation *code = self->module->code;
  self->phase = STEP_CALLING;
  if (!self->is_called) return;
  self->next = code->acquire ? code->acquire : code->produce;
  self->produce_is_due = code->acquire != NULL;
  if (code->each_event) self->next = call_for_each_event;
}

void step_start_consuming(step *self) {
  assert(self->phase == STEP_PREPARED);
  start_calling(self);
}

/* Sums what the hook has begun to count. */
static weft_status queue_countings(product_instance *made, const weft_port *port,
                                   weft_stream *stream) {
  WEFT_TRY(counting_queue(&made->counting, stream));
  for (uint32_t c = 0; made->value_countings && c < port->schema->column_count; c++)
    WEFT_TRY(counting_queue(&made->value_countings[c], stream));
  return WEFT_OK;
}

static weft_status call_next(slot *owner, step *self) {
  attempt *within = &owner->attempt;
  const node *module = self->module;
  weft_hook hook = self->next;
  self->next = NULL;
  weft_context ctx = context_in_step(within, self);
  bool is_commit = node_is_consumer(module) && self->phase == STEP_CALLING;
  /* A commit cannot be run again, so the cpu's budget must not fail it. */
  if (is_commit && module->space == SPACE_HOST)
    ctx.own = ctx.host = pinned_allocator(owner->env, &within->memory, module);
  WEFT_TRY(slot_call(owner, &ctx, hook, WEFT_CALLING));

  FOR_EACH_PORT(port, module)
    if (port->use == PORT_OUTPUT)
      WEFT_TRY(queue_countings(instance_of(within, port->product), port, ctx.stream));
  if (!is_commit) WEFT_TRY(kernel_failures_fetch(within, self));
  if (!self->next && self->produce_is_due) {
    self->next = module->code->produce;
    self->produce_is_due = false;
  }
  if (self->next || kernel_failures_are_due(self)) self->ticket = slot_stream_ticket(self->stream);
  return WEFT_OK;
}

static weft_status advance(slot *owner, step *self) {
  attempt *within = &owner->attempt;
  const node *module = self->module;
  if (self->phase == STEP_NEW) {
    if (!inputs_are_ready(within, module)) return WEFT_OK;
    WEFT_TRY(set_up(owner, self));
    if (node_is_consumer(module)) {
      self->phase = STEP_PREPARING;
      self->next = self->is_called ? module->code->prepare : NULL;
    } else {
      start_calling(self);
    }
  }

  while (self->next || kernel_failures_are_due(self)) {
    /* A wait that ends in failure posts that first, so look for it last. */
    if (self->hold->count || !slot_stream_reached(self->stream, self->ticket)) return WEFT_OK;
    if (attempt_has_failed(within) || slot_is_abandoned(owner)) return WEFT_OK;
    if (kernel_failures_are_due(self)) {
      kernel_failures_collect(within, self);
      continue;
    }
    if (!order_begin_call(owner->order, owner->index, module)) return WEFT_OK;
    weft_status status = call_next(owner, self);
    order_end_call(owner->order, module);
    WEFT_TRY(status);
  }

  self->phase = self->phase == STEP_PREPARING ? STEP_PREPARED : STEP_CLOSING;
  if (node_is_consumer(module) || self->hold->count || attempt_has_failed(within)) return WEFT_OK;
  WEFT_TRY(publish_outputs(within, self));
  self->phase = STEP_DONE;
  return WEFT_OK;
}

void step_advance(slot *owner, step *self) {
  if (self->phase == STEP_DONE || self->phase == STEP_PREPARED) return;
  attempt_fail(&owner->attempt, self->module, advance(owner, self));
}
