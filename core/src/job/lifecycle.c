#include "job/lifecycle.h"

#include "api/context.h"
#include "scheduler/intervals.h"
#include "scheduler/runs.h"
#include "store/accumulators.h"

static weft_status begin(weft_job *job, const node *module) {
  WEFT_TRY(call_outside(&job->store, module, module->type->begin_job));
  state_of(&job->env, module)->begun = true;
  return WEFT_OK;
}

static void end(weft_job *job, const node *module, weft_error *error) {
  if (state_of(&job->env, module)->begun)
    weft_error_keep(error, call_outside(&job->store, module, module->type->end_job));
}

static weft_status for_accumulators(weft_job *job, const node *module,
                                    weft_status (*action)(store *, const product *)) {
  FOR_EACH_PORT(port, module)
    if (port->use == PORT_OUTPUT && port->product->accumulates)
      WEFT_TRY(node_explain(module, action(&job->store, port->product)));
  return WEFT_OK;
}

/* Outputs begin last, so that a job that cannot start leaves no file. */
weft_status job_begin(weft_job *job) {
  const graph *g = &job->graph;
  environment *env = &job->env;
  FOR_EACH_NODE(it, g->services) WEFT_TRY(begin(job, it));
  env->observed = g->services.count > 0;
  FOR_EACH_NODE(it, g->needed) {
    if (!node_is(it, WEFT_CONDITIONS)) continue;
    WEFT_TRY(begin(job, it));
    if (!it->varies) WEFT_TRY(publish_once(&job->store, it));
    if (it->varies && it->is_stored) WEFT_TRY(publish_range(&job->store, it));
  }
  FOR_EACH_NODE(it, g->needed) {
    if (state_of(env, it)->begun || (node_is(it, WEFT_WRITER) && env->options.diagnose)) continue;
    WEFT_TRY(for_accumulators(job, it, accumulator_begin));
    WEFT_TRY(begin(job, it));
  }
  return WEFT_OK;
}

static weft_status sum_up(weft_job *job) {
  if (job->env.outcome == WEFT_BROKEN) return WEFT_OK;
  WEFT_TRY(run_end(&job->store));
  FOR_EACH_NODE(it, job->graph.consumers) WEFT_TRY(for_accumulators(job, it, accumulator_reduce));
  FOR_EACH_NODE(it, job->graph.needed)
    if (node_is(it, WEFT_SUMMARY) && job->env.outcome == WEFT_FINISHED)
      WEFT_TRY(publish_once(&job->store, it));
  return WEFT_OK;
}

void job_end_outputs(weft_job *job, weft_error *error) {
  FOR_EACH_NODE(it, job->graph.consumers)
    if (node_is(it, WEFT_WRITER)) end(job, it, error);
}

void job_end(weft_job *job, weft_error *error) {
  weft_error late = {0};
  weft_error_keep(&late, sum_up(job));
  FOR_EACH_NODE(it, job->graph.needed) {
    if (late.status != WEFT_OK) job->env.outcome = WEFT_BROKEN;
    if (!node_is(it, WEFT_WRITER) && !node_is(it, WEFT_SERVICE)) end(job, it, &late);
  }
  if (late.status != WEFT_OK) job->env.outcome = WEFT_BROKEN;
  job_end_outputs(job, &late);
  /* A stop on request is no failure, and must not hide one. */
  if (late.status != WEFT_OK && error->status == WEFT_ERROR_STOPPED) error->status = WEFT_OK;
  weft_error_keep(error, weft_error_raise(&late));
}

void job_end_services(weft_job *job, weft_error *error) {
  job->env.observed = false;
  for (uint32_t i = job->graph.services.count; i-- > 0;)
    end(job, job->graph.services.items[i], error);
}
