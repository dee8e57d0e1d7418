/* Leaving out the columns that nobody needs. */
#include "graph/build.h"

weft_status port_keep_columns(graph *g, weft_port *input, weft_texts columns) {
  const product *whole = input->product;
  if (!port_reads_batch(input))
    return weft_fail(WEFT_ERROR_CONFIG, "'%s' has no events, so it is kept with all its columns",
                     whole->full_name);
  weft_schema *kept;
  weft_column *items;
  WEFT_TRY(ARENA_NEW(&g->memory, kept, 1));
  WEFT_TRY(ARENA_NEW(&g->memory, items, columns.count));
  *kept = (weft_schema){whole->schema->name, 0, items};
  for (uint32_t i = 0; i < columns.count; i++) {
    const char *name = columns.items[i];
    int found = weft_schema_find(whole->schema, name);
    if (weft_schema_find(kept, name) >= 0)
      return weft_fail(WEFT_ERROR_CONFIG, "the column '%s' is named twice", name);
    if (found < 0) {
      weft_nearest nearest = {.name = name};
      for (uint32_t c = 0; c < whole->schema->column_count; c++)
        weft_nearest_offer(&nearest, whole->schema->columns[c].name);
      return weft_fail(WEFT_ERROR_CONFIG, "'%s' has no column '%s'%s", whole->full_name, name,
                       nearest.hint);
    }
    items[kept->column_count++] = whole->schema->columns[found];
  }
  input->kept = kept;
  return WEFT_OK;
}

weft_status port_drop_unread(graph *g, weft_port *output, const weft_schema **left) {
  const weft_schema *whole = output->schema;
  bool is_read = false, *needed;
  WEFT_TRY(ARENA_NEW(&g->memory, needed, whole->column_count));
  FOR_EACH_NODE(reader, g->all)
    FOR_EACH_PORT(port, reader) {
      if (!reader->needed || port == output || port->product != output->product) continue;
      const weft_schema *wanted = port_schema(port);
      is_read = true;
      for (uint32_t c = 0; c < whole->column_count; c++)
        needed[c] |= wanted == whole || weft_schema_find(wanted, whole->columns[c].name) >= 0;
    }

  weft_schema *pruned;
  weft_column *columns;
  WEFT_TRY(ARENA_NEW(&g->memory, pruned, 1));
  WEFT_TRY(ARENA_NEW(&g->memory, columns, whole->column_count));
  *pruned = (weft_schema){whole->name, 0, columns};
  for (uint32_t c = 0; c < whole->column_count; c++)
    if (needed[c]) columns[pruned->column_count++] = whole->columns[c];
  output->schema = output->product->schema = pruned;
  output->product->unread = !is_read;
  *left = is_read ? pruned : NULL;
  return WEFT_OK;
}
