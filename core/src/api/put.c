/* <weft/ports.h> and <weft/products.h>: a module's outputs. */
#include "api/put.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { PUTTING_STAGES = STAGE_ONCE | STAGES_OF_SOURCE | STAGES_OF_STEP };

product_instance *output_instance(const weft_context *ctx, const weft_port *port) {
  if (ctx->attempt) return instance_of(ctx->attempt, port->product);
  return ctx->batch ? &ctx->batch->products[port->product->index] : &ctx->published[port->index];
}

/* Reading always happens on the host, wherever the source's `produce` runs. */
static memory_space own_space(const weft_context *ctx) {
  return ctx->step ? ctx->module->space : SPACE_HOST;
}

weft_status output_open(weft_context *ctx, weft_port *port, bool opaque,
                        product_instance **instance) {
  WEFT_TRY(context_expect(ctx, PUTTING_STAGES, "weft_put"));
  WEFT_TRY(context_expect_port(ctx, port, PORT_OUTPUT));
  const product *made = port->product;
  if ((made->extent == WEFT_OPAQUE) != opaque || (made->extent == WEFT_NO_EVENTS) != !ctx->batch)
    return weft_fail(WEFT_ERROR_MISUSE, "its output '%s' has %s, and cannot be put like this",
                     port->name, weft_extent_text(made->extent));
  *instance = output_instance(ctx, port);
  if ((*instance)->put)
    return weft_fail(WEFT_ERROR_MISUSE, "its output '%s' was put twice", port->name);
  return WEFT_OK;
}

/* A batch that runs out of memory is split, which is also the cure for this. */
weft_status output_check_size(const weft_port *port, uint64_t count, const char *what) {
  if (count <= WEFT_MAX_ROWS) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MEMORY,
                   "its output '%s' would have %" PRIu64 " %s, above the limit of %u", port->name,
                   count, what, WEFT_MAX_ROWS);
}

weft_status output_put(weft_context *ctx, weft_port *port, uint64_t capacity, uint32_t *offsets,
                       weft_table **table) {
  product_instance *instance;
  WEFT_TRY(output_open(ctx, port, false, &instance));
  WEFT_TRY(output_check_size(port, capacity, "rows"));
  weft_table shape = {port->schema, port->product->extent, context_event_count(ctx),
                      (uint32_t)capacity};
  if (shape.extent == WEFT_PER_EVENT && capacity != shape.events)
    return weft_fail(WEFT_ERROR_MISUSE,
                     "its output '%s' has one row per event, so %u and not %" PRIu64, port->name,
                     shape.events, capacity);
  instance->made_in = own_space(ctx);
  WEFT_TRY(table_buffer_create(&ctx->own, &shape, offsets, &instance->in[instance->made_in]));
  instance->put = true;
  instance->put_by_read = ctx->stage == STAGE_READ;
  *table = &instance->in[instance->made_in]->table;
  if (ctx->stage == STAGE_EVENT && shape.extent == WEFT_ROWS && !offsets)
    memcpy((*table)->offsets, (uint32_t[]){0, shape.capacity}, 2 * sizeof(uint32_t));
  return WEFT_OK;
}

weft_status output_expect_rows(weft_context *ctx, const weft_port *port, const weft_port *like) {
  WEFT_TRY(context_expect_port(ctx, port, PORT_OUTPUT));
  if (!port->like || port->like == like || port->product->extent != WEFT_ROWS) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE,
                   "its output '%s' is declared like its '%s', so weft_put_like must put it so",
                   port->name, port->like->name);
}

weft_status output_table(weft_context *ctx, const char *call, weft_port *port,
                         table_buffer **table) {
  WEFT_TRY(context_expect(ctx, PUTTING_STAGES, call));
  WEFT_TRY(context_expect_port(ctx, port, PORT_OUTPUT));
  *table = output_instance(ctx, port)->in[own_space(ctx)];
  if (*table) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "%s needs a table that it has put, and '%s' is not", call,
                   port->name);
}

static weft_status no_list(const char *call) {
  return weft_fail(WEFT_ERROR_MISUSE, "%s needs a list column of a table that it has put", call);
}

