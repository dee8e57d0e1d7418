/* From the datasets of a file to tables in memory. */
#include "store.h"

#include <inttypes.h>

static weft_status in_dataset(weft_status status, const weft_store *self, int s) {
  return weft_explain(status, "%s: %s", self->path, self->plan.datasets[s].path);
}

static weft_status offsets_fall(const weft_store *self, int s, int64_t from, int64_t to) {
  return in_dataset(
      weft_fail(WEFT_ERROR_DATA, "the offsets fall from %" PRId64 " to %" PRId64, from, to), self,
      s);
}

weft_status store_read(weft_store *self, int s, span rows, void *values) {
  return in_dataset(reader_read(&self->readers[s], rows.first, rows.count, values), self, s);
}

/* Whether an offset lies within the dataset `s` whose rows it counts. */
static weft_status check_offset(const weft_store *self, int s, int64_t offset) {
  int parent = self->plan.datasets[s].parent;
  if (offset < 0) return offsets_fall(self, parent, 0, offset);
  if ((uint64_t)offset <= self->readers[s].length) return WEFT_OK;
  return in_dataset(weft_fail(WEFT_ERROR_DATA,
                              "the offset %" PRId64 " overruns the %" PRIu64 " rows of %s", offset,
                              self->readers[s].length, self->plan.datasets[s].path),
                    self, parent);
}

weft_status store_start(weft_store *self, int s, uint64_t event, uint64_t *row) {
  int parent = self->plan.datasets[s].parent;
  *row = event;
  if (parent >= 0) WEFT_TRY(store_start(self, parent, event, row));
  if (parent < 0 || *row == 0) return WEFT_OK;
  int64_t end = 0;
  WEFT_TRY(store_read(self, parent, (span){*row - 1, 1}, &end));
  *row = end;
  return check_offset(self, s, end);
}

weft_status store_span(weft_store *self, int s, uint64_t first, uint64_t end, span *rows) {
  uint64_t end_row;
  WEFT_TRY(store_start(self, s, first, &rows->first));
  WEFT_TRY(store_start(self, s, end, &end_row));
  rows->count = end_row - rows->first;
  if (end_row >= rows->first) return WEFT_OK;
  int parent = self->plan.datasets[s].parent;
  return offsets_fall(self, parent >= 0 ? parent : s, rows->first, end_row);
}

weft_status store_read_offsets(weft_store *self, int s, span rows, uint64_t base, int64_t *ends) {
  WEFT_TRY(store_read(self, s, rows, ends));
  int64_t before = base;
  for (uint64_t i = 0; i < rows.count; i++) {
    WEFT_TRY(check_offset(self, s + 1, ends[i]));
    if (ends[i] < before) return offsets_fall(self, s, before, ends[i]);
    before = ends[i];
    ends[i] -= base;
  }
  return WEFT_OK;
}

weft_status store_bytes(weft_store *self, uint32_t t, uint64_t first, uint64_t end,
                        uint64_t *bytes) {
  *bytes = 0;
  span rows = {0};
  for (int s = self->plan.table_layouts[t].first; s < self->plan.table_layouts[t].end; s++) {
    const dataset_spec *it = &self->plan.datasets[s];
    if (s == self->plan.table_layouts[t].first || it->parent != it[-1].parent)
      WEFT_TRY(store_span(self, s, first, end, &rows));
    *bytes += rows.count * dataset_value_size(it);
  }
  return WEFT_OK;
}

weft_status weft_store_ids(weft_store *store, uint64_t first, uint32_t count, weft_event_id *ids) {
  enum { STEP = 256 };
  uint32_t runs[STEP], lumis[STEP];
  uint64_t events[STEP];
  for (uint32_t done = 0; done < count; done += STEP) {
    span rows = {first + done, WEFT_MIN(count - done, STEP)};
    WEFT_TRY(store_read(store, DATASET_IDS, rows, runs));
    WEFT_TRY(store_read(store, DATASET_IDS + 1, rows, lumis));
    WEFT_TRY(store_read(store, DATASET_IDS + 2, rows, events));
    for (uint32_t i = 0; i < rows.count; i++)
      ids[done + i] = (weft_event_id){runs[i], lumis[i], events[i]};
  }
  return WEFT_OK;
}

