/* A module's outputs. */
#include <inttypes.h>
#include <string.h>

#include "context/views.h"

enum { PUTTING_STAGES = STAGE_ONCE | STAGES_OF_SOURCE | STAGES_OF_STEP };

static holding *holding_of(const weft_context *ctx, const product *made) {
  if (!ctx->slot) return &made->constant->holding;
  return ctx->step ? &ctx->slot->products[made->index] : &ctx->slot->batch.products[made->index];
}

/* Reading always happens on the host, wherever the source's `produce` runs. */
static place place_of(const weft_context *ctx) {
  return ctx->step ? ctx->node->place : PLACE_HOST;
}

static weft_status open_output(weft_context *ctx, weft_port *port, bool opaque, holding **held) {
  WEFT_TRY(context_expect(ctx, PUTTING_STAGES, "weft_put"));
  WEFT_TRY(port_expect(ctx, port, PORT_OUTPUT));
  const product *made = port->product;
  if ((made->extent == WEFT_OPAQUE) != opaque || (made->extent == WEFT_NO_EVENTS) != !ctx->slot)
    return weft_fail(WEFT_ERROR_MISUSE, "its output '%s' has %s, and cannot be put like this",
                     port->name, weft_extent_text(made->extent));
  *held = holding_of(ctx, made);
  if ((*held)->put)
    return weft_fail(WEFT_ERROR_MISUSE, "its output '%s' was published twice", port->name);
  return WEFT_OK;
}

/* A batch that runs out of memory is split, which is also the cure for this. */
static weft_status check_size(const weft_port *port, uint64_t count, const char *what) {
  if (count <= WEFT_MAX_ROWS) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MEMORY,
                   "its output '%s' would have %" PRIu64 " %s, above the limit of %u", port->name,
                   count, what, WEFT_MAX_ROWS);
}

static weft_status put(weft_context *ctx, weft_port *port, uint64_t capacity, uint32_t *offsets,
                       weft_table **table) {
  holding *held;
  WEFT_TRY(open_output(ctx, port, false, &held));
  WEFT_TRY(check_size(port, capacity, "rows"));
  weft_table shape = {port->schema, port->product->extent, weft_events_of(ctx).count,
                      (uint32_t)capacity};
  if (shape.extent == WEFT_PER_EVENT && capacity != shape.events)
    return weft_fail(WEFT_ERROR_MISUSE,
                     "its output '%s' has one row per event, so %u and not %" PRIu64, port->name,
                     shape.events, capacity);
  held->made_in = place_of(ctx);
  WEFT_TRY(stored_create(&ctx->own, &shape, offsets, &held->in[held->made_in]));
  held->put = true;
  *table = &held->in[held->made_in]->table;
  if (ctx->stage == STAGE_EVENT && shape.extent == WEFT_ROWS && !offsets)
    memcpy((*table)->offsets, (uint32_t[]){0, shape.capacity}, 2 * sizeof(uint32_t));
  return WEFT_OK;
}

static weft_status put_view(weft_context *ctx, weft_port *port, uint64_t capacity,
                            uint32_t *offsets, void *out) {
  weft_table *table;
  WEFT_TRY(put(ctx, port, capacity, offsets, &table));
  view_fill(out, port->schema, table);
  return WEFT_OK;
}

weft_status weft_put_table(weft_context *ctx, weft_port *port, uint64_t capacity,
                           weft_table **table) {
  return put(ctx, port, capacity, NULL, table);
}

weft_status weft_put_view_(weft_context *ctx, weft_port *port, uint64_t capacity, void *out) {
  return put_view(ctx, port, capacity, NULL, out);
}

weft_status weft_put_view_like_(weft_context *ctx, weft_port *port, weft_port *like, void *out) {
  const weft_table *model;
  WEFT_TRY(port_expect(ctx, port, PORT_OUTPUT));
  WEFT_TRY(weft_get_table(ctx, like, &model));
  if (model->extent != port->product->extent)
    return weft_fail(WEFT_ERROR_MISUSE, "its output '%s' has %s, but '%s' has %s", port->name,
                     weft_extent_text(port->product->extent), like->name,
                     weft_extent_text(model->extent));
  WEFT_TRY(put_view(ctx, port, model->capacity, model->offsets, out));
  holding_of(ctx, port->product)->selected = model->offsets != NULL;
  return WEFT_OK;
}

