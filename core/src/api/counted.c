/* <weft/ports.h> and <weft/products.h>: outputs whose size a kernel counts. */
#include "api/put.h"

#include <inttypes.h>

weft_status weft_count_table_rows(weft_context *ctx, weft_port *port, weft_port *parent,
                                  uint32_t **counts) {
  product_instance *instance;
  WEFT_TRY(context_expect(ctx, STAGE_BATCH, "weft_count_rows"));
  WEFT_TRY(output_expect_rows(ctx, port, NULL));
  WEFT_TRY(output_open(ctx, port, false, &instance));
  uint32_t events = context_event_count(ctx);
  weft_table per_event = {.extent = WEFT_PER_EVENT, .capacity = events};
  const weft_table *counted = &per_event;
  if (parent) WEFT_TRY(weft_get_table(ctx, parent, &counted));
  if (port->product->extent != WEFT_ROWS || counted->extent == WEFT_NO_EVENTS ||
      instance->counting.counts)
    return weft_fail(
        WEFT_ERROR_MISUSE,
        "its output '%s' must be of WEFT_ROWS, and be counted once, by a table with events",
        port->name);
  instance->counting = (counting){counted->offsets, events};
  instance->counted_by = parent;
  WEFT_TRY(
      counting_begin(&instance->counting, &ctx->own, &ctx->host, ctx->stream, counted->capacity));
  *counts = instance->counting.counts;
  return WEFT_OK;
}

weft_status weft_cap_table_rows(weft_context *ctx, weft_port *port, uint32_t most) {
  product_instance *instance;
  WEFT_TRY(context_expect(ctx, STAGE_BATCH, "weft_cap_rows"));
  WEFT_TRY(output_open(ctx, port, false, &instance));
  counting *counted = &instance->counting;
  if (!counted->counts || counted->queued)
    return weft_fail(WEFT_ERROR_MISUSE,
                     "its output '%s' can be capped only in the hook that counts it", port->name);
  counted->cap = most;
  return weft_host_scratch(ctx, (size_t)counted->events + 1, &counted->offsets_on_host);
}

/* The module's kernels would still write the rows of such an event, so the attempt must end. */
static weft_status fail_events_over_cap(weft_context *ctx, const weft_port *port,
                                        const counting *counted) {
  const uint32_t *offsets = counted->offsets_on_host;
  /* Otherwise the offsets have wrapped around, and the batch is split for its size. */
  const bool is_known = counted->events == 1 || *counted->total <= UINT32_MAX;
  weft_status status = WEFT_OK;
  for (uint32_t e = 0; offsets && is_known && e < counted->events; e++) {
    const uint64_t rows = counted->events == 1 ? *counted->total : offsets[e + 1] - offsets[e];
    if (rows <= counted->cap || !ctx->step->passed[e]) continue;
    status = weft_fail(WEFT_ERROR_DATA,
                       "its output '%s' would have %" PRIu64 " rows, above its cap of %u",
                       port->name, rows, counted->cap);
    weft_fail_event(ctx, e, "%s", weft_message());
  }
  return status;
}

static weft_status expect_counted(const weft_port *port, const counting *counted) {
  if (counted->queued) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "its output '%s' was not counted in an earlier hook",
                   port->name);
}

weft_status weft_put_table_counted(weft_context *ctx, weft_port *port, weft_table **table,
                                   const uint32_t **first) {
  product_instance *instance;
  WEFT_TRY(output_open(ctx, port, false, &instance));
  const counting *counted = &instance->counting;
  WEFT_TRY(expect_counted(port, counted));
  WEFT_TRY(fail_events_over_cap(ctx, port, counted));
  if (first) *first = counted->first;
  return output_put(ctx, port, *counted->total, counted->offsets, table);
}

weft_status weft_put_table_first(weft_context *ctx, weft_port *port, weft_port *counted) {
  WEFT_TRY(context_expect(ctx, STAGE_BATCH, "weft_put_first"));
  WEFT_TRY(context_expect_port(ctx, port, PORT_OUTPUT));
  WEFT_TRY(context_expect_port(ctx, counted, PORT_OUTPUT));
  const product_instance *source = output_instance(ctx, counted);
  WEFT_TRY(expect_counted(counted, &source->counting));
  if (port->schema->column_count != weft_first_rows_schema.column_count ||
      weft_schema_fits(port->schema, &weft_first_rows_schema) != WEFT_OK ||
      (!source->counted_by && port->product->extent != WEFT_PER_EVENT))
    return weft_fail(WEFT_ERROR_MISUSE,
                     "its output '%s' must be a weft_first_rows with the rows that counted '%s'",
                     port->name, counted->name);
  weft_table *table;
  WEFT_TRY(source->counted_by ? weft_put_table_like(ctx, port, source->counted_by, &table)
                              : weft_put_table(ctx, port, context_event_count(ctx), &table));
  weft_first_rows_out out;
  weft_view_fill(&out, &weft_first_rows_schema, table);
  return counting_describe(&source->counting, ctx->stream, out.first, out.count);
}

weft_status weft_count_table_values(weft_context *ctx, weft_port *port, uint32_t column) {
  weft_column_data *list;
  WEFT_TRY(context_expect(ctx, STAGE_BATCH, "weft_count_values"));
  WEFT_TRY(output_list(ctx, "weft_count_values", port, column, &list));
  product_instance *instance = output_instance(ctx, port);
  if (!instance->value_countings)
    WEFT_TRY(
        ARENA_NEW(&ctx->own.scope->notes, instance->value_countings, port->schema->column_count));
  counting *values = &instance->value_countings[column];
  if (values->counts)
    return weft_fail(WEFT_ERROR_MISUSE, "the values of '%s' in its output '%s' are counted twice",
                     port->schema->columns[column].name, port->name);
  uint32_t rows = instance->in[instance->made_in]->table.capacity;
  return counting_begin_values(values, &ctx->own, &ctx->host, ctx->stream, list, rows);
}

weft_status weft_put_table_counted_values(weft_context *ctx, weft_port *port, weft_table **table) {
  WEFT_TRY(weft_get_output_table(ctx, port, table));
  const counting *lists = output_instance(ctx, port)->value_countings;
  bool found = false;
  for (uint32_t c = 0; lists && c < port->schema->column_count; c++) {
    if (!lists[c].queued || (*table)->columns[c].values) continue;
    WEFT_TRY(weft_put_table_values(ctx, port, c, NULL, *lists[c].total));
    found = true;
  }
  if (found) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE,
                   "its output '%s' has no list that was counted in an earlier hook and has no "
                   "values yet",
                   port->name);
}

/* The same with typed views */

weft_status weft_put_view_counted_(weft_context *ctx, weft_port *port, void *out,
                                   const uint32_t **first) {
  weft_table *table;
  WEFT_TRY(weft_put_table_counted(ctx, port, &table, first));
  weft_view_fill(out, port->schema, table);
  return WEFT_OK;
}

weft_status weft_count_list_(weft_context *ctx, const uint32_t *start) {
  weft_port *port;
  uint32_t column;
  WEFT_TRY(output_find_list(ctx, "weft_count_values", start, &port, &column));
  return weft_count_table_values(ctx, port, column);
}

weft_status weft_put_view_counted_values_(weft_context *ctx, weft_port *port, void *out) {
  weft_table *table;
  WEFT_TRY(weft_put_table_counted_values(ctx, port, &table));
  weft_view_fill(out, port->schema, table);
  return WEFT_OK;
}
