#include "load.h"

#include "convert.h"

#include <inttypes.h>

weft_status table_bytes(const file_table *table, span rows, uint64_t *bytes) {
  *bytes = rows.count * table->row_bytes;
  for (uint32_t c = 0; c < table->mapped->column_count; c++) {
    const file_column *column = &table->columns[c];
    span values = {0};
    if (column->value.list)
      WEFT_TRY(field_follow(column->levels, rows, column->levels + 1, &values));
    *bytes += values.count * weft_value_size(&column->value);
  }
  return WEFT_OK;
}

void located_offsets(const located *at, uint64_t events, uint32_t *offsets) {
  offsets[0] = 0;
  for (uint64_t e = 0; at->starts && e < events; e++)
    offsets[e + 1] = offsets[e] + (uint32_t)(at->ends[e] - at->starts[e]);
  for (uint64_t e = 0; !at->starts && e < events; e++)
    offsets[e + 1] = (uint32_t)((uint64_t)at->ends[e] - at->rows.first);
}

/* All tables of a piece are laid out first, so that their reads can be shared and spread. */
typedef struct {
  const event_piece *piece;
  const table_sink *sink;
  arena memory;
  field_request *requests; /* one for each column of each table, in order */
  size_t request_count;
} loader;

static uint32_t place_of(const loader *self, const located *at) {
  return (uint32_t)(at - self->piece->tables);
}

static weft_status check_size(const field *of, uint64_t count) {
  if (count <= WEFT_MAX_ROWS) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s: %" PRIu64 " rows are too many for a batch", of->reference,
                   count);
}

static weft_status read_lists(const file_column *column, span rows, span *values,
                              weft_column_data *list) {
  WEFT_TRY(field_follow(column->levels, rows, column->levels + 1, values));
  WEFT_TRY(check_size(column->levels + 1, values->count));
  int64_t *ends = malloc(rows.count * sizeof *ends + 1);
  WEFT_TRY(weft_allocated(ends));
  weft_status status =
      field_read_ends(column->levels, rows, values->first, column->levels + 1, ends);
  for (uint32_t r = 0, start = 0; status == WEFT_OK && r < rows.count; start += list->length[r++]) {
    list->start[r] = start;
    list->length[r] = (uint32_t)((uint64_t)ends[r] - values->first) - start;
  }
  free(ends);
  return status;
}

/* Fails unless the nested lists of these arrays begin and end where their shape says. */
static weft_status find_items(const file_column *column, span *entries) {
  const field *level = column->levels + column->value.list;
  for (unsigned d = 0; d < column->stored.array_levels; d++, level++) {
    const uint32_t size = column->value.shape[d];
    const span expected = {entries->first * size, entries->count * size};
    WEFT_TRY(field_follow(level, *entries, level + 1, entries));
    if (entries->first != expected.first || entries->count != expected.count)
      return weft_fail(WEFT_ERROR_DATA, "%s: its lists are not all %u long", level->reference,
                       size);
  }
  return WEFT_OK;
}

bool file_column_is_converted(const file_column *column) {
  return column->mapped->converted && items_differ(&column->value, &column->mapped->value);
}

static weft_status lay_out_column(loader *self, const located *at, uint32_t c,
                                  weft_column_data *data) {
  const file_column *column = &at->table->columns[c];
  span values = at->rows;
  if (column->value.list) {
    WEFT_TRY(read_lists(column, at->rows, &values, data));
    WEFT_TRY(self->sink->values(self->sink->data, place_of(self, at), c, (uint32_t)values.count));
  } else if (column->mapped->value.list) { /* arrays, which are read as lists */
    const uint32_t size = column->value.shape[0];
    WEFT_TRY(check_size(column->levels, values.count * size));
    for (uint32_t r = 0; r < values.count; r++) {
      data->start[r] = r * size;
      data->length[r] = size;
    }
    WEFT_TRY(
        self->sink->values(self->sink->data, place_of(self, at), c, (uint32_t)values.count * size));
  }
  field_request *request = &self->requests[self->request_count++];
  *request = (field_request){column_items(&column->stored), values, data->values};
  if (file_column_is_converted(column))
    WEFT_TRY(weft_allocated(
        request->to = arena_alloc(&self->memory, values.count, weft_value_size(&column->value))));
  return find_items(column, &request->rows);
}

static weft_status lay_out(loader *self, const located *at, weft_table **table) {
  const file_table *stored = at->table;
  WEFT_TRY(check_size(stored->shortest, at->rows.count));
  WEFT_TRY(file_table_check_rows(stored, self->piece->events));
  WEFT_TRY(
      self->sink->table(self->sink->data, place_of(self, at), (uint32_t)at->rows.count, table));
  if (at->ends) located_offsets(at, self->piece->events.count, (*table)->offsets);
  for (uint32_t c = 0; c < stored->mapped->column_count; c++)
    WEFT_TRY(lay_out_column(self, at, c, &(*table)->columns[c]));
  return WEFT_OK;
}

/* The rows were read with the gaps between their events. */
static void close_gaps(const located *at, const weft_table *table, void *rows, size_t width) {
  if (weft_rows(*table) == at->rows.count) return;
  for (uint32_t e = 0; e < table->events; e++) {
    const size_t count = table->offsets[e + 1] - table->offsets[e];
    if (count)
      memmove((char *)rows + table->offsets[e] * width,
              (char *)rows + ((uint64_t)at->starts[e] - at->rows.first) * width, count * width);
  }
}

