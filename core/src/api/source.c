/* <weft/source.h> */
#include "api/context.h"

static weft_source_range range_of(const weft_source_event *event) {
  return (weft_source_range){
      .count = 1, .ids = &event->id, .bytes = event->bytes, .position = event->position};
}

bool weft_batch_takes(weft_context *ctx, const weft_source_event *event) {
  weft_source_range one = range_of(event);
  /* Release 0.1.0 allowed the question in any hook. */
  return ctx->stage == STAGE_READ && cursor_count_taken(ctx->cursor, ctx->batch, &one);
}

weft_status weft_add_event(weft_context *ctx, const weft_source_event *event) {
  weft_source_range one = range_of(event);
  uint32_t added = 0;
  WEFT_TRY(context_expect(ctx, STAGE_READ, "weft_add_event"));
  WEFT_TRY(cursor_add(ctx->cursor, ctx->batch, &one, &added));
  if (added) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "it adds an event that the batch does not take");
}

weft_status weft_add_events(weft_context *ctx, const weft_source_range *range, uint32_t *added) {
  *added = 0;
  WEFT_TRY(context_expect(ctx, STAGE_READ, "weft_add_events"));
  return cursor_add(ctx->cursor, ctx->batch, range, added);
}

uint32_t weft_batch_room(weft_context *ctx) {
  if (ctx->stage == STAGE_READ) return ctx->batch->limit - ctx->batch->count;
  ctx->misuse = "weft_batch_room can be called only in a source's `read`";
  return 0;
}

uint32_t weft_batch_event_limit(const weft_context *ctx) {
  return batch_limits_freeze(&ctx->env->limits);
}

uint64_t weft_batch_byte_limit(const weft_context *ctx) {
  return ctx->env->limits.bytes;
}
