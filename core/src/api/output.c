/* <weft/output.h> */
#include "api/context.h"
#include "store/accumulators.h"

const weft_provenance *weft_provenance_of(const weft_context *ctx) {
  return &ctx->env->provenance;
}

const char *weft_warning_at(const weft_context *ctx, uint32_t index) {
  return log_warning_at(&ctx->env->log, index);
}

void weft_limit_batches(weft_context *ctx, uint64_t events) {
  if (ctx->stage == STAGE_CREATE)
    batch_limits_lower(&ctx->env->limits, events);
  else
    ctx->misuse = "weft_limit_batches can be called only in `create`";
}

void weft_leave_in_place(weft_context *ctx) {
  if (ctx->stage == STAGE_CREATE && node_is(ctx->module, WEFT_WRITER))
    ctx->building->all.items[ctx->module->id]->in_place = true;
  else
    ctx->misuse = "weft_leave_in_place can be called only in an output's `create`";
}

uint64_t weft_position_after(weft_context *ctx) {
  if (!ctx->batch) ctx->misuse = "weft_position_after can be called only in a hook that has events";
  uint32_t count = context_event_count(ctx);
  return count ? batch_position(ctx->batch, context_first_event(ctx) + count - 1) + 1 : 0;
}

static bool in_begin_job(const weft_context *ctx) {
  return ctx->stage == STAGE_JOB && !state_of(ctx->env, ctx->module)->begun;
}

void weft_resume_at(weft_context *ctx, weft_progress progress) {
  module_state *state = state_of(ctx->env, ctx->module);
  if (in_begin_job(ctx) && node_is(ctx->module, WEFT_WRITER))
    state->resumed = state->progress = progress;
  else
    ctx->misuse = "weft_resume_at can be called only in an output's `begin_job`";
}

weft_status weft_restore(weft_context *ctx, weft_port *port, const weft_table *table,
                         weft_progress progress) {
  if (!in_begin_job(ctx))
    return weft_fail(WEFT_ERROR_MISUSE, "weft_restore can be called only in `begin_job`");
  WEFT_TRY(context_expect_port(ctx, port, PORT_INPUT));
  if (!port->product->accumulates)
    return weft_fail(WEFT_ERROR_MISUSE, "'%s' is not an accumulator", port->product->full_name);
  return accumulator_restore(ctx->store, port->product, table, progress);
}

void weft_request_checkpoint(weft_context *ctx) {
  ctx->env->checkpoint_requested = true;
}

bool weft_is_checkpoint(const weft_context *ctx) {
  return ctx->attempt && ctx->attempt->is_checkpoint && node_is(ctx->module, WEFT_WRITER);
}

weft_progress weft_accumulated_until(const weft_context *ctx, weft_port *port) {
  const node *analyzer = port->product->producer;
  /* In a batch the analyzer itself may be on a later one already. */
  return ctx->attempt ? step_of(ctx->attempt, analyzer)->progress
                      : state_of(ctx->env, analyzer)->progress;
}

weft_status weft_get_batch_sums(weft_context *ctx, weft_port *port, const weft_table **table) {
  WEFT_TRY(context_expect(ctx, STAGE_BATCH, "weft_get_batch_sums"));
  WEFT_TRY(context_expect_port(ctx, port, PORT_INPUT));
  if (!port->product->per)
    return weft_fail(WEFT_ERROR_MISUSE, "'%s' is not kept per run or lumi",
                     port->product->full_name);
  const table_buffer *sums = instance_of(ctx->attempt, port->product)->batch_sums;
  *table = sums ? &sums->table : NULL;
  return WEFT_OK;
}
