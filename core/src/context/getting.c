/* A module's inputs and accumulators. */
#include <string.h>

#include "context/views.h"

/* The members that every view begins with. Its columns follow with no gap. */
typedef struct {
  uint32_t events, capacity;
  const uint32_t *offsets;
} view_head;

void view_fill(void *view, const weft_schema *schema, const weft_table *table) {
  view_head head = {table->events, table->capacity, table->offsets};
  memcpy(view, &head, sizeof head);
  char *member = (char *)view + sizeof head;
  for (uint32_t c = 0; c < schema->column_count; c++) {
    int found =
        schema == table->schema ? (int)c : weft_schema_find(table->schema, schema->columns[c].name);
    const weft_column_data *data = &table->columns[found];
    size_t size = schema->columns[c].list ? sizeof *data : sizeof data->values;
    memcpy(member, data, size);
    member += size;
  }
}

weft_status port_expect(const weft_context *ctx, const weft_port *port, port_use use) {
  if (!port)
    return weft_fail(WEFT_ERROR_MISUSE, "it uses a port that is not declared, or not connected");
  if (port->owner != ctx->node)
    return weft_fail(WEFT_ERROR_MISUSE, "it uses another module's port '%s'", port->name);
  if (port->use == use) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "'%s' is not one of its %s", port->name,
                   use == PORT_INPUT ? "inputs" : "outputs");
}

static weft_status get_outside_batch(weft_context *ctx, weft_port *port, const weft_table **table) {
  product *wanted = port->product;
  if (port_reads_batch(port))
    return weft_fail(WEFT_ERROR_MISUSE, "its input '%s' exists only in a batch", port->name);
  if (wanted->next_range && !node_is(ctx->node, WEFT_WRITER)) {
    if (!ctx->job->intake.in_run)
      return weft_fail(WEFT_ERROR_MISUSE, "its input '%s' exists only in a run", port->name);
    WEFT_TRY(conditions_for_run(wanted, ctx->run, &wanted));
  }
  weft_outcome outcome = ctx->job->outcome;
  if (wanted->accumulates && ctx->job->intake.in_run && outcome != WEFT_BROKEN)
    return weft_fail(WEFT_ERROR_MISUSE, "the accumulator '%s' is summed only after the last run",
                     port->name);
  bool withheld = wanted->accumulates ? outcome == WEFT_BROKEN : outcome != WEFT_FINISHED;
  *table = withheld && node_is(ctx->node, WEFT_WRITER) ? NULL : constant_table(wanted);
  return WEFT_OK;
}

weft_status weft_get_table(weft_context *ctx, weft_port *port, const weft_table **table) {
  WEFT_TRY(
      context_expect(ctx, STAGE_JOB | STAGE_ONCE | STAGE_WORKSPACE | STAGES_OF_STEP, "weft_get"));
  bool own_sum = !ctx->step && port && port->use == PORT_OUTPUT && port->product->accumulates;
  WEFT_TRY(port_expect(ctx, port, own_sum ? PORT_OUTPUT : PORT_INPUT));
  if (!ctx->step) return get_outside_batch(ctx, port, table);

  *table = ctx->step->work.inputs[port->index];
  if (!*table)
    return weft_fail(WEFT_ERROR_MISUSE, "its input '%s' is no table of the batch", port->name);
  if (ctx->stage != STAGE_EVENT || !port_reads_batch(port)) return WEFT_OK;
  stored *slice;
  WEFT_TRY(stored_slice(&ctx->host, *table, ctx->event, 1, &slice));
  *table = &slice->table;
  return WEFT_OK;
}

weft_status weft_get_view_(weft_context *ctx, weft_port *port, void *view) {
  const weft_table *table;
  WEFT_TRY(weft_get_table(ctx, port, &table));
  if (!table)
    return weft_fail(WEFT_ERROR_MISUSE, "'%s' does not exist at this point of the job", port->name);
  view_fill(view, port->schema, table);
  return WEFT_OK;
}

weft_status weft_get_object_(weft_context *ctx, weft_port *port, void *pointer) {
  WEFT_TRY(context_expect(ctx, STAGES_OF_STEP, "weft_get_opaque"));
  WEFT_TRY(port_expect(ctx, port, PORT_INPUT));
  memcpy(pointer, &ctx->slot->products[port->product->index].object, sizeof(void *));
  return WEFT_OK;
}

static weft_status expect_accumulator(weft_context *ctx, const weft_port *port) {
  WEFT_TRY(port_expect(ctx, port, PORT_OUTPUT));
  if (port->product->accumulates) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "'%s' is not an accumulator", port->name);
}

weft_status weft_size_port_(weft_context *ctx, weft_port *port, uint64_t rows) {
  WEFT_TRY(context_expect(ctx, STAGE_CREATE, "weft_size_accumulator"));
  WEFT_TRY(expect_accumulator(ctx, port));
  if (rows == 0 || rows > WEFT_MAX_ROWS)
    return weft_fail(WEFT_ERROR_CONFIG, "its accumulator '%s' must have 1 to %u rows", port->name,
                     WEFT_MAX_ROWS);
  port->product->constant->rows = (uint32_t)rows;
  return WEFT_OK;
}

weft_status weft_accumulator_view_(weft_context *ctx, weft_port *port, void *out) {
  WEFT_TRY(context_expect(ctx, STAGES_OF_STEP, "weft_accumulate"));
  WEFT_TRY(expect_accumulator(ctx, port));
  view_fill(out, port->schema, accumulator_on(port->product, weft_stream_device(ctx->stream)));
  return WEFT_OK;
}
