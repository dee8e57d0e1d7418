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

static weft_status plan_selection(graph *g, product *made) {
  const weft_schema *whole = made->schema;
  weft_schema *some;
  weft_column *columns;
  WEFT_TRY(ARENA_NEW(&g->memory, some, 1));
  WEFT_TRY(ARENA_NEW(&g->memory, columns, whole->column_count));
  *some = (weft_schema){whole->name, 0, columns};
  bool needs_all = false;
  uint32_t behind_filters = 0;
  FOR_EACH_NODE(reader, g->steps)
    FOR_EACH_PORT(port, reader) {
      if (port->use != PORT_INPUT || port->product != made ||
          (port_keeps_rejected(port) && !port->filters))
        continue;
      behind_filters += reader->filters || port->filters;
      needs_all |= !port->kept;
      for (uint32_t c = 0; port->kept && c < port->kept->column_count; c++)
        if (weft_schema_find(some, port->kept->columns[c].name) < 0)
          columns[some->column_count++] = port->kept->columns[c];
    }
  made->selected = needs_all ? whole : some;
  if (behind_filters == 0 || made->extent != WEFT_ROWS) return WEFT_OK;
  const char *text = arena_print(
      &g->memory, "'%s' is copied for %u %s behind filters, once for each selection of events",
      made->name, behind_filters, behind_filters == 1 ? "reader" : "readers");
  if (text) graph_add_remark(g, made->producer, text);
  return WEFT_OK;
}

weft_status graph_plan_selections(graph *g) {
  FOR_EACH_NODE(it, g->producers)
    FOR_EACH_PORT(port, it)
      if (port->use == PORT_OUTPUT) WEFT_TRY(plan_selection(g, port->product));
  return WEFT_OK;
}
