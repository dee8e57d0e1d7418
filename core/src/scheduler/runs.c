#include "scheduler/runs.h"

#include "api/context.h"
#include "scheduler/intervals.h"

weft_status run_end(store *products) {
  environment *env = products->env;
  FOR_EACH_NODE(it, env->graph->needed)
    if (env->in_run && state_of(env, it)->begun)
      WEFT_TRY(
          weft_explain(call_outside(products, it, it->type->end_run), "end of run %u", env->run));
  env->in_run = false;
  scope_clear(&products->of_run);
  return WEFT_OK;
}

weft_status run_begin(store *products, batch *first) {
  environment *env = products->env;
  const uint32_t run = first->run;
  WEFT_TRY(run_end(products));
  WEFT_TRY(intervals_enter(products, first));
  /* A module may keep what it gets in `begin_run` until `end_run`. */
  for (uint32_t i = 0; i < env->graph->varying.count; i++)
    if (first->payloads[i]) WEFT_TRY(payload_use(first->payloads[i], &products->of_run));
  env->in_run = true;
  env->run = run;
  FOR_EACH_NODE(it, env->graph->needed)
    if (state_of(env, it)->begun)
      WEFT_TRY(
          weft_explain(call_outside(products, it, it->type->begin_run), "begin of run %u", run));
  return WEFT_OK;
}
