/* <weft/ports.h> and <weft/products.h>: outputs that grow. Their room doubles, so that adding rows
 * one by one takes linear time. */
#include <string.h>

#include "api/put.h"

static uint32_t room_for(uint64_t count) {
  return (uint32_t)WEFT_MIN(WEFT_MAX(2 * count, 16), WEFT_MAX_ROWS);
}

weft_status weft_add_table_rows(weft_context *ctx, weft_port *port, uint32_t count,
                                weft_table **table) {
  table_buffer *buffer;
  WEFT_TRY(context_expect(ctx, STAGE_EVENT | STAGE_ONCE, "weft_add_rows"));
  WEFT_TRY(output_table(ctx, "weft_add_rows", port, &buffer));
  *table = &buffer->table;
  if ((*table)->extent == WEFT_PER_EVENT || buffer->shares_offsets ||
      output_instance(ctx, port)->lends_rows)
    return weft_fail(WEFT_ERROR_MISUSE,
                     "its output '%s' cannot grow: it has one row per event, or shares its rows",
                     port->name);
  uint64_t rows = (uint64_t)(*table)->capacity + count;
  WEFT_TRY(output_check_size(port, rows, "rows"));
  if (rows > buffer->allocated_rows) WEFT_TRY(table_buffer_move(&ctx->own, buffer, room_for(rows)));
  (*table)->capacity = (uint32_t)rows;
  if ((*table)->offsets) (*table)->offsets[1] = (uint32_t)rows;
  return WEFT_OK;
}

weft_status weft_add_table_values(weft_context *ctx, weft_port *port, uint32_t column, uint32_t row,
                                  uint32_t count) {
  weft_column_data *list;
  WEFT_TRY(context_expect(ctx, STAGE_EVENT | STAGE_ONCE, "weft_add_values"));
  WEFT_TRY(output_list(ctx, "weft_add_values", port, column, &list));
  product_instance *instance = output_instance(ctx, port);
  if (row >= instance->in[SPACE_HOST]->table.capacity)
    return weft_fail(WEFT_ERROR_MISUSE, "its output '%s' has no row %u yet", port->name, row);
  uint64_t values = (uint64_t)list->capacity + count;
  WEFT_TRY(output_check_size(port, values, "values"));

  if (!instance->value_room)
    WEFT_TRY(ARENA_NEW(&ctx->own.scope->notes, instance->value_room, port->schema->column_count));
  if (values > instance->value_room[column]) {
    size_t size = weft_value_size(&port->schema->columns[column]);
    const void *old = list->values;
    WEFT_TRY(scope_allocate(&ctx->own, room_for(values) * size, &list->values));
    if (old) memcpy(list->values, old, list->capacity * size);
    instance->value_room[column] = room_for(values);
  }
  list->start[row] = list->capacity;
  list->length[row] = count;
  list->capacity = (uint32_t)values;
  return WEFT_OK;
}

/* The same with typed views */

weft_status weft_add_view_rows_(weft_context *ctx, weft_port *port, uint32_t count, void *out) {
  weft_table *table;
  WEFT_TRY(weft_add_table_rows(ctx, port, count, &table));
  weft_view_fill(out, port->schema, table);
  return WEFT_OK;
}

weft_status weft_add_list_(weft_context *ctx, void *list, const uint32_t *start, uint32_t row,
                           uint32_t count) {
  weft_port *port;
  uint32_t column;
  WEFT_TRY(output_find_list(ctx, "weft_add_values", start, &port, &column));
  WEFT_TRY(weft_add_table_values(ctx, port, column, row, count));
  memmove(list, &output_instance(ctx, port)->in[SPACE_HOST]->table.columns[column],
          sizeof(weft_column_data));
  return WEFT_OK;
}
