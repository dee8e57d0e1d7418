#include "scheduler/scheduler.h"

#include "scheduler/phases.h"
#include "scheduler/watchdog.h"

enum { TICKS_PER_SECOND = 10, TICKS_OF_GRACE = 2 * TICKS_PER_SECOND };

weft_status scheduler_create(store *products, scheduler **made) {
  environment *env = products->env;
  WEFT_TRY(ARENA_NEW(&env->memory, *made, 1));
  scheduler *self = *made;
  self->env = env;
  self->store = products;
  WEFT_TRY(order_init(&self->order, env));
  WEFT_TRY(ARENA_NEW(&env->memory, self->slots, env->slot_count));
  FOR_EACH_SLOT(it, self) WEFT_TRY(slot_init(it, self, await_reader));
  return WEFT_OK;
}

void scheduler_destroy(scheduler *self) {
  if (!self) return;
  weft_pool_destroy(self->env->pool);
  self->env->pool = NULL;
  if (self->slots)
    FOR_EACH_SLOT(it, self) slot_destroy(it);
  order_destroy(&self->order);
}

static weft_status call_ticks(scheduler *self) {
  FOR_EACH_NODE(it, self->env->graph->needed) {
    if (!it->type->tick || !state_of(self->env, it)->begun) continue;
    weft_context ctx = context_outside(self->env, self->store, it, STAGE_TICK);
    WEFT_TRY(node_explain(it, context_call(&ctx, it->type->tick)));
  }
  return WEFT_OK;
}

/* After a timeout the other slots get a moment to finish, but the hung one is given up. */
static void keep_watch(scheduler *self, watchdog_sample *samples) {
  int overdue = 0;
  while (overdue < TICKS_OF_GRACE && !order_await_idle(&self->order, 1.0 / TICKS_PER_SECOND)) {
    weft_status status = watchdog_check(self->env, samples);
    overdue += overdue || status != WEFT_OK;
    if (status == WEFT_OK && !order_summarize(&self->order).broken) status = call_ticks(self);
    if (status != WEFT_OK) order_break(&self->order, status);
  }
}

/* Joins the slots' lists, oldest batch first. */
static const char *list_events_in_fault(scheduler *self) {
  const char *list = "";
  for (uint64_t from = 0; list;) {
    const slot *next = NULL;
    FOR_EACH_SLOT(it, self)
      if (it->events_in_fault && *it->events_in_fault && it->batch.number >= from &&
          (!next || it->batch.number < next->batch.number))
        next = it;
    if (!next) return list;
    list = arena_print(&self->env->memory, "%s%s%s", list, *list ? "," : "", next->events_in_fault);
    from = next->batch.number + 1;
  }
  return "";
}

weft_status scheduler_run(scheduler *self, scheduler_result *result) {
  environment *env = self->env;
  watchdog_sample *samples;
  WEFT_TRY(ARENA_NEW(&env->memory, samples, env->slot_count));
  WEFT_TRY(weft_pool_create(env->threads, &env->pool));
  FOR_EACH_SLOT(it, self) {
    samples[it->index].mailbox = &it->resources.mailbox;
    mailbox_wake(&it->resources.mailbox);
  }
  keep_watch(self, samples);

  order_summary end = order_summarize(&self->order);
  *result =
      (scheduler_result){end.hung, end.hung_in_commit, end.hung ? "" : list_events_in_fault(self)};
  env->outcome = end.broken ? WEFT_BROKEN : WEFT_DRAINED;
  weft_status status = weft_error_raise(&end.error);
  if (end.hung) return WEFT_ERROR_TIMEOUT;
  WEFT_TRY(status);
  if (!end.input_ended) return weft_fail(WEFT_ERROR_STOPPED, "stopped on request");
  env->outcome = WEFT_FINISHED;

  source_cursor *cursor = &self->cursor;
  if (env->options.shards <= 1 && cursor->start == 0 && cursor->taken < cursor->most_events)
    selection_warn_of_absent(&cursor->selection, env);
  return WEFT_OK;
}
