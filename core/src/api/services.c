/* <weft/service.h> */
#include "api/context.h"

static double fraction_done(const environment *env, uint64_t events_read) {
  uint64_t most = env->spec->options.max_events;
  uint64_t first = env->first_position, end = env->end_position, position = env->position;
  double of_events = most != UINT64_MAX && most ? (double)events_read / (double)most : -1;
  if (end == UINT64_MAX || end <= first) return of_events;
  double of_input = (double)(WEFT_MAX(position, first) - first) / (double)(end - first);
  return WEFT_MAX(of_events, of_input);
}

weft_job_view weft_job_of(const weft_context *ctx) {
  const environment *env = ctx->env;
  uint64_t failed = env->events_failed, read = env->events_read; /* so never more have failed */
  return (weft_job_view){.backend = env->devices.sets[env->devices.space].backend,
                         .modules = env->graph->needed.count,
                         .slots = env->slot_count,
                         .threads = env->threads,
                         .events_read = read,
                         .events_failed = failed,
                         .fraction = fraction_done(env, read)};
}

weft_module_view weft_module_at(const weft_context *ctx, uint32_t module) {
  const weft_outline *outline = &ctx->env->graph->outline;
  return module < outline->module_count ? outline->modules[module] : (weft_module_view){0};
}

weft_status weft_use_devices(weft_context *ctx, const uint32_t *indices, uint32_t count) {
  WEFT_TRY(context_expect(ctx, STAGE_CREATE, "weft_use_devices"));
  return devices_choose(&ctx->env->devices, indices, count);
}

weft_device *weft_device_at(const weft_context *ctx, uint32_t index) {
  const device_set *used = &ctx->env->devices.sets[ctx->env->devices.space];
  return index < used->count ? used->devices[index] : NULL;
}

weft_status weft_measure(weft_context *ctx, const char *group, const char *label, const char *name,
                         double value) {
  WEFT_TRY(context_expect(ctx, STAGE_JOB, "weft_measure"));
  return environment_add_figure(ctx->env, group, label, name, value);
}
