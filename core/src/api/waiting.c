/* <weft/context.h>: continuations, holds and spawned work. A hold is released in the mailbox. */
#include "api/context.h"
#include "api/running.h"

void weft_then(weft_context *ctx, weft_hook next) {
  if (ctx->stage != STAGE_BATCH)
    ctx->misuse = "weft_then cannot be called in this hook";
  else if (ctx->step->next)
    ctx->misuse = "weft_then was called twice in one hook";
  else
    ctx->step->next = next;
}

weft_hold *weft_hold_take(weft_context *ctx) {
  if (ctx->stage != STAGE_BATCH) {
    ctx->misuse = "weft_hold_take cannot be called in this hook";
    return NULL;
  }
  weft_hold_retain(ctx->step->hold);
  return ctx->step->hold;
}

/* It runs beside the slot, so it carries copies of what it needs from the attempt. */
typedef struct {
  weft_pool_task task;
  weft_status (*work)(void *data);
  void *data;
  weft_hold *hold;
  weft_signal signal;
  running_code code;
} spawned;

static void run_spawned(weft_pool_task *task) {
  spawned *self = WEFT_CONTAINER_OF(task, spawned, task);
  mailbox *owner = self->hold->mailbox;
  environment_signal(owner->env, &self->signal);
  if (*weft_message()) weft_message_set("%s", "");
  running_set(&self->code);
  weft_status status = self->work(self->data);
  running_set(NULL);
  mailbox_post_failure(owner, self->hold->module, status);
  self->signal.kind = WEFT_SIGNAL_END;
  environment_signal(owner->env, &self->signal);
  weft_hold_release(self->hold, WEFT_OK);
}

weft_status weft_spawn(weft_context *ctx, weft_status (*work)(void *data), void *data) {
  WEFT_TRY(context_expect(ctx, STAGE_BATCH, "weft_spawn"));
  attempt *within = ctx->attempt;
  spawned *task;
  WEFT_TRY(ARENA_NEW(&within->memory.notes, task, 1));
  *task = (spawned){.task.run = run_spawned,
                    .work = work,
                    .data = data,
                    .hold = weft_hold_take(ctx),
                    .signal = attempt_signal(within, WEFT_WORKING, ctx->module, NULL),
                    .code = {ctx->module, ctx->batch, within->begin, within->end}};
  weft_pool_submit(ctx->env->pool, &task->task);
  return WEFT_OK;
}
