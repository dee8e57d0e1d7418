/* Taking up a job where its outputs and analyzers left off, each at its own place. */
#include <string.h>

#include "context/views.h"

void weft_resume_at(weft_context *ctx, weft_progress progress) {
  ctx->node->resumed = ctx->node->progress = progress;
}

weft_status weft_restore(weft_context *ctx, weft_port *port, const weft_table *table,
                         weft_progress progress) {
  WEFT_TRY(context_expect(ctx, STAGE_JOB, "weft_restore"));
  WEFT_TRY(port_expect(ctx, port, PORT_INPUT));
  const product *sum = port->product;
  if (!sum->accumulates)
    return weft_fail(WEFT_ERROR_MISUSE, "'%s' is not an accumulator", sum->full_name);
  WEFT_TRY(
      weft_explain(weft_schema_fits(table->schema, sum->schema), "the saved '%s'", sum->full_name));
  weft_table *into = accumulator_on(sum, NULL);
  if (table->capacity != into->capacity)
    return weft_fail(WEFT_ERROR_CONFIG, "the saved '%s' has %u rows, not %u", sum->full_name,
                     table->capacity, into->capacity);
  if (progress.position <= sum->constant->until.position) return WEFT_OK;
  sum->constant->until = progress;
  for (uint32_t c = 0; c < sum->schema->column_count; c++) {
    const weft_column *column = &sum->schema->columns[c];
    memcpy(into->columns[c].values,
           table->columns[weft_schema_find(table->schema, column->name)].values,
           into->capacity * weft_type_size(column->type));
  }
  return WEFT_OK;
}

weft_progress weft_accumulated_until(const weft_context *ctx WEFT_UNUSED, weft_port *port) {
  return port->product->producer->progress;
}

static weft_status resume_analyzer(node *analyzer, uint64_t outputs_hold) {
  const constant *first = NULL;
  FOR_EACH_PORT(port, analyzer) {
    if (port->use != PORT_OUTPUT) continue;
    if (!first) first = port->product->constant;
    if (port->product->constant->until.position != first->until.position)
      return weft_fail(WEFT_ERROR_CONFIG, "its accumulators were saved at different events");
  }
  if (first) analyzer->resumed = analyzer->progress = first->until;
  if (analyzer->resumed.position || outputs_hold == 0 || outputs_hold == WEFT_END_OF_INPUT)
    return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG,
                   "its results could not be made whole, because %s; start again with --force",
                   first ? "its accumulators are saved only when a job stops in good order"
                         : "it keeps them outside accumulators");
}

/* A twin is compared with its original at the end, so it starts from the same sums. */
static void resume_twin(node *twin) {
  twin->resumed = twin->original->resumed;
  if (!twin->resumed.position) return;
  FOR_EACH_PORT(port, twin)
    if (port->use == PORT_OUTPUT)
      weft_table_add(accumulator_on(port->product, NULL),
                     accumulator_on(node_output(twin->original, port->name), NULL));
}

static bool has_results(const node *committer) {
  return committer->begun && !committer->type->stateless && !committer->original;
}

static weft_progress earlier(weft_progress a, weft_progress b) {
  return a.position <= b.position ? a : b;
}

weft_status job_resume_point(weft_job *job, weft_progress *start) {
  bool stores = false;
  weft_progress outputs = {WEFT_END_OF_INPUT};
  FOR_EACH_NODE(it, job->graph.committers) {
    if (!node_is(it, WEFT_WRITER) || !has_results(it)) continue;
    outputs = earlier(it->resumed, outputs);
    stores = true;
  }
  *start = outputs = stores ? outputs : (weft_progress){0};
  FOR_EACH_NODE(it, job->graph.committers) {
    if (it->original) resume_twin(it);
    if (!node_is(it, WEFT_ANALYZER) || !has_results(it)) continue;
    WEFT_TRY(weft_explain(resume_analyzer(it, outputs.position), "cannot resume analyzer '%s'",
                          it->label));
    if (outputs.position != WEFT_END_OF_INPUT) *start = earlier(*start, it->resumed);
  }
  return WEFT_OK;
}
