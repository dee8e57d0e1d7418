/* What services see of a job, and what they add to its report. */
#include "context/context.h"

void job_signal(const weft_job *job, const weft_signal *signal) {
  FOR_EACH_NODE(it, job->graph.services)
    if (it->type->observe) it->type->observe(it->self, signal);
}

static double fraction_done(const weft_job *job) {
  const intake *in = &job->intake;
  const order *o = &job->order;
  uint64_t most = job->spec->options.max_events;
  double of_events = most != UINT64_MAX && most ? (double)o->events_read / (double)most : -1;
  if (in->end == UINT64_MAX || in->end <= in->first) return of_events;
  double of_input =
      (double)(WEFT_MAX(o->position, in->first) - in->first) / (double)(in->end - in->first);
  return WEFT_MAX(of_events, of_input);
}

weft_job_view weft_job_of(const weft_context *ctx) {
  weft_job *job = ctx->job;
  pthread_mutex_lock(&job->order.lock);
  weft_job_view view = {
      job->sites[job->place].backend, job->graph.needed.count,  job->slot_count,   job->threads,
      job->order.events_read,         job->order.events_failed, fraction_done(job)};
  pthread_mutex_unlock(&job->order.lock);
  return view;
}

weft_module_view weft_module_at(const weft_context *ctx, uint32_t module) {
  const weft_outline *outline = &ctx->job->graph.outline;
  return module < outline->module_count ? outline->modules[module] : (weft_module_view){0};
}

weft_status weft_use_devices(weft_context *ctx, const uint32_t *indices, uint32_t count) {
  WEFT_TRY(context_expect(ctx, STAGE_CREATE, "weft_use_devices"));
  return job_use_devices(ctx->job, ctx->job->place, indices, count);
}

weft_device *weft_device_at(const weft_context *ctx, uint32_t index) {
  const site *used = &ctx->job->sites[ctx->job->place];
  return index < used->count ? used->devices[index] : NULL;
}

weft_status job_add_figure(weft_job *job, const char *group, const char *label, const char *name,
                           double value) {
  weft_figure figure = {arena_print(&job->memory, "%s", group),
                        arena_print(&job->memory, "%s", label),
                        arena_print(&job->memory, "%s", name), value};
  WEFT_TRY(weft_allocated(figure.group && figure.label && figure.name));
  weft_figure *grown = realloc(job->figures, (job->report.figure_count + 1) * sizeof figure);
  WEFT_TRY(weft_allocated(grown));
  job->report.figures = job->figures = grown;
  grown[job->report.figure_count++] = figure;
  return WEFT_OK;
}

weft_status weft_measure(weft_context *ctx, const char *group, const char *label, const char *name,
                         double value) {
  WEFT_TRY(context_expect(ctx, STAGE_JOB, "weft_measure"));
  return job_add_figure(ctx->job, group, label, name, value);
}
