/* <weft/ports.h> and <weft/products.h>: a module's inputs and accumulators. */
#include <assert.h>
#include <string.h>

#include "api/context.h"
#include "store/accumulators.h"
#include "store/conditions.h"
#include "store/histograms.h"

static weft_status get_outside_batch(weft_context *ctx, weft_port *port, const weft_table **table) {
  const environment *env = ctx->env;
  const product *wanted = port->product;
  bool for_output = node_is(ctx->module, WEFT_WRITER);
  if (port_reads_batch(port))
    return weft_fail(WEFT_ERROR_MISUSE, "its input '%s' exists only in a batch", port->name);
  if (wanted->producer->varies && !for_output) {
    store_entry *entry;
    if (!env->in_run && ctx->stage != STAGE_ONCE)
      return weft_fail(WEFT_ERROR_MISUSE, "its input '%s' exists only in a run", port->name);
    WEFT_TRY(conditions_entry(ctx->store, ctx->store->in_force, wanted,
                              lumi_key(ctx->run, ctx->lumi), &entry));
    *table = &entry->host->table;
    return WEFT_OK;
  }
  if (wanted->accumulates && env->in_run && env->outcome != WEFT_BROKEN)
    return weft_fail(WEFT_ERROR_MISUSE, "the accumulator '%s' is summed only after the last run",
                     port->name);
  bool withheld = wanted->accumulates ? env->outcome == WEFT_BROKEN : env->outcome != WEFT_FINISHED;
  withheld |= env->sums_missing && !node_is(wanted->producer, WEFT_CONDITIONS);
  *table = withheld && for_output ? NULL : store_table(ctx->store, wanted);
  return WEFT_OK;
}

weft_status weft_get_table(weft_context *ctx, weft_port *port, const weft_table **table) {
  WEFT_TRY(
      context_expect(ctx, STAGE_JOB | STAGE_ONCE | STAGE_WORKSPACE | STAGES_OF_STEP, "weft_get"));
  bool own_sum = !ctx->step && port && port->use == PORT_OUTPUT && port->product->accumulates;
  WEFT_TRY(context_expect_port(ctx, port, own_sum ? PORT_OUTPUT : PORT_INPUT));
  assert(port);
  if (!ctx->step) return get_outside_batch(ctx, port, table);

  if (port->product->accumulates && !weft_is_checkpoint(ctx))
    return weft_fail(WEFT_ERROR_MISUSE, "a batch has the sums of '%s' only if weft_is_checkpoint()",
                     port->product->full_name);
  if (port->product->accumulates)
    *table = &instance_of(ctx->attempt, port->product)->in[SPACE_HOST]->table;
  else
    *table = ctx->step->inputs[port->index];
  if (!*table)
    return weft_fail(WEFT_ERROR_MISUSE, "its input '%s' is no table of the batch", port->name);
  if (ctx->stage != STAGE_EVENT || !port_reads_batch(port)) return WEFT_OK;
  table_buffer *slice;
  WEFT_TRY(table_buffer_slice(&ctx->host, *table, ctx->event, 1, &slice));
  *table = &slice->table;
  return WEFT_OK;
}

weft_status weft_get_view_(weft_context *ctx, weft_port *port, void *view) {
  const weft_table *table;
  WEFT_TRY(weft_get_table(ctx, port, &table));
  if (!table)
    return weft_fail(WEFT_ERROR_MISUSE, "'%s' does not exist at this point of the job", port->name);
  weft_view_fill(view, port->schema, table);
  return WEFT_OK;
}

weft_status weft_get_object(weft_context *ctx, weft_port *port, void *pointer) {
  WEFT_TRY(context_expect(ctx, STAGES_OF_STEP, "weft_get_opaque"));
  WEFT_TRY(context_expect_port(ctx, port, PORT_INPUT));
  memcpy(pointer, &instance_of(ctx->attempt, port->product)->object, sizeof(void *));
  return WEFT_OK;
}

static weft_status get_part(weft_context *ctx, const char *call, weft_port *port,
                            weft_table **table) {
  WEFT_TRY(context_expect(ctx, STAGES_OF_STEP, call));
  WEFT_TRY(context_expect_port(ctx, port, PORT_OUTPUT));
  if (!port->product->accumulates)
    return weft_fail(WEFT_ERROR_MISUSE, "'%s' is not an accumulator", port->name);
  if (ctx->step->phase == STEP_PREPARING)
    return weft_fail(WEFT_ERROR_MISUSE, "`prepare` can be run again, so it cannot accumulate");
  *table = accumulator_part(ctx->store, port->product, ctx->attempt->resources->index);
  return WEFT_OK;
}

weft_status weft_get_accumulator(weft_context *ctx, weft_port *port, weft_table **table) {
  if (weft_binning_of(port))
    return weft_fail(WEFT_ERROR_MISUSE, "'%s' is a histogram; use weft_get_histogram", port->name);
  return get_part(ctx, "weft_accumulate", port, table);
}

weft_status weft_get_histogram(weft_context *ctx, weft_port *port, weft_histogram_out *histogram) {
  weft_table *part;
  WEFT_TRY(get_part(ctx, "weft_get_histogram", port, &part));
  if (!port->product->binning)
    return weft_fail(WEFT_ERROR_MISUSE, "'%s' is not a histogram", port->name);
  *histogram = histogram_view(ctx->store, port->product, part);
  return WEFT_OK;
}

weft_status weft_accumulator_view_(weft_context *ctx, weft_port *port, void *out) {
  weft_table *table;
  WEFT_TRY(weft_get_accumulator(ctx, port, &table));
  weft_view_fill(out, port->schema, table);
  return WEFT_OK;
}
