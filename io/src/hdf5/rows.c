/* The rows of a store: by dataset, for copying, and as tables. */
#include "read/cursor.h"
#include "store.h"

static weft_status in_file(weft_status status, const weft_store *self) {
  return weft_explain(status, "%s", self->path);
}

weft_status store_read(weft_store *self, int s, span rows, void *values) {
  if (rows.count == 0) return WEFT_OK;
  if (self->fields[s].reference) return in_file(field_read(&self->fields[s], rows, values), self);
  return weft_fail(WEFT_ERROR_DATA, "%s: it has no %s", self->path, self->plan.datasets[s].path);
}

weft_status store_span(weft_store *self, int s, uint64_t first, uint64_t end, span *rows) {
  const int parent = self->plan.datasets[s].parent;
  if (end < first) return weft_fail(WEFT_ERROR_DATA, "%s: the counts in /commits fall", self->path);
  *rows = (span){first, end - first};
  if (parent < 0) return WEFT_OK;
  WEFT_TRY(store_span(self, parent, first, end, rows));
  return in_file(field_follow(&self->fields[parent], *rows, &self->fields[s], rows), self);
}

weft_status store_start(weft_store *self, int s, uint64_t event, uint64_t *row) {
  span rows;
  WEFT_TRY(store_span(self, s, event, event, &rows));
  *row = rows.first;
  return WEFT_OK;
}

weft_status store_read_offsets(weft_store *self, int s, span rows, uint64_t base, int64_t *ends) {
  WEFT_TRY(
      in_file(field_read_ends(&self->fields[s], rows, base, &self->fields[s + 1], ends), self));
  for (uint64_t i = 0; i < rows.count; i++) ends[i] -= (int64_t)base;
  return WEFT_OK;
}

static weft_status rows_of(const file_table *table, span events, span *rows) {
  *rows = events;
  return table->mapped->lh5_rows ? field_follow(&table->ends, events, table->shortest, rows)
                                 : WEFT_OK;
}

weft_status store_bytes(weft_store *self, uint32_t t, uint64_t first, uint64_t end,
                        uint64_t *bytes) {
  const file_table *table = &self->contents.tables[t];
  span rows;
  WEFT_TRY(in_file(rows_of(table, (span){first, end - first}, &rows), self));
  return in_file(table_bytes(table, rows, bytes), self);
}

weft_status weft_store_ids(weft_store *store, uint64_t first, uint32_t count, weft_event_id *ids) {
  return in_file(read_ids(&store->contents, 0, (span){first, count}, ids), store);
}

static weft_status load_rows(weft_store *self, uint32_t t, span events, weft_table *rows) {
  located at = {&self->contents.tables[t]};
  WEFT_TRY(rows_of(at.table, events, &at.rows));
  if (at.table->mapped->lh5_rows) {
    WEFT_TRY(ARENA_NEW(&self->last_rows, at.ends, events.count));
    WEFT_TRY(field_read_ends(&at.table->ends, events, at.rows.first, at.table->shortest, at.ends));
  }
  *rows = (weft_table){&self->plan.tables[t].schema, self->plan.tables[t].extent};
  arena_tables tables = {&self->last_rows, (uint32_t)events.count, rows};
  const table_sink sink = arena_sink(&tables);
  return piece_load(&self->contents, &(event_piece){events, 1, &at}, &sink);
}

weft_status weft_store_rows(weft_store *store, uint32_t table, uint64_t first, uint32_t count,
                            weft_table *rows) {
  arena_clear(&store->last_rows);
  return in_file(load_rows(store, table, (span){first, count}, rows), store);
}