static weft_status convert(const loader *self, const file_column *column, const void *from,
                           const weft_table *table, const weft_column_data *data) {
  const weft_column *wanted = &column->mapped->value;
  const size_t items = weft_value_items(wanted);
  const uint32_t rows = weft_rows(*table);
  const size_t end = (wanted->list ? data->capacity : rows) * items;
  uint32_t row = 0, event = 0;
  for (size_t i = 0; (i = items_convert(&column->value, from, wanted, data->values, i, end)) < end;
       i++) {
    if (!wanted->list) row = (uint32_t)(i / items);
    while (wanted->list && row < rows && data->start[row] + data->length[row] <= i / items) row++;
    if (wanted->list && (row == rows || data->start[row] > i / items)) continue; /* in a gap */
    while (weft_first_row(table, event + 1) <= row) event++;
    weft_explain(WEFT_ERROR_DATA, "%s", column->mapped->reference);
    WEFT_TRY(self->sink->misfit(self->sink->data, event));
  }
  return WEFT_OK;
}

static weft_status finish(const loader *self, const located *at, const field_request *requests,
                          weft_table *table) {
  for (uint32_t c = 0; c < at->table->mapped->column_count; c++) {
    const file_column *column = &at->table->columns[c];
    const weft_column *offered = &column->mapped->value;
    const weft_column_data *data = &table->columns[c];
    if (offered->list) {
      close_gaps(at, table, data->start, sizeof *data->start);
      close_gaps(at, table, data->length, sizeof *data->length);
    } else {
      close_gaps(at, table, requests[c].to, weft_value_size(&column->value));
    }
    if (file_column_is_converted(column))
      WEFT_TRY(convert(self, column, requests[c].to, table, data));
    else
      weft_values_tidy(offered, data->values, offered->list ? data->capacity : weft_rows(*table));
  }
  table->capacity = weft_rows(*table);
  return WEFT_OK;
}

static void read_ahead(const field *of, span rows, uint32_t pieces) {
  if (of->reference) dataset_prefetch(of->in, (span){rows.first + rows.count, rows.count * pieces});
}

/* One thread at a time locates rows. The threads that load decode what it will need for that. */
static void prepare_for_locating(const event_file *file, const event_piece *self) {
  const uint32_t pieces = 2 * file->file.policy->threads;
  for (int id = 0; id < ID_COUNT; id++) read_ahead(&file->ids[id], self->events, pieces);
  for (const located *at = self->tables; at < self->tables + self->table_count; at++) {
    const file_table *table = at->table;
    read_ahead(&table->starts, self->events, pieces);
    read_ahead(&table->ends, self->events, pieces);
    read_ahead(&table->counts, self->events, pieces);
    read_ahead(&table->key, at->rows, pieces);
    for (uint32_t c = 0; c < table->mapped->column_count; c++)
      if (table->columns[c].value.list) read_ahead(table->columns[c].levels, at->rows, pieces);
  }
}

static weft_status load(loader *self, const event_file *file) {
  const event_piece *all = self->piece;
  const bool in_company = file->file.policy->threads > 1;
  size_t columns = 0;
  weft_table **tables;
  for (uint32_t t = 0; t < all->table_count; t++)
    columns += all->tables[t].table->mapped->column_count;
  WEFT_TRY(ARENA_NEW(&self->memory, self->requests, columns));
  WEFT_TRY(
      weft_allocated(tables = arena_alloc(&self->memory, all->table_count, sizeof(weft_table *))));
  if (in_company) prepare_for_locating(file, all);
  for (uint32_t t = 0; t < all->table_count; t++)
    if (!all->tables[t].is_taken) WEFT_TRY(lay_out(self, &all->tables[t], &tables[t]));

  /* Threads that need the same chunks then share them out, and do not queue at the first. */
  for (size_t i = 0; in_company && i < self->request_count; i++)
    dataset_prefetch(self->requests[i].from->in, self->requests[i].rows);
  WEFT_TRY(fields_read(self->requests, self->request_count));

  const field_request *requests = self->requests;
  for (uint32_t t = 0; t < all->table_count; t++) {
    if (all->tables[t].is_taken) continue;
    WEFT_TRY(finish(self, &all->tables[t], requests, tables[t]));
    requests += all->tables[t].table->mapped->column_count;
  }
  return WEFT_OK;
}

weft_status piece_load(const event_file *file, const event_piece *self, const table_sink *sink) {
  loader state = {self, sink};
  weft_status status = load(&state, file);
  arena_clear(&state.memory);
  return status;
}

static weft_status table_in_arena(void *data, uint32_t t, uint32_t rows, weft_table **table) {
  const arena_tables *self = data;
  *table = &self->tables[t];
  **table = (weft_table){(*table)->schema, (*table)->extent, self->events, rows};
  return weft_table_allocate(self->memory, *table);
}

static weft_status values_in_arena(void *data, uint32_t t, uint32_t column, uint32_t count) {
  const arena_tables *self = data;
  weft_column_data *list = &self->tables[t].columns[column];
  list->capacity = count;
  list->values =
      arena_alloc(self->memory, count, weft_value_size(&self->tables[t].schema->columns[column]));
  return weft_allocated(list->values);
}

static weft_status refuse_misfit(void *data WEFT_UNUSED, uint32_t event WEFT_UNUSED) {
  return WEFT_ERROR_DATA;
}

table_sink arena_sink(arena_tables *data) {
  return (table_sink){table_in_arena, values_in_arena, refuse_misfit, data};
}

weft_status mapped_schema(arena *memory, const mapped_table *table, weft_schema *schema) {
  weft_column *columns;
  WEFT_TRY(ARENA_NEW(memory, columns, table->column_count));
  for (uint32_t c = 0; c < table->column_count; c++) columns[c] = table->columns[c].value;
  *schema = (weft_schema){table->name, table->column_count, columns};
  return WEFT_OK;
}
