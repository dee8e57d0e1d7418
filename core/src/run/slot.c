#include "run/slot.h"

#include "context/context.h"

static void enqueue(slot *self) {
  slot_pulse(self, NULL, false); /* waiting for a worker is no module's fault */
  self->task.contends = self->mostly_launches;
  weft_pool_submit(self->job->pool, &self->task);
}

static void run(weft_pool_task *task) {
  slot *self = WEFT_CONTAINER_OF(task, slot, task);
  bool again, polls;
  lanes_poll(self);
  do {
    while (self->phase(self)) continue;
    polls = lanes_are_polled(self);
    pthread_mutex_lock(&self->lock);
    again = self->woken;
    self->running = again || polls;
    self->woken = false;
    pthread_mutex_unlock(&self->lock);
  } while (again);
  if (polls) enqueue(self);
}

void slot_wake_locked(slot *self) {
  if (self->running) {
    self->woken = true;
    return;
  }
  self->running = true;
  enqueue(self);
}

void slot_wake(slot *self) {
  pthread_mutex_lock(&self->lock);
  slot_wake_locked(self);
  pthread_mutex_unlock(&self->lock);
}

void slot_weigh_batch(slot *self) {
  const double little_host_work = 100e-6;
  self->mostly_launches = self->job->place == PLACE_CUDA && self->host_seconds < little_host_work;
  self->host_seconds = 0;
}

void slot_fail(slot *self, const node *culprit, weft_status status) {
  if (status == WEFT_OK) return;
  pthread_mutex_lock(&self->lock);
  if (!self->failed || (status == WEFT_ERROR_DEVICE && self->error.status != WEFT_ERROR_DEVICE)) {
    self->error.status = WEFT_OK;
    weft_error_keep(&self->error, status);
    self->culprit = culprit;
    self->failed = true;
  }
  pthread_mutex_unlock(&self->lock);
}

void slot_pulse(slot *self, const node *busy_with, bool in_call) {
  pulse *p = &self->pulse;
  uint64_t beat = atomic_load_explicit(&p->beat, memory_order_relaxed);
  atomic_store_explicit(&p->beat, beat + 1, memory_order_relaxed);
  atomic_store_explicit(&p->in_call, in_call, memory_order_relaxed);
  atomic_store_explicit(&p->node, busy_with, memory_order_relaxed);
}

void slot_signal(const slot *self, weft_signal_kind kind, weft_activity activity,
                 const node *module, const lane *on) {
  if (!self->job->graph.services.count) return;
  bool whole_batch = !module || activity <= WEFT_LOADING;
  job_signal(self->job,
             &(weft_signal){.kind = kind,
                            .activity = activity,
                            .module = module ? module->index : 0,
                            .slot = self->index,
                            .batch = self->batch.number,
                            .events = whole_batch ? self->batch.count : slot_events(self),
                            .stream = on && on->on_device ? on->stream : NULL});
}

weft_status slot_call(slot *self, weft_context *ctx, weft_hook hook, weft_activity activity) {
  const lane *on = ctx->step ? ctx->step->lane : NULL;
  slot_pulse(self, ctx->node, true);
  slot_signal(self, WEFT_SIGNAL_BEGIN, activity, ctx->node, on);
  double begun = weft_seconds();
  weft_status status = context_call(ctx, hook);
  if (!on || !on->on_device) self->host_seconds += weft_seconds() - begun;
  if (status == WEFT_OK && self->job->options.diagnose) status = weft_stream_finish(ctx->stream);
  weft_error error;
  error.status = WEFT_OK;
  weft_error_keep(&error, status); /* a service may fail a device call of its own */
  slot_signal(self, WEFT_SIGNAL_END, activity, ctx->node, on);
  slot_pulse(self, NULL, false);
  return weft_error_raise(&error);
}

static weft_device *device_of(const slot *self, place where) {
  const site *available = &self->job->sites[where];
  return available->devices[self->index % available->count];
}

/* In a job with no other device the cpu is the device, and `device_memory` is its budget. */
memory slot_memory(slot *self, place where, const node *owner) {
  if (where == PLACE_HOST && !self->job->on_host_only)
    return job_host_memory(self->job, &self->memory, owner);
  weft_device *device = device_of(self, where);
  return (memory){&self->memory, weft_device_allocator(device), device, owner->index};
}

