#include "job/resume.h"

#include <weft/internal/tables.h>

/* An analyzer whose accumulators no output has handed back starts again from the first event. */
static weft_status resume_analyzer(weft_job *job, const node *analyzer, uint64_t outputs_hold) {
  const store_entry *first = NULL;
  FOR_EACH_PORT(port, analyzer) {
    if (port->use != PORT_OUTPUT) continue;
    const store_entry *sum = store_entry_of(&job->store, port->product);
    if (!first) first = sum;
    if (sum->restored.position != first->restored.position)
      return weft_fail(WEFT_ERROR_CONFIG, "its accumulators were saved at different events");
  }
  module_state *state = state_of(&job->env, analyzer);
  if (first) state->resumed = state->progress = first->restored;
  if (first || outputs_hold == 0 || outputs_hold == WEFT_END_OF_INPUT) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "its results could not be made whole, because it keeps them "
                                      "outside accumulators; start again with --force");
}

/* A validation clone is compared with its original at the end, so it starts from the same sums. */
static void resume_clone(weft_job *job, const node *clone) {
  weft_progress resumed = state_of(&job->env, clone->original)->resumed;
  state_of(&job->env, clone)->resumed = resumed;
  if (!resumed.position) return;
  FOR_EACH_PORT(port, clone)
    if (port->use == PORT_OUTPUT)
      weft_table_add(store_table(&job->store, port->product),
                     store_table(&job->store, node_output(clone->original, port->name)));
}

static bool has_results(const weft_job *job, const node *consumer) {
  return state_of(&job->env, consumer)->begun && !consumer->type->stateless && !consumer->original;
}

static weft_progress earlier(weft_progress a, weft_progress b) {
  return a.position <= b.position ? a : b;
}

weft_status job_resume_point(weft_job *job, weft_progress *start) {
  bool stores = false;
  weft_progress outputs = {WEFT_END_OF_INPUT};
  FOR_EACH_NODE(it, job->graph.consumers) {
    if (!node_is(it, WEFT_WRITER) || !has_results(job, it)) continue;
    outputs = earlier(state_of(&job->env, it)->resumed, outputs);
    stores = true;
  }
  *start = outputs = stores ? outputs : (weft_progress){0};
  FOR_EACH_NODE(it, job->graph.consumers) {
    if (it->original) resume_clone(job, it);
    if (!node_is(it, WEFT_ANALYZER) || !has_results(job, it)) continue;
    WEFT_TRY(weft_explain(resume_analyzer(job, it, outputs.position), "cannot resume analyzer '%s'",
                          it->label));
    weft_progress resumed = state_of(&job->env, it)->resumed;
    if (outputs.position != WEFT_END_OF_INPUT)
      *start = earlier(*start, resumed);
    else
      job->env.sums_missing |= resumed.position == 0;
  }
  return WEFT_OK;
}
