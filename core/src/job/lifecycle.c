/* The hooks that come before, between and after batches, in their order. */
#include "context/context.h"

static weft_status begin(weft_job *job, node *module) {
  WEFT_TRY(call_outside(job, module, module->type->begin_job));
  module->begun = true;
  return WEFT_OK;
}

static void end(weft_job *job, node *module, weft_error *error) {
  if (module->begun) weft_error_keep(error, call_outside(job, module, module->type->end_job));
}

static weft_status publish_once(weft_job *job, node *module) {
  weft_context ctx = context_outside(job, module, STAGE_ONCE);
  WEFT_TRY(context_call(&ctx, module->code->produce));
  FOR_EACH_PORT(port, module) {
    if (port->use != PORT_OUTPUT) continue;
    stored *table = port->product->constant->holding.in[PLACE_HOST];
    if (!table)
      return weft_fail(WEFT_ERROR_MISUSE, "its output '%s' was never published", port->name);
    WEFT_TRY(weft_explain(stored_trim(table), "its output '%s'", port->name));
  }
  return WEFT_OK;
}

static weft_status for_accumulators(weft_job *job, node *module,
                                    weft_status (*action)(weft_job *, product *)) {
  FOR_EACH_PORT(port, module)
    if (port->use == PORT_OUTPUT && port->product->accumulates)
      WEFT_TRY(node_explain(module, action(job, port->product)));
  return WEFT_OK;
}

/* Outputs begin last, so that a job that cannot start leaves no file. */
weft_status job_begin(weft_job *job) {
  const graph *g = &job->graph;
  FOR_EACH_NODE(it, g->services) WEFT_TRY(begin(job, it));
  job->observed = g->services.count > 0;
  FOR_EACH_NODE(it, g->needed) {
    if (!node_is(it, WEFT_CONDITIONS)) continue;
    WEFT_TRY(begin(job, it));
    WEFT_TRY(node_explain(it, publish_once(job, it)));
  }
  FOR_EACH_NODE(it, g->needed) {
    if (it->begun || (node_is(it, WEFT_WRITER) && job->options.diagnose)) continue;
    WEFT_TRY(for_accumulators(job, it, accumulator_begin));
    WEFT_TRY(begin(job, it));
  }
  return WEFT_OK;
}

weft_status job_change_run(weft_job *job, const uint32_t *next) {
  intake *in = &job->intake;
  FOR_EACH_NODE(it, job->graph.needed)
    if (in->in_run && it->begun)
      WEFT_TRY(weft_explain(call_outside(job, it, it->type->end_run), "end of run %u", in->run));
  in->in_run = next != NULL;
  if (!next) return WEFT_OK;
  in->run = *next;
  FOR_EACH_NODE(it, job->graph.needed)
    if (it->begun)
      WEFT_TRY(
          weft_explain(call_outside(job, it, it->type->begin_run), "begin of run %u", in->run));
  return WEFT_OK;
}

weft_status job_tick(weft_job *job) {
  FOR_EACH_NODE(it, job->graph.needed) {
    if (!it->begun || !it->type->tick) continue;
    weft_context ctx = context_outside(job, it, STAGE_TICK);
    WEFT_TRY(node_explain(it, context_call(&ctx, it->type->tick)));
  }
  return WEFT_OK;
}

static weft_status sum_up(weft_job *job) {
  if (job->outcome == WEFT_BROKEN) return WEFT_OK;
  WEFT_TRY(job_change_run(job, NULL));
  FOR_EACH_NODE(it, job->graph.committers) WEFT_TRY(for_accumulators(job, it, accumulator_reduce));
  FOR_EACH_NODE(it, job->graph.needed)
    if (node_is(it, WEFT_SUMMARY) && job->outcome == WEFT_FINISHED)
      WEFT_TRY(node_explain(it, publish_once(job, it)));
  return WEFT_OK;
}

void job_end_outputs(weft_job *job, weft_error *error) {
  FOR_EACH_NODE(it, job->graph.committers)
    if (node_is(it, WEFT_WRITER)) end(job, it, error);
}

void job_end(weft_job *job, weft_error *error) {
  const graph *g = &job->graph;
  job_warn_of_absent(job);
  weft_error late = {0};
  weft_error_keep(&late, sum_up(job));
  FOR_EACH_NODE(it, g->needed) {
    if (late.status != WEFT_OK) job->outcome = WEFT_BROKEN;
    if (!node_is(it, WEFT_WRITER) && !node_is(it, WEFT_SERVICE)) end(job, it, &late);
  }
  if (late.status != WEFT_OK) job->outcome = WEFT_BROKEN;
  job_end_outputs(job, &late);
  /* A stop on request is no failure, and must not hide one. */
  if (late.status != WEFT_OK && error->status == WEFT_ERROR_STOPPED) error->status = WEFT_OK;
  weft_error_keep(error, weft_error_raise(&late));
}

void job_end_services(weft_job *job, weft_error *error) {
  job->observed = false;
  for (uint32_t i = job->graph.services.count; i-- > 0;)
    end(job, job->graph.services.items[i], error);
}
