/* Continuations, holds and spawned work. */
#include "context/context.h"

void weft_then(weft_context *ctx, weft_hook next) {
  if (ctx->stage != STAGE_BATCH)
    ctx->misuse = "weft_then cannot be called in this hook";
  else if (ctx->step->work.next)
    ctx->misuse = "weft_then was called twice in one hook";
  else
    ctx->step->work.next = next;
}

weft_hold *weft_hold_take(weft_context *ctx) {
  if (ctx->stage != STAGE_BATCH) {
    ctx->misuse = "weft_hold_take cannot be called in this hook";
    return NULL;
  }
  weft_hold_retain(&ctx->step->hold);
  return &ctx->step->hold;
}

void weft_hold_retain(weft_hold *hold) {
  if (hold) hold->count++;
}

static void hold_fail(const weft_hold *hold, weft_status status) {
  if (status != WEFT_OK && !*weft_message()) weft_message_set("%s", weft_status_text(status));
  slot_fail(hold->slot, hold->node, status);
}

void weft_hold_release(weft_hold *hold, weft_status status) {
  if (!hold) return;
  slot *owner = hold->slot;
  if (!hold->count) {
    hold_fail(hold, weft_fail(WEFT_ERROR_MISUSE, "it released a hold more often than it took it"));
    return;
  }
  hold_fail(hold, status);
  /* Under the lock, or the job could end and be freed between the count and the wake. */
  pthread_mutex_lock(&owner->lock);
  if (--hold->count == 0) slot_wake_locked(owner);
  pthread_mutex_unlock(&owner->lock);
}

typedef struct {
  weft_pool_task task;
  weft_status (*work)(void *data);
  void *data;
  weft_hold *hold;
} spawned;

static void run_spawned(weft_pool_task *task) {
  spawned *self = WEFT_CONTAINER_OF(task, spawned, task);
  weft_hold *hold = self->hold;
  slot_signal(hold->slot, WEFT_SIGNAL_BEGIN, WEFT_WORKING, hold->node, NULL);
  if (*weft_message()) weft_message_set("%s", "");
  hold_fail(hold, self->work(self->data));
  slot_signal(hold->slot, WEFT_SIGNAL_END, WEFT_WORKING, hold->node, NULL);
  weft_hold_release(hold, WEFT_OK);
}

weft_status weft_spawn(weft_context *ctx, weft_status (*work)(void *data), void *data) {
  WEFT_TRY(context_expect(ctx, STAGE_BATCH, "weft_spawn"));
  spawned *task;
  WEFT_TRY(ARENA_NEW(&ctx->slot->memory.notes, task, 1));
  *task = (spawned){{run_spawned}, work, data, weft_hold_take(ctx)};
  weft_pool_submit(ctx->job->pool, &task->task);
  return WEFT_OK;
}