weft_status output_list(weft_context *ctx, const char *call, weft_port *port, uint32_t column,
                        weft_column_data **list) {
  table_buffer *buffer;
  WEFT_TRY(output_table(ctx, call, port, &buffer));
  if (column >= port->schema->column_count || !port->schema->columns[column].list)
    return no_list(call);
  *list = &buffer->table.columns[column];
  return WEFT_OK;
}

weft_status output_find_list(weft_context *ctx, const char *call, const uint32_t *start,
                             weft_port **port, uint32_t *column) {
  WEFT_TRY(context_expect(ctx, PUTTING_STAGES, call));
  FOR_EACH_PORT(it, ctx->module) {
    const table_buffer *buffer =
        it->use == PORT_OUTPUT ? output_instance(ctx, it)->in[own_space(ctx)] : NULL;
    *port = it;
    for (*column = 0; buffer && start && *column < it->schema->column_count; ++*column)
      if (buffer->table.columns[*column].start == start) return WEFT_OK;
  }
  return no_list(call);
}

weft_status weft_put_table(weft_context *ctx, weft_port *port, uint64_t capacity,
                           weft_table **table) {
  WEFT_TRY(output_expect_rows(ctx, port, NULL));
  return output_put(ctx, port, capacity, NULL, table);
}

weft_status weft_put_table_like(weft_context *ctx, weft_port *port, weft_port *like,
                                weft_table **table) {
  const weft_table *model;
  WEFT_TRY(output_expect_rows(ctx, port, like));
  bool of_output = like && like->use == PORT_OUTPUT;
  if (of_output) {
    WEFT_TRY(context_expect(ctx, PUTTING_STAGES, "weft_put"));
    WEFT_TRY(context_expect_port(ctx, like, PORT_OUTPUT));
    const table_buffer *earlier = output_instance(ctx, like)->in[own_space(ctx)];
    if (!earlier)
      return weft_fail(WEFT_ERROR_MISUSE, "its output '%s' must be put before '%s' can be like it",
                       like->name, port->name);
    output_instance(ctx, like)->lends_rows = true;
    model = &earlier->table;
  } else {
    WEFT_TRY(weft_get_table(ctx, like, &model));
    assert(like);
  }
  if (model->extent != port->product->extent)
    return weft_fail(WEFT_ERROR_MISUSE, "its output '%s' has %s, but '%s' has %s", port->name,
                     weft_extent_text(port->product->extent), like->name,
                     weft_extent_text(model->extent));
  WEFT_TRY(output_put(ctx, port, model->capacity, model->offsets, table));
  product_instance *instance = output_instance(ctx, port);
  instance->selected = of_output ? output_instance(ctx, like)->selected : model->offsets != NULL;
  if (ctx->attempt && model->offsets)
    instance->rows.like = &instance_of(ctx->attempt, like->product)->rows;
  return WEFT_OK;
}

weft_status weft_get_output_table(weft_context *ctx, weft_port *port, weft_table **table) {
  table_buffer *buffer;
  WEFT_TRY(output_table(ctx, "weft_get_output", port, &buffer));
  *table = &buffer->table;
  return WEFT_OK;
}

weft_status weft_put_table_values(weft_context *ctx, weft_port *port, uint32_t column,
                                  const void *values, uint64_t count) {
  weft_column_data *list;
  WEFT_TRY(output_list(ctx, "weft_put_values", port, column, &list));
  WEFT_TRY(output_check_size(port, count, "values"));
  product_instance *instance = output_instance(ctx, port);
  if (instance->value_room) instance->value_room[column] = 0;
  list->values = (void *)values;
  list->capacity = (uint32_t)count;
  if (values) return WEFT_OK;
  return scope_allocate(&ctx->own, count * weft_value_size(&port->schema->columns[column]),
                        &list->values);
}

weft_status weft_borrow_column(weft_context *ctx, weft_port *port, uint32_t column,
                               const void *values) {
  table_buffer *buffer;
  WEFT_TRY(output_table(ctx, "weft_borrow_column", port, &buffer));
  if (own_space(ctx) != SPACE_HOST || !ctx->batch || column >= port->schema->column_count ||
      port->schema->columns[column].list)
    return weft_fail(WEFT_ERROR_MISUSE,
                     "weft_borrow_column needs a host hook on a batch, and a column with no lists");
  buffer->table.columns[column].values = (void *)values;
  buffer->block = NULL; /* which no longer has all its rows */
  return WEFT_OK;
}

