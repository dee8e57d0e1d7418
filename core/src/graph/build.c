/* From a spec to a planned graph. */
#include "job/state.h"

static weft_status add_nodes(weft_job *job) {
  graph *g = &job->graph;
  const job_spec *spec = job->spec;
  /* Validation may add a twin and a comparison for each module, and sharding a second source. */
  size_t most = 3 * (size_t)spec->module_count + 1;
  node_list *lists[] = {&g->all,       &g->created,    &g->needed,
                        &g->producers, &g->committers, &g->services};
  for (size_t i = 0; i < WEFT_COUNT_OF(lists); i++)
    WEFT_TRY(ARENA_NEW(&g->memory, lists[i]->items, most));

  for (uint32_t i = 0; i < spec->module_count; i++) {
    node *added;
    WEFT_TRY(graph_add_node(job, &spec->modules[i], &added));
    if (node_is(added, WEFT_SOURCE)) g->source = added;
  }
  if (job->options.shards > 1 && !g->source->type->seek)
    WEFT_TRY(graph_add_node(job, g->source->spec, &g->counter));
  return WEFT_OK;
}

/* Outputs come after all modules, whose results they keep unasked. */
static weft_status connect_all(weft_job *job) {
  FOR_EACH_NODE(it, job->graph.all)
    if (!node_is(it, WEFT_WRITER) && !node_is(it, WEFT_SERVICE)) WEFT_TRY(graph_connect(job, it));
  FOR_EACH_NODE(it, job->graph.all) WEFT_TRY(graph_connect(job, it));
  return problems_raise(&job->graph.problems);
}

static weft_status place_all(weft_job *job) {
  graph *g = &job->graph;
  FOR_EACH_NODE(it, g->all)
    if (it == g->source || node_commits(it) || node_is(it, WEFT_SUMMARY) ||
        node_is(it, WEFT_SERVICE))
      graph_mark_needed(it);
  FOR_EACH_NODE(it, g->all) {
    if (!it->needed) continue;
    place where = job->place;
    if (it->spec->backend) WEFT_TRY(place_named(it->spec->backend, &where));
    if (node_run_on(it, where, it->spec->backend != NULL) != WEFT_OK)
      problems_add(&g->problems, it->spec->location, "%s '%s': %s", node_role(it), it->label,
                   weft_message());
  }
  return problems_raise(&g->problems);
}

weft_status graph_build(weft_job *job) {
  WEFT_TRY(add_nodes(job));
  WEFT_TRY(connect_all(job));
  WEFT_TRY(place_all(job));
  if (job->options.validate) WEFT_TRY(graph_add_validation(job));
  WEFT_TRY(graph_plan(&job->graph));
  return graph_outline(&job->graph);
}

void graph_destroy(graph *g) {
  for (uint32_t i = g->all.count; i-- > 0;) {
    node *it = g->all.items[i];
    if (it->must_destroy && it->type->destroy) it->type->destroy(it->self);
    FOR_EACH_PORT(port, it)
      if (port->use == PORT_OUTPUT && port->product->constant)
        constant_drop_unused(port->product->constant);
    scope_clear(&it->lasting);
  }
  arena_clear(&g->memory);
}
