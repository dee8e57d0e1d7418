/* Making contexts, and what any module can ask of one. */
#include "context/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "run/step.h"

weft_context context_outside(weft_job *job, node *module, stage at) {
  memory host = job_host_memory(job, &module->lasting, module);
  return (weft_context){job, module, at, .stream = job->host_stream, .own = host, .host = host};
}

weft_context context_in_source(slot *owner, node *source, stage at) {
  memory host = job_host_memory(owner->job, &owner->batch.memory, source);
  return (weft_context){owner->job,  source,      at, owner, .stream = owner->lanes[0].stream,
                        .own = host, .host = host};
}

weft_context context_in_step(slot *owner, step *part) {
  node *module = part->node;
  return (weft_context){owner->job,
                        module,
                        STAGE_BATCH,
                        owner,
                        part,
                        .stream = lane_use(part->lane, module),
                        .own = slot_memory(owner, module->place, module),
                        .host = slot_memory(owner, PLACE_HOST, module)};
}

weft_status context_call(weft_context *ctx, weft_hook hook) {
  if (*weft_message()) weft_message_set("%s", "");
  weft_status status = hook(ctx);
  if (ctx->misuse) return weft_fail(WEFT_ERROR_MISUSE, "%s", ctx->misuse);
  if (status != WEFT_OK && !*weft_message()) weft_message_set("%s", weft_status_text(status));
  return status;
}

weft_status call_outside(weft_job *job, node *module, weft_hook hook) {
  if (!hook) return WEFT_OK;
  weft_context ctx = context_outside(job, module, STAGE_JOB);
  ctx.run = job->intake.run;
  return node_explain(module, context_call(&ctx, hook));
}

weft_status context_expect(const weft_context *ctx, unsigned stages, const char *call) {
  if (ctx->stage & stages) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "%s cannot be called in this hook", call);
}

weft_status context_new_state(weft_context *ctx, void **state) {
  size_t size = ctx->node->type->state_size;
  if (!size) return WEFT_OK;
  WEFT_TRY(memory_take(&ctx->host, size, state));
  memset(*state, 0, size);
  return WEFT_OK;
}

void *weft_self(const weft_context *ctx) {
  return ctx->node->self;
}

void *weft_type_data(const weft_context *ctx) {
  return ctx->node->type->data;
}

const char *weft_label(const weft_context *ctx) {
  return ctx->node->label;
}

/* A stored configuration names the defaults too, and must give the same answers. */
bool weft_given(weft_context *ctx, const char *parameter) {
  const weft_field *field = ctx->node->type->fields;
  while (field && field->name && strcmp(field->name, parameter) != 0) field++;
  if (!field || !field->name) {
    ctx->misuse = "weft_given needs the name of one of the module's fields";
    return false;
  }
  if (field->fallback) return true;
  const weft_texts *given = &ctx->node->spec->given;
  for (uint32_t i = 0; i < given->count; i++)
    if (strcmp(given->items[i], parameter) == 0) return true;
  return false;
}

weft_stream *weft_stream_of(const weft_context *ctx) {
  return ctx->stream;
}

weft_status weft_scratch_bytes_(weft_context *ctx, bool host, size_t bytes, void *pointer) {
  WEFT_TRY(context_expect(ctx, ~(unsigned)STAGE_TICK, "weft_scratch"));
  return memory_take(host ? &ctx->host : &ctx->own, bytes, pointer);
}

uint32_t weft_run_of(const weft_context *ctx) {
  return ctx->slot && ctx->slot->batch.count ? ctx->slot->batch.ids[0].run : ctx->run;
}

weft_outcome weft_outcome_of(const weft_context *ctx) {
  return ctx->slot ? WEFT_FINISHED : ctx->job->outcome;
}

/* Where the context's events begin in the batch. */
static uint32_t first_event(const weft_context *ctx) {
  return ctx->step ? ctx->slot->begin + ctx->event : 0;
}

weft_events weft_events_of(const weft_context *ctx) {
  if (!ctx->slot) return (weft_events){0};
  const batch *b = &ctx->slot->batch;
  if (!ctx->step) return (weft_events){b->count, b->ids, b->alive};
  return (weft_events){ctx->stage == STAGE_EVENT ? 1 : slot_events(ctx->slot),
                       b->ids + first_event(ctx), ctx->step->work.passed + ctx->event};
}

weft_status weft_get_events(weft_context *ctx, weft_events *events) {
  WEFT_TRY(context_expect(ctx, STAGES_OF_SOURCE | STAGES_OF_STEP, "weft_get_events"));
  if (ctx->stage == STAGE_BATCH) return step_events(ctx->slot, ctx->step, events);
  *events = weft_events_of(ctx);
  return WEFT_OK;
}

void weft_fail_event(weft_context *ctx, uint32_t event, const char *format, ...) {
  if (node_commits(ctx->node) || event >= weft_events_of(ctx).count) {
    ctx->misuse = "weft_fail_event needs an event of the batch, and a source, producer or filter";
    return;
  }
  char cause[WEFT_MESSAGE_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(cause, sizeof cause, format, args);
  va_end(args);
  batch_fail_event(&ctx->slot->batch, first_event(ctx) + event, ctx->node, cause);
}

const char *weft_event_failure(const weft_context *ctx, uint32_t event) {
  return event < weft_events_of(ctx).count ? ctx->slot->batch.failures[first_event(ctx) + event]
                                           : NULL;
}

uint64_t weft_position_after(const weft_context *ctx) {
  return ctx->slot->batch.positions[first_event(ctx) + weft_events_of(ctx).count - 1] + 1;
}

void *weft_state(const weft_context *ctx) {
  if (ctx->step) return ctx->step->work.state;
  return ctx->slot ? ctx->slot->batch.state : NULL;
}

void *weft_workspace(const weft_context *ctx) {
  return ctx->step ? ctx->step->workspace : NULL;
}

void weft_leave_in_place(weft_context *ctx) {
  ctx->node->in_place = true;
}
