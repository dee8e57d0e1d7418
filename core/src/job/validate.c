#include "job/validate.h"

#include <weft/internal/event_id.h>
#include <weft/internal/histograms.h>
#include <weft/internal/tables.h>

#include "api/context.h"
#include "graph/build.h"

typedef struct {
  node *clone;
  double tolerance;
} comparison;

/* An event that has failed may have been through one of the two and not the other. */
static bool differ(weft_context *ctx, const weft_binning *binning, const weft_table *a,
                   const weft_table *b, weft_difference *found) {
  const comparison *self = weft_self(ctx);
  if (binning)
    return weft_histograms_differ(binning, weft_words_of(a), weft_words_of(b), self->tolerance,
                                  found);
  if (a->extent == WEFT_NO_EVENTS) return weft_tables_differ(a, b, self->tolerance, found);
  weft_events events = weft_events_of(ctx);
  for (found->event = 0; found->event < events.count; found->event++)
    if (events.passed[found->event] && weft_events_differ(a, b, self->tolerance, found))
      return true;
  return false;
}

/* The comparison's ports are pairs: the original's product, then the clone's. */
static weft_status compare_pair(weft_context *ctx, weft_port *port) {
  const comparison *self = weft_self(ctx);
  const weft_table *a, *b;
  WEFT_TRY(weft_get_table(ctx, port, &a));
  WEFT_TRY(weft_get_table(ctx, port->next, &b));
  weft_difference difference;
  if (!differ(ctx, port->product->binning, a, b, &difference)) return WEFT_OK;

  weft_status status = weft_fail(WEFT_ERROR_DATA, "%s", difference.text);
  if (a->extent != WEFT_NO_EVENTS) {
    weft_event_id id = weft_events_of(ctx).ids[difference.event];
    weft_explain(status, "event " ID_FORMAT, ID_PARTS(id));
  }
  return weft_explain(status, "module '%s' differs between %s and %s in '%s'",
                      self->clone->original->label, space_backend(self->clone->original->space),
                      space_backend(self->clone->space), port->product->full_name);
}

static weft_status compare_all(weft_context *ctx, bool of_batch) {
  for (weft_port *port = ctx->module->ports; port; port = port->next->next)
    if (port_reads_batch(port) == of_batch) WEFT_TRY(compare_pair(ctx, port));
  return WEFT_OK;
}

static weft_status compare_batch(weft_context *ctx) {
  return compare_all(ctx, true);
}

static weft_status compare_results(weft_context *ctx) {
  const comparison *self = weft_self(ctx);
  if (weft_outcome_of(ctx) != WEFT_FINISHED) return WEFT_OK;
  if (!state_of(ctx->env, self->clone)->saw_events) {
    /* A resumed job may have had nothing left to do for it, or the paths may have left nothing. */
    if (ctx->env->start_position > ctx->env->first_position || self->clone->demands) {
      weft_log(ctx, WEFT_LOG_WARNING, "no event was left for it, so nothing was compared");
      return WEFT_OK;
    }
    return weft_fail(WEFT_ERROR_DATA, "no event reached module '%s', so nothing was compared",
                     self->clone->original->label);
  }
  WEFT_TRY(compare_all(ctx, false));
  weft_log(ctx, WEFT_LOG_INFO, "%s and %s agree", space_backend(self->clone->original->space),
           space_backend(self->clone->space));
  return WEFT_OK;
}

static const weft_module_type comparison_type = {
    .name = "validation",
    .kind = WEFT_ANALYZER,
    .size = sizeof(comparison),
    .host.consume = compare_batch,
    .end_job = compare_results,
    .stateless = true,
};

static weft_status add_connected(weft_job *job, spec_module spec, node *original, node **added) {
  spec_module *kept;
  WEFT_TRY(weft_allocated(spec.label));
  WEFT_TRY(ARENA_NEW(&job->graph.memory, kept, 1));
  *kept = spec;
  WEFT_TRY(graph_add_node(&job->graph, kept, added));
  (*added)->original = original;
  WEFT_TRY(graph_connect(&job->graph, *added));
  (*added)->needed = true;
  return problems_raise(&job->graph.problems);
}

static weft_status add_comparison(weft_job *job, node *clone) {
  graph *g = &job->graph;
  node *self;
  spec_module spec = {.label = arena_print(&g->memory, "%s@validate", clone->original->label),
                      .location = clone->spec->location,
                      .type = &comparison_type};
  WEFT_TRY(add_connected(job, spec, NULL, &self));
  self->compares = true;
  *(comparison *)self->self = (comparison){clone, job->env.options.tolerance};
  FOR_EACH_PORT(output, clone) {
    if (output->use != PORT_OUTPUT || output->product->extent == WEFT_OPAQUE) continue;
    product *pair[] = {node_output(clone->original, output->name), output->product};
    for (int i = 0; i < 2; i++) {
      weft_port *port;
      WEFT_TRY(node_add_port(g, self, output->name, PORT_INPUT, &port));
      port->product = pair[i];
    }
  }
  return node_run_on(self, SPACE_HOST, true);
}

static weft_status add_clone(weft_job *job, node *original, memory_space where) {
  node *clone;
  spec_module spec = *original->spec;
  spec.label = arena_print(&job->graph.memory, "%s@%s", original->label, space_backend(where));
  WEFT_TRY(add_connected(job, spec, original, &clone));
  WEFT_TRY(node_run_on(clone, where, true));
  return add_comparison(job, clone);
}

/* Why the module cannot be checked on that backend, or null. */
static const char *obstacle(const node *original, memory_space where) {
  node trial = {.type = original->type};
  bool has_table = false;
  FOR_EACH_PORT(port, original)
    has_table |= port->use == PORT_OUTPUT && port->product->extent != WEFT_OPAQUE;
  FOR_EACH_PORT(port, original)
    if (port->use == PORT_INPUT && port->product->extent == WEFT_OPAQUE)
      return "it reads an opaque product";
  if (node_is(original, WEFT_SOURCE)) return "it is the source";
  if (!has_table) return "it makes no table";
  if (original->space == where) return "it runs there anyway";
  return node_run_on(&trial, where, true) == WEFT_OK ? NULL : "it does not run there";
}

weft_status job_add_validation(weft_job *job) {
  memory_space where;
  WEFT_TRY(weft_explain(space_of_backend(job->env.options.validate, &where), "validation"));
  const node_list configured = job->graph.created;
  FOR_EACH_NODE(it, configured) {
    if (!it->needed || !implemented(&it->type->device) || it->follows_tables) continue;
    const char *reason = obstacle(it, where);
    if (reason)
      weft_logger_write(&job->env.options.logger, WEFT_LOG_WARNING, it->label,
                        "not validated on %s: %s", space_backend(where), reason);
    else
      WEFT_TRY(add_clone(job, it, where));
  }
  if (job->graph.created.count > configured.count) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "validation: no module of this job can be compared with %s",
                   space_backend(where));
}