weft_status weft_count_for_(weft_context *ctx, weft_port *port, weft_port *parent,
                            uint32_t **counts) {
  holding *held;
  WEFT_TRY(context_expect(ctx, STAGE_BATCH, "weft_count_rows"));
  WEFT_TRY(open_output(ctx, port, false, &held));
  weft_table per_event = {.extent = WEFT_PER_EVENT, .capacity = slot_events(ctx->slot)};
  const weft_table *counted = &per_event;
  if (parent) WEFT_TRY(weft_get_table(ctx, parent, &counted));
  if (port->product->extent != WEFT_ROWS || counted->extent == WEFT_NO_EVENTS ||
      held->counting.counts)
    return weft_fail(
        WEFT_ERROR_MISUSE,
        "its output '%s' must be of WEFT_ROWS, and be counted once, by a table with events",
        port->name);
  held->counting = (counting){counted->offsets, slot_events(ctx->slot)};
  WEFT_TRY(counting_begin(&held->counting, &ctx->own, &ctx->host, ctx->stream, counted->capacity));
  *counts = held->counting.counts;
  return WEFT_OK;
}

weft_status weft_put_view_counted_(weft_context *ctx, weft_port *port, void *out,
                                   const uint32_t **first) {
  holding *held;
  WEFT_TRY(open_output(ctx, port, false, &held));
  if (!held->counting.queued)
    return weft_fail(WEFT_ERROR_MISUSE, "its output '%s' was not counted in an earlier hook",
                     port->name);
  if (first) *first = held->counting.counts;
  return put_view(ctx, port, *held->counting.total, held->counting.offsets, out);
}

static weft_status attach(weft_context *ctx, const weft_port *port, weft_column_data *list,
                          weft_type type, const void *values, uint64_t count) {
  WEFT_TRY(check_size(port, count, "values"));
  list->values = (void *)values;
  list->capacity = (uint32_t)count;
  return values ? WEFT_OK : memory_take(&ctx->own, count * weft_type_size(type), &list->values);
}

weft_status weft_attach_values_(weft_context *ctx, void *list, const uint32_t *start,
                                const void *values, uint64_t count) {
  WEFT_TRY(context_expect(ctx, PUTTING_STAGES, "weft_put_values"));
  FOR_EACH_PORT(port, ctx->node) {
    stored *table =
        port->use == PORT_OUTPUT ? holding_of(ctx, port->product)->in[place_of(ctx)] : NULL;
    for (uint32_t c = 0; table && start && c < port->schema->column_count; c++) {
      weft_column_data *column = &table->table.columns[c];
      if (column->start != start) continue;
      WEFT_TRY(attach(ctx, port, column, port->schema->columns[c].type, values, count));
      memmove(list, column, sizeof *column);
      return WEFT_OK;
    }
  }
  return weft_fail(WEFT_ERROR_MISUSE,
                   "weft_put_values needs a list column of a table that it has put");
}

weft_status weft_put_object_(weft_context *ctx, weft_port *port, void *object,
                             void (*destroy)(void *object)) {
  weft_status status = destroy ? scope_defer(ctx->own.scope, destroy, object) : WEFT_OK;
  if (status != WEFT_OK) {
    (void)weft_stream_finish(ctx->stream);
    destroy(object);
    return status;
  }
  holding *held;
  WEFT_TRY(open_output(ctx, port, true, &held));
  *held = (holding){.object = object, .put = true, .made_in = place_of(ctx)};
  return WEFT_OK;
}

weft_status weft_add_output(weft_context *ctx, const char *name, const weft_schema *schema,
                            weft_extent extent, weft_port **port) {
  WEFT_TRY(context_expect(ctx, STAGE_CREATE, "weft_add_output"));
  node *module = ctx->node;
  if (node_commits(module) || node_is(module, WEFT_SERVICE) ||
      node_runs_once(module) != (extent == WEFT_NO_EVENTS))
    return weft_fail(WEFT_ERROR_MISUSE, "a module of its kind cannot have the output '%s', with %s",
                     name, weft_extent_text(extent));
  return node_add_output(&ctx->job->graph, module, name, schema, extent, port);
}