weft_status weft_put_copy(weft_context *ctx, weft_port *port, const weft_table *from,
                          uint32_t first_event) {
  WEFT_TRY(output_expect_rows(ctx, port, NULL));
  uint32_t events = context_event_count(ctx);
  bool has_events = from->extent != WEFT_NO_EVENTS;
  if (own_space(ctx) != SPACE_HOST || from->extent != port->product->extent ||
      (has_events && (uint64_t)first_event + events > from->events))
    return weft_fail(WEFT_ERROR_MISUSE,
                     "weft_put_copy to '%s' needs a host hook, and a table with %s that has the "
                     "context's events",
                     port->name, weft_extent_text(port->product->extent));
  if (weft_schema_fits(from->schema, port->schema) != WEFT_OK)
    return weft_explain(WEFT_ERROR_MISUSE, "weft_put_copy to '%s'", port->name);

  uint32_t first = has_events ? weft_first_row(from, first_event) : 0;
  uint32_t end = has_events ? weft_first_row(from, first_event + events) : from->capacity;
  weft_table *copy;
  WEFT_TRY(output_put(ctx, port, end - first, NULL, &copy));
  for (size_t e = 0; copy->offsets && e <= events; e++)
    copy->offsets[e] = from->offsets[first_event + e] - first;
  WEFT_FOR_LIST_BUFFERS(buffer, port->schema) {
    const uint32_t c = buffer.column;
    const weft_column *column = &port->schema->columns[c];
    const weft_column_data *list = &from->columns[weft_schema_find(from->schema, column->name)];
    WEFT_TRY(weft_put_table_values(ctx, port, c, NULL, weft_list_values(list, first, end - first)));
    copy->columns[c].capacity = 0; /* copying counts it up again */
  }
  weft_copy_rows(copy, 0, from, first, end - first);
  return WEFT_OK;
}

weft_status weft_put_object(weft_context *ctx, weft_port *port, void *object,
                            void (*destroy)(void *object)) {
  if (destroy) WEFT_TRY(weft_defer(ctx, destroy, object));
  if (ctx->stage == STAGE_EVENT)
    return weft_fail(WEFT_ERROR_MISUSE,
                     "`each_event` cannot make an opaque product; use `produce`");
  product_instance *instance;
  WEFT_TRY(output_open(ctx, port, true, &instance));
  *instance = (product_instance){.object = object,
                                 .made_in = own_space(ctx),
                                 .put = true,
                                 .put_by_read = ctx->stage == STAGE_READ};
  return WEFT_OK;
}

/* The same with typed views */

weft_status weft_put_view_(weft_context *ctx, weft_port *port, uint64_t capacity, void *out) {
  weft_table *table;
  WEFT_TRY(weft_put_table(ctx, port, capacity, &table));
  weft_view_fill(out, port->schema, table);
  return WEFT_OK;
}

weft_status weft_put_view_like_(weft_context *ctx, weft_port *port, weft_port *like, void *out) {
  weft_table *table;
  WEFT_TRY(weft_put_table_like(ctx, port, like, &table));
  weft_view_fill(out, port->schema, table);
  return WEFT_OK;
}

weft_status weft_get_output_view_(weft_context *ctx, weft_port *port, void *out) {
  weft_table *table;
  WEFT_TRY(weft_get_output_table(ctx, port, &table));
  weft_view_fill(out, port->schema, table);
  return WEFT_OK;
}

weft_status weft_attach_values_(weft_context *ctx, void *list, const uint32_t *start,
                                const void *values, uint64_t count) {
  weft_port *port;
  uint32_t column;
  WEFT_TRY(output_find_list(ctx, "weft_put_values", start, &port, &column));
  WEFT_TRY(weft_put_table_values(ctx, port, column, values, count));
  memmove(list, &output_instance(ctx, port)->in[own_space(ctx)]->table.columns[column],
          sizeof(weft_column_data));
  return WEFT_OK;
}
