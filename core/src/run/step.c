#include "run/step.h"

#include "context/context.h"

static weft_status create_workspace(slot *owner, step *self) {
  const weft_module_type *type = self->node->type;
  if (self->workspace || (!type->workspace_size && !type->create_workspace)) return WEFT_OK;
  scope_clear(&self->workspace_memory); /* of a try that failed */
  WEFT_TRY(weft_allocated(self->workspace =
                              arena_alloc(&self->workspace_memory.notes, 1, type->workspace_size)));
  if (!type->create_workspace) return WEFT_OK;
  weft_context ctx = context_in_step(owner, self);
  ctx.stage = STAGE_WORKSPACE;
  ctx.own.scope = ctx.host.scope = &self->workspace_memory;
  weft_status status = slot_call(owner, &ctx, type->create_workspace, WEFT_CALLING);
  self->work.cannot_set_up = status != WEFT_OK;
  if (status != WEFT_OK) self->workspace = NULL;
  return status;
}

static weft_hook first_hook(const weft_implementation *code) {
  if (code->each_event) return call_for_each_event;
  return code->acquire ? code->acquire : code->produce;
}

weft_status step_prepare(slot *owner, step *self) {
  node *module = self->node;
  struct step_work *work = &self->work;
  work->phase = STEP_CALLING;
  WEFT_TRY(step_choose_events(owner, self));
  if (node_is(module, WEFT_SOURCE)) WEFT_TRY(step_take_batch_products(owner, self));
  /* An output also has to count the events that it does not keep. */
  if (!module->begun || (!work->passing && !node_is(module, WEFT_WRITER))) return WEFT_OK;

  WEFT_TRY(step_gather_inputs(owner, self));
  work->next = first_hook(module->code);
  work->produce_is_due = module->code->acquire && module->code->produce;
  if (!work->next) return WEFT_OK;
  module->events_seen += work->passing;
  if (node_is(module, WEFT_SOURCE)) {
    work->state = owner->batch.state;
  } else {
    weft_context ctx = context_in_step(owner, self);
    WEFT_TRY(context_new_state(&ctx, &work->state));
  }
  /* Running out of memory in the commit would end the job, so take now what it may ask for. */
  if (node_commits(module)) WEFT_TRY(step_events(owner, self, &(weft_events){0}));
  return create_workspace(owner, self);
}

static weft_status queue_countings(slot *owner, step *self, weft_stream *stream) {
  FOR_EACH_PORT(port, self->node) {
    counting *asked = &owner->products[port->product->index].counting;
    if (port->use == PORT_OUTPUT && asked->counts && !asked->queued)
      WEFT_TRY(counting_queue(asked, stream));
  }
  return WEFT_OK;
}

static weft_status call_next(slot *owner, step *self) {
  struct step_work *work = &self->work;
  weft_hook hook = work->next;
  work->next = NULL;
  weft_context ctx = context_in_step(owner, self);
  /* A commit cannot be run again, so the cpu's budget must not fail it. */
  if (node_commits(self->node) && self->node->place == PLACE_HOST)
    ctx.own = ctx.host = job_host_memory(owner->job, &owner->memory, self->node);
  WEFT_TRY(slot_call(owner, &ctx, hook, WEFT_CALLING));
  WEFT_TRY(queue_countings(owner, self, ctx.stream));
  if (!work->next && work->produce_is_due) {
    work->next = self->node->code->produce;
    work->produce_is_due = false;
  }
  if (work->next) work->ticket = lane_ticket(self->lane);
  return WEFT_OK;
}

static weft_status advance(slot *owner, step *self) {
  struct step_work *work = &self->work;
  if (work->phase == STEP_NEW) {
    if (!step_inputs_ready(owner, self)) return WEFT_OK;
    WEFT_TRY(step_prepare(owner, self));
  }
  while (work->next) {
    /* A wait that ends in failure sets that first, so look for it last. */
    if (self->hold.count || !lane_reached(self->lane, work->ticket)) return WEFT_OK;
    if (owner->failed || slot_abandoned(owner)) return WEFT_OK;
    WEFT_TRY(call_next(owner, self));
  }
  work->phase = STEP_CLOSING;
  if (self->hold.count || owner->failed) return WEFT_OK;
  WEFT_TRY(step_publish(owner, self));
  work->phase = STEP_DONE;
  return WEFT_OK;
}

void step_advance(slot *owner, step *self) {
  if (self->work.phase != STEP_DONE) slot_fail(owner, self->node, advance(owner, self));
}
