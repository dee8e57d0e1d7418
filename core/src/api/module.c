/* <weft/context.h>: what a module can ask about itself and the job, its memory, and its log. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/kinds.h>

#include "api/context.h"
#include "graph/build.h"

void *weft_self(const weft_context *ctx) {
  return ctx->module->self;
}

void *weft_type_data(const weft_context *ctx) {
  return ctx->module->type->data;
}

const char *weft_label(const weft_context *ctx) {
  return ctx->module->label;
}

/* A stored configuration names the defaults too, and must give the same answers. */
bool weft_given(weft_context *ctx, const char *parameter) {
  const weft_field *field = ctx->module->type->fields;
  while (field && field->name && strcmp(field->name, parameter) != 0) field++;
  if (!field || !field->name) {
    ctx->misuse = "weft_given needs the name of one of the module's fields";
    return false;
  }
  if (field->fallback) return true;
  const weft_texts *given = &ctx->module->spec->given;
  for (uint32_t i = 0; i < given->count; i++)
    if (strcmp(given->items[i], parameter) == 0) return true;
  return false;
}

const char *weft_original_label(const weft_context *ctx) {
  return (ctx->module->original ? ctx->module->original : ctx->module)->label;
}

weft_status weft_will_write(weft_context *ctx, const char *path) {
  WEFT_TRY(context_expect(ctx, STAGE_CREATE, "weft_will_write"));
  return files_add_written(&ctx->env->files, ctx->env->spec, ctx->module, path);
}

void weft_remark(weft_context *ctx, const char *format, ...) {
  if (!ctx->building) {
    ctx->misuse = "weft_remark cannot be called in this hook";
    return;
  }
  char text[WEFT_MESSAGE_SIZE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  graph_add_remark(ctx->building, ctx->module, text);
}

weft_stream *weft_stream_of(const weft_context *ctx) {
  return ctx->stream;
}

weft_status weft_allocate(weft_context *ctx, bool host, size_t count, size_t size, void *pointer) {
  WEFT_TRY(context_expect(ctx, ~(unsigned)STAGE_TICK, "weft_scratch"));
  if (ctx->building) { /* pinning needs a device */
    WEFT_TRY(devices_claim(&ctx->env->devices));
    ctx->own = ctx->host = pinned_allocator(ctx->env, ctx->host.scope, ctx->module);
  }
  if (size && count > PTRDIFF_MAX / size)
    return weft_fail(WEFT_ERROR_MEMORY, "%zu elements of %zu bytes are more than any memory holds",
                     count, size);
  scoped_allocator from = host ? ctx->host : ctx->own;
  from.is_scratch = true;
  return scope_allocate(&from, count * size, pointer);
}

weft_status weft_free_scratch(weft_context *ctx, const void *memory) {
  WEFT_TRY(context_expect(ctx, STAGES_OF_STEP, "weft_free_scratch"));
  const bool is_idle = ctx->module->space == SPACE_HOST; /* else queued work may still use it */
  if (scope_free_scratch(ctx->own.scope, ctx->own.module, memory, is_idle)) return WEFT_OK;
  return weft_fail(
      WEFT_ERROR_MISUSE,
      "weft_free_scratch takes what weft_scratch gave this module for this batch, once");
}

void *weft_state(const weft_context *ctx) {
  if (ctx->step) return ctx->step->state;
  return ctx->batch ? ctx->batch->state : NULL;
}

void *weft_workspace(const weft_context *ctx) {
  return ctx->step ? ctx->step->resources->workspace : NULL;
}

uint32_t weft_run_of(const weft_context *ctx) {
  return ctx->batch && ctx->batch->count ? ctx->batch->run : ctx->run;
}

uint32_t weft_lumi_of(const weft_context *ctx) {
  return ctx->batch && ctx->batch->count ? ctx->batch->lumi : ctx->lumi;
}

weft_status weft_set_interval(weft_context *ctx, weft_lumi_id first, weft_lumi_id last) {
  const spec_interval chosen = {lumi_key(first.run, first.lumi), lumi_key(last.run, last.lumi)};
  if (!ctx->interval)
    return weft_fail(
        WEFT_ERROR_MISUSE,
        "weft_set_interval is for the `produce` of conditions with .chooses_intervals");
  if (!interval_has(chosen, lumi_key(ctx->run, ctx->lumi)))
    return weft_fail(WEFT_ERROR_MISUSE, "its interval from %u:%u to %u:%u lacks this block",
                     first.run, first.lumi, last.run, last.lumi);
  *ctx->interval = chosen;
  return WEFT_OK;
}

weft_outcome weft_outcome_of(const weft_context *ctx) {
  return ctx->batch ? WEFT_FINISHED : ctx->env->outcome;
}

void weft_log(weft_context *ctx, weft_log_level level, const char *format, ...) {
  if (level < ctx->env->options.logger.level) return;
  char text[WEFT_MESSAGE_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  level = WEFT_MIN(level, WEFT_LOG_ERROR);
  log_rate *rate = &state_of(ctx->env, ctx->module)->log[level];
  log_write(&ctx->env->log, rate, level, ctx->module->label, text);
}

void weft_record_warning(weft_context *ctx, const char *format, ...) {
  char text[WEFT_MESSAGE_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(text, sizeof text, format, args);
  va_end(args);
  log_record_warning(&ctx->env->log, ctx->module->label, text);
}
