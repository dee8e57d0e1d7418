#include "scheduler/runs.h"

#include "api/context.h"

weft_status run_end(store *products) {
  environment *env = products->env;
  FOR_EACH_NODE(it, env->graph->needed)
    if (env->in_run && state_of(env, it)->begun)
      WEFT_TRY(
          weft_explain(call_outside(products, it, it->type->end_run), "end of run %u", env->run));
  env->in_run = false;
  return WEFT_OK;
}

weft_status run_begin(store *products, uint32_t run) {
  environment *env = products->env;
  WEFT_TRY(run_end(products));
  env->in_run = true;
  env->run = run;
  FOR_EACH_NODE(it, env->graph->needed)
    if (state_of(env, it)->begun)
      WEFT_TRY(
          weft_explain(call_outside(products, it, it->type->begin_run), "begin of run %u", run));
  return WEFT_OK;
}