static weft_status batch_span(weft_store *self, int s, uint64_t first, uint32_t events,
                              span *rows) {
  WEFT_TRY(store_span(self, s, first, first + events, rows));
  if (rows->count <= WEFT_MAX_ROWS) return WEFT_OK;
  return in_dataset(
      weft_fail(WEFT_ERROR_DATA, "%" PRIu64 " rows are too many for a batch", rows->count), self,
      s);
}

/* The last of them is where the `counted` rows end, so offsets that rise fit in 32 bits. */
static weft_status load_ends(weft_store *self, int s, span rows, span counted, uint32_t *ends) {
  int64_t *wide;
  WEFT_TRY(WEFT_NEW(wide, rows.count));
  weft_status status = store_read_offsets(self, s, rows, counted.first, wide);
  for (uint64_t i = 0; i < rows.count; i++) ends[i] = (uint32_t)wide[i];
  free(wide);
  return status;
}

static weft_status load_lists(weft_store *self, column_layout datasets, span rows, span values,
                              weft_column_data *list) {
  WEFT_TRY(load_ends(self, datasets.lists, rows, values, list->length));
  for (uint32_t r = 0, start = 0; r < rows.count; start += list->length[r++]) {
    list->start[r] = start;
    list->length[r] -= start;
  }
  return WEFT_OK;
}

/* Fails unless the nested lists of these arrays begin and end where their shape says. */
static weft_status find_items(weft_store *self, column_layout datasets, const weft_column *column,
                              uint64_t first, uint32_t events, span *entries) {
  for (int s = datasets.arrays; s < datasets.items; s++) {
    const uint32_t size = column->shape[s - datasets.arrays];
    const span expected = {entries->first * size, entries->count * size};
    WEFT_TRY(store_span(self, s + 1, first, first + events, entries));
    if (entries->first != expected.first || entries->count != expected.count)
      return in_dataset(weft_fail(WEFT_ERROR_DATA, "its lists are not all %u long", size), self, s);
  }
  return WEFT_OK;
}

weft_status store_load(weft_store *self, uint32_t t, uint64_t first, uint32_t events,
                       const table_maker *maker) {
  const table_layout *datasets = &self->plan.table_layouts[t];
  span rows = {first, events};
  if (datasets->rows >= 0) WEFT_TRY(batch_span(self, datasets->rows + 1, first, events, &rows));
  weft_table *table;
  WEFT_TRY(maker->table(maker->data, t, events, rows.count, &table));
  if (datasets->rows >= 0) {
    table->offsets[0] = 0;
    WEFT_TRY(load_ends(self, datasets->rows, (span){first, events}, rows, table->offsets + 1));
  }
  for (uint32_t c = 0; c < table->schema->column_count; c++) {
    const column_layout stored = datasets->columns[c];
    const weft_column *column = &table->schema->columns[c];
    weft_column_data *data = &table->columns[c];
    span values;
    WEFT_TRY(batch_span(self, stored.arrays, first, events, &values));
    if (stored.lists >= 0) {
      WEFT_TRY(load_lists(self, stored, rows, values, data));
      WEFT_TRY(maker->values(maker->data, c, values.count));
    }
    if (maker->wants && !maker->wants(maker->data, c)) continue;
    span items = values;
    WEFT_TRY(find_items(self, stored, column, first, events, &items));
    WEFT_TRY(store_read(self, stored.items, items, data->values));
    weft_values_tidy(column, data->values, values.count);
  }
  return WEFT_OK;
}

typedef struct {
  weft_store *store;
  weft_table *table;
} own_table;

static weft_status make_own_values(void *data, uint32_t c, uint32_t count) {
  own_table *own = data;
  weft_column_data *list = &own->table->columns[c];
  list->capacity = count;
  list->values =
      arena_alloc(&own->store->last_rows, count, weft_value_size(&own->table->schema->columns[c]));
  return weft_allocated(list->values);
}

static weft_status make_own_table(void *data, uint32_t t, uint32_t events, uint32_t rows,
                                  weft_table **table) {
  own_table *own = data;
  const weft_stored_table *stored = &own->store->plan.tables[t];
  *table = own->table;
  **table = (weft_table){&stored->schema, stored->extent, events, rows};
  return weft_table_allocate(&own->store->last_rows, *table);
}

weft_status weft_store_rows(weft_store *store, uint32_t table, uint64_t first, uint32_t count,
                            weft_table *rows) {
  arena_clear(&store->last_rows);
  own_table own = {store, rows};
  return store_load(store, table, first, count,
                    &(table_maker){make_own_table, make_own_values, &own});
}
