/* <weft/context.h> and <weft/reasons.h>: the events of a batch. */
#include <stdarg.h>
#include <stdio.h>
#include <weft/reasons.h>

#include "api/context.h"
#include "batch/inputs.h"
#include "batch/kernel_failures.h"

weft_events weft_events_without_ids(const weft_context *ctx) {
  uint32_t count = context_event_count(ctx);
  if (!count) return (weft_events){0};
  return (weft_events){count, NULL, ctx->step ? ctx->step->passed + ctx->event : ctx->batch->alive};
}

weft_events weft_events_of(const weft_context *ctx) {
  weft_events events = weft_events_without_ids(ctx);
  if (events.count) events.ids = batch_ids(ctx->batch) + context_first_event(ctx);
  return events;
}

weft_status weft_get_events(weft_context *ctx, weft_events *events) {
  WEFT_TRY(context_expect(ctx, STAGES_OF_SOURCE | STAGES_OF_STEP, "weft_get_events"));
  if (ctx->stage == STAGE_BATCH) return inputs_events(ctx->attempt, ctx->step, events);
  *events = weft_events_of(ctx);
  return WEFT_OK;
}

void weft_fail_event(weft_context *ctx, uint32_t event, const char *format, ...) {
  if (event >= context_event_count(ctx) ||
      (node_is_consumer(ctx->module) && ctx->step->phase != STEP_PREPARING)) {
    ctx->misuse = "weft_fail_event needs an event of the batch, and a source, producer or filter, "
                  "or an analyzer's `prepare`";
    return;
  }
  char cause[WEFT_MESSAGE_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(cause, sizeof cause, format, args);
  va_end(args);
  batch_fail_event(ctx->batch, context_first_event(ctx) + event, ctx->module, cause);
}

weft_status weft_make_reason(weft_context *ctx, weft_reason *reason, const char *format, ...) {
  WEFT_TRY(context_expect(ctx, STAGES_OF_STEP, "weft_make_reason"));
  if (node_is_consumer(ctx->module) && ctx->step->phase != STEP_PREPARING)
    return weft_fail(WEFT_ERROR_MISUSE,
                     "`consume` cannot fail an event; an analyzer's `prepare` can");
  char text[WEFT_MESSAGE_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  WEFT_TRY(kernel_failures_add_reason(ctx->attempt, ctx->step, text, &reason->number_));
  reason->by_event_ = ctx->step->failures->by_event + ctx->event;
  reason->events_ = context_event_count(ctx);
  return WEFT_OK;
}

const char *weft_event_failure(const weft_context *ctx, uint32_t event) {
  if (event >= context_event_count(ctx)) return NULL;
  uint32_t index = context_first_event(ctx) + event;
  return ctx->batch->alive[index] ? NULL : ctx->batch->failures[index];
}