static weft_status create_steps(slot *self) {
  weft_job *job = self->job;
  WEFT_TRY(ARENA_NEW(&job->memory, self->steps, job->graph.needed.count));
  FOR_EACH_NODE(it, job->graph.needed) {
    step *made = &self->steps[it->index];
    made->node = it;
    made->lane = &self->lanes[it->lane];
    made->hold = (weft_hold){self, it};
    made->workspace_memory = (scope){.job = job, .slot = NO_SLOT}; /* another slot may clear it */
    if (it->place != PLACE_HOST)
      WEFT_TRY(weft_token_create(job->sites[it->place].backend, &made->token));
  }
  return WEFT_OK;
}

static weft_status create(slot *self) {
  weft_job *job = self->job;
  const graph *g = &job->graph;
  WEFT_TRY(ARENA_NEW(&job->memory, self->products, g->product_count));
  WEFT_TRY(ARENA_NEW(&job->memory, self->batch.products, g->product_count));
  WEFT_TRY(ARENA_NEW(&job->memory, self->uploads, g->product_count * PLACE_COUNT));
  WEFT_TRY(ARENA_NEW(&job->memory, self->lanes, g->lane_count));
  for (uint32_t i = 0; i < g->lane_count; i++) {
    lane *made = &self->lanes[i];
    made->slot = self;
    made->on_device = g->lane_places[i] != PLACE_HOST;
    place where = g->lane_places[i];
    const slot *first_on_device = &job->slots[self->index % job->sites[where].count];
    made->borrowed = made->on_device && i == g->shared_lanes[where] && first_on_device != self;
    if (made->borrowed)
      made->stream = first_on_device->lanes[i].stream;
    else
      WEFT_TRY(weft_stream_create(device_of(self, where), &made->stream));
  }
  return create_steps(self);
}

weft_status slots_create(weft_job *job) {
  WEFT_TRY(ARENA_NEW(&job->memory, job->slots, job->slot_count));
  FOR_EACH_SLOT(it, job) {
    it->job = job;
    it->index = (uint32_t)(it - job->slots);
    it->task.run = run;
    it->phase = slot_await_reader;
    it->memory = it->batch.memory = (scope){.job = job, .slot = it->index};
    pthread_mutex_init(&it->lock, NULL);
  }
  FOR_EACH_SLOT(it, job) WEFT_TRY(create(it));
  return WEFT_OK;
}

void slot_drop_workspaces(slot *self) {
  for (uint32_t i = 0; self->steps && i < self->job->graph.needed.count; i++) {
    step *it = &self->steps[i];
    if (it->workspace && it->node->type->destroy_workspace)
      it->node->type->destroy_workspace(it->workspace);
    it->workspace = NULL;
    scope_clear(&it->workspace_memory);
  }
}

/* No other slot is in an attempt, so none touches its workspaces or uses any conditions. */
void slot_reclaim_memory(slot *self) {
  weft_job *job = self->job;
  FOR_EACH_SLOT(other, job)
    if (other != self) slot_drop_workspaces(other);
  FOR_EACH_NODE(it, job->graph.needed)
    FOR_EACH_PORT(port, it)
      if (port->product->next_range) conditions_drop_others(job, port->product, NULL);
  /* A cached block may serve a request of half its size. */
  for (place where = 0; where < PLACE_COUNT; where++)
    if (job->sites[where].count) weft_allocator_trim(weft_device_allocator(device_of(self, where)));
}

static void destroy(slot *self) {
  const graph *g = &self->job->graph;
  slot_drop_workspaces(self);
  for (uint32_t i = 0; self->steps && i < g->needed.count; i++)
    weft_token_destroy(self->steps[i].token);
  for (uint32_t i = 0; self->uploads && i < g->product_count * PLACE_COUNT; i++)
    weft_token_destroy(self->uploads[i]);
  for (uint32_t i = 0; self->lanes && i < g->lane_count; i++)
    if (!self->lanes[i].borrowed) weft_stream_destroy(self->lanes[i].stream);
  batch_destroy(&self->batch);
  /* The thread that released the last hold may not have let go of the lock yet. */
  pthread_mutex_lock(&self->lock);
  pthread_mutex_unlock(&self->lock);
  pthread_mutex_destroy(&self->lock);
}

void slots_destroy(weft_job *job) {
  if (!job->slots) return;
  FOR_EACH_SLOT(it, job) destroy(it);
  job->slots = NULL;
}
