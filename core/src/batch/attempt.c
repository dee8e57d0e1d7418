#include "batch/attempt.h"

#include <assert.h>
#include <string.h>

weft_status attempt_init(attempt *self, slot_resources *resources, batch *of) {
  environment *env = resources->env;
  *self = (attempt){.resources = resources, .batch = of};
  WEFT_TRY(ARENA_NEW(&env->memory, self->products, env->graph->batch_product_count));
  return ARENA_NEW(&env->memory, self->steps, env->graph->steps.count);
}

void attempt_begin(attempt *self, uint32_t begin, uint32_t end) {
  slot_resources *resources = self->resources;
  const graph *g = resources->env->graph;
  assert(begin < end && end <= self->batch->count);
  assert(!self->memory.items && "the last attempt has ended");
  *self = (attempt){.resources = resources,
                    .batch = self->batch,
                    .products =
                        memset(self->products, 0, g->batch_product_count * sizeof *self->products),
                    .steps = self->steps,
                    .begin = begin,
                    .end = end,
                    .memory = environment_scope(resources->env, resources->index),
                    .first_was_alive = self->batch->alive[begin]};
  FOR_EACH_NODE(it, g->steps)
    *step_of(self, it) = (step){.module = it,
                                .resources = &resources->modules[it->step_index],
                                .stream = &resources->streams[it->stream],
                                .hold = &resources->mailbox.holds[it->step_index]};
  mailbox_set_events(&resources->mailbox, batch_span(self->batch, begin, end));
}

void attempt_end(attempt *self) {
  assert(!attempt_outstanding(self) && "nothing may still use the memory");
  scope_clear(&self->memory);
}

void attempt_fail(attempt *self, const node *culprit, weft_status status) {
  if (status == WEFT_OK) return;
  mailbox_collect_failure(&self->resources->mailbox, &self->failure);
  failure_keep(&self->failure, culprit, status);
}

bool attempt_has_failed(attempt *self) {
  mailbox_collect_failure(&self->resources->mailbox, &self->failure);
  return self->failure.error.status != WEFT_OK;
}

const node *attempt_outstanding(attempt *self) {
  const node *waiting = NULL;
  FOR_EACH_NODE(it, self->resources->env->graph->steps)
    if (step_of(self, it)->hold->count) waiting = it;
  FOR_EACH_STREAM(it, self->resources)
    if (!slot_stream_reached(it, slot_stream_ticket(it))) waiting = it->last_user;
  return waiting;
}

/* In a job with no other device the cpu is the device, and `device_memory` is its budget. */
scoped_allocator attempt_allocator(attempt *self, memory_space space, const node *owner) {
  const environment *env = self->resources->env;
  if (space == SPACE_HOST && !env->devices.host_only)
    return pinned_allocator(env, &self->memory, owner);
  weft_device *device = device_of_slot(&env->devices, space, self->resources->index);
  return device_allocator(device, &self->memory, owner);
}

weft_signal attempt_signal(const attempt *self, weft_activity activity, const node *module,
                           const slot_stream *on) {
  weft_signal signal = batch_signal(self->batch, activity, module);
  signal.events = attempt_events(self);
  signal.stream = on && on->space != SPACE_HOST ? on->stream : NULL;
  return signal;
}
