#include "scheduler/slot.h"

#include <assert.h>

#include "store/conditions.h"

static void run(weft_pool_task *task) {
  slot *self = WEFT_CONTAINER_OF(task, slot, resources.mailbox.task);
  FOR_EACH_STREAM(it, &self->resources) {
    if (!it->polled) continue;
    mailbox_beat(&self->resources.mailbox, self->waiting_for, false); /* a poll can hang too */
    slot_stream_poll(it);
  }
  bool polls;
  do {
    self->gives_way = false;
    while (self->phase(self)) continue;
    polls = self->gives_way;
    FOR_EACH_STREAM(it, &self->resources) polls |= it->polled != NULL;
    /* The driver takes one lock for each call, so many workers in it would only queue there. */
    task->contends = self->mostly_launches;
    task->urgent = self->current.awaits_turn && !polls; /* or its polls would starve the others */
  } while (mailbox_sleep(&self->resources.mailbox, polls));
}

weft_status slot_init(slot *self, scheduler *owner, slot_phase *first) {
  environment *env = self->env = owner->env;
  self->scheduler = owner;
  self->order = &owner->order;
  self->index = (uint32_t)(self - owner->slots);
  self->phase = first;
  owner->order.slots[self->index].mailbox = &self->resources.mailbox;
  const slot_resources *first_on_device[SPACE_COUNT];
  for (memory_space space = 0; space < SPACE_COUNT; space++) {
    uint32_t devices = WEFT_MAX(env->devices.sets[space].count, 1);
    first_on_device[space] = &owner->slots[self->index % devices].resources;
  }
  WEFT_TRY(resources_init(&self->resources, owner->store, self->index, first_on_device, run));
  WEFT_TRY(batch_init(&self->batch, env, self->index));
  return attempt_init(&self->attempt, &self->resources, &self->batch);
}

void slot_destroy(slot *self) {
  resources_destroy(&self->resources);
  batch_destroy(&self->batch);
  free(self->events_in_fault);
}

weft_status slot_call(slot *self, weft_context *ctx, weft_hook hook, weft_activity activity) {
  const slot_stream *on = ctx->step ? ctx->step->stream : NULL;
  weft_signal signal = on ? attempt_signal(ctx->attempt, activity, ctx->module, on)
                          : batch_signal(ctx->batch, activity, ctx->module);
  mailbox_beat(&self->resources.mailbox, ctx->module, true);
  environment_signal(self->env, &signal);
  double began_at = weft_seconds();
  weft_status status = context_call(ctx, hook);
  if (!on || on->space == SPACE_HOST) self->progress.host_seconds += weft_seconds() - began_at;
  if (status == WEFT_OK && self->env->options.diagnose) status = weft_stream_finish(ctx->stream);

  weft_error error; /* a service may fail a call of its own, which would replace the message */
  error.status = WEFT_OK;
  weft_error_keep(&error, status);
  signal.kind = WEFT_SIGNAL_END;
  if (!on) signal.events = ctx->batch->count;
  environment_signal(self->env, &signal);
  mailbox_beat(&self->resources.mailbox, NULL, false);
  return weft_error_raise(&error);
}

bool slot_wait(slot *self, const node *module) {
  self->waiting_for = module;
  mailbox_beat(&self->resources.mailbox, module, false);
  FOR_EACH_STREAM(it, &self->resources) slot_stream_await(it, self->mostly_launches);
  return false;
}

/* No other slot is in an attempt, so none touches its workspaces or uses any conditions. */
void slot_reclaim_memory(slot *self) {
  assert(self->current.permit.exclusive);
  const environment *env = self->env;
  FOR_EACH_SLOT(other, self->scheduler)
    if (other != self) resources_drop_workspaces(&other->resources);
  conditions_drop_copies(self->scheduler->store);
  /* A cached block may serve a request of half its size. */
  weft_allocator_trim(env->devices.pinned);
  for (memory_space space = 0; space < SPACE_COUNT; space++)
    if (env->devices.sets[space].count)
      weft_allocator_trim(weft_device_allocator(device_of_slot(&env->devices, space, self->index)));
}
