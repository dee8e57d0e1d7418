/* Opening a file, and what it says about itself. */
#include "store.h"

#include "blocks/blocks.h"
#include "read/load.h"
#include "record.h"
#include "results.h"

#include <assert.h>

/* The datasets of the table, in the order of the layout. */
static weft_status list_fields(weft_store *self, uint32_t t) {
  const file_table *table = &self->contents.tables[t];
  field *next = &self->fields[self->plan.table_layouts[t].first];
  if (table->mapped->lh5_rows) *next++ = table->ends;
  for (uint32_t c = 0; c < table->mapped->column_count; c++) {
    const file_column *column = &table->columns[c];
    for (const field *level = column->levels; level <= column_items(&column->stored); level++)
      *next++ = *level;
  }
  assert(next == &self->fields[self->plan.table_layouts[t].end]);
  return file_table_check_rows(table, (span){0, self->events});
}

static weft_status open_fixed(weft_store *self, int s) {
  const dataset_spec *it = &self->plan.datasets[s];
  field *opened = &self->fields[s];
  if (s < DATASET_IDS && !h5_exists(self->file, it->path)) return WEFT_OK;
  WEFT_TRY(field_open(&self->contents.file, it->path, it->value.text, opened));
  if (weft_columns_alike(&opened->value, &it->value)) return dataset_prepare(opened->in);
  return weft_fail(WEFT_ERROR_DATA, "%s: it is not an array of %s", it->path,
                   weft_value_type(&it->value).text);
}

static weft_status describe_table(weft_store *self, const file_table *table,
                                  weft_stored_table *stored) {
  const mapped_table *mapped = table->mapped;
  bool *unnested;
  WEFT_TRY(ARENA_NEW(&self->memory, unnested, mapped->column_count));
  for (uint32_t c = 0; c < mapped->column_count; c++)
    unnested[c] = column_items(&table->columns[c].stored)->value.rank > 0;
  *stored =
      (weft_stored_table){mapped->name, .extent = mapped_extent(mapped), .unnested = unnested};
  return mapped_schema(&self->memory, mapped, &stored->schema);
}

/* /committed comes first: a running job has written all that it counts. */
static weft_status open_contents(weft_store *self, const char *path) {
  hdf5_file *file = &self->contents.file;
  WEFT_TRY(hdf5_file_open(file, path, NULL));
  self->path = file->path;
  self->file = file->handle;
  self->descriptor = file->descriptor;
  self->unclosed = file->unclosed;
  WEFT_TRY(read_own_header(self->file, &self->format, &self->events));
  WEFT_TRY(mapping_of_own(&self->mapping, file, NULL));
  WEFT_TRY(mapping_resolve(&self->mapping, file, NULL));
  WEFT_TRY(event_file_bind(&self->contents, &self->mapping, self->events));
  self->events = self->contents.events;

  const uint32_t count = self->mapping.table_count;
  weft_stored_table *tables;
  WEFT_TRY(ARENA_NEW(&self->memory, tables, count));
  for (uint32_t t = 0; t < count; t++)
    WEFT_TRY(describe_table(self, &self->contents.tables[t], &tables[t]));
  WEFT_TRY(layout_create(&self->memory, tables, count, &self->plan));
  WEFT_TRY(blocks_find(file, &self->memory, &self->plan));
  WEFT_TRY(ARENA_NEW(&self->memory, self->fields, self->plan.dataset_count));
  for (int s = 0; s < DATASET_OF_TABLES; s++) WEFT_TRY(open_fixed(self, s));
  for (uint32_t t = 0; t < count; t++) WEFT_TRY(list_fields(self, t));
  for (int s = self->plan.first_of_blocks; s < self->plan.dataset_count; s++)
    WEFT_TRY(open_fixed(self, s));
  return WEFT_OK;
}

weft_status weft_store_open(const char *path, weft_store **store) {
  weft_store *self;
  WEFT_TRY(WEFT_NEW(self, 1));
  h5_scope scope;
  h5_enter(&scope);
  h5_try(&scope, open_contents(self, path));
  weft_status status = h5_leave(&scope);
  if (status == WEFT_OK)
    *store = self;
  else
    weft_store_close(self);
  return weft_explain(status, "%s", path);
}

void weft_store_close(weft_store *store) {
  if (!store) return;
  hdf5_file_close(&store->contents.file);
  arena_clear(&store->mapping.memory);
  arena_clear(&store->last_rows);
  arena_clear(&store->memory);
  free(store);
}

weft_store_view weft_store_view_of(const weft_store *store) {
  return (weft_store_view){store->path,
                           store->unclosed,
                           store->events,
                           store->plan.table_count,
                           store->plan.tables,
                           store->format,
                           store->plan.block_table_count,
                           store->plan.block_tables};
}

static bool is_compressed(const field *stored) {
  const pipeline *of = &stored->in->filters;
  return of->count == 2 && of->filters[0] == H5Z_FILTER_SHUFFLE &&
         of->filters[1] == H5Z_FILTER_DEFLATE;
}

uint32_t store_chunk_rows(const weft_store *self, int s) {
  const field *stored = &self->fields[s];
  const h5_dataset *in = stored->in;
  const bool as_written =
      in && in->method == DECODED_HERE && (is_compressed(stored) || in->filters.count == 0) &&
      !stored->swapped && stored->value.type == self->plan.datasets[s].value.type &&
      in->chunk_elements == in->chunk_sizes[0] * in->row_elements && in->chunks_across == 1;
  return as_written ? (uint32_t)in->chunk_sizes[0] : 0;
}

storage store_storage(const weft_store *self) {
  const field *ids = &self->fields[DATASET_IDS];
  storage options = {NOT_DEFLATED, DEFAULT_CHUNK_ROWS};
  if (is_compressed(ids))
    options.level =
        ids->in->filters.deflate_level > DEFLATE_QUICK ? DEFLATE_SMALLEST : DEFLATE_QUICK;
  for (int s = 0; s < self->plan.dataset_count; s++)
    if (self->plan.datasets[s].parent >= 0 && store_chunk_rows(self, s) &&
        dataset_value_size(&self->plan.datasets[s]) <= sizeof(uint64_t))
      options.chunk_rows = store_chunk_rows(self, s);
  return options;
}

weft_status weft_store_measure(weft_store *store, uint32_t table, uint64_t *rows, uint64_t *bytes) {
  const table_layout *datasets = &store->plan.table_layouts[table];
  WEFT_TRY(store_start(store, datasets->first + (datasets->rows >= 0), store->events, rows));
  h5_scope scope;
  h5_enter(&scope);
  *bytes = 0;
  for (int s = datasets->first; s < datasets->end; s++)
    *bytes += H5Dget_storage_size(store->fields[s].in->handle);
  return h5_leave(&scope);
}

/* A kill can leave a row in only some of the columns. */
uint64_t store_commit_count(const weft_store *self) {
  uint64_t count = UINT64_MAX;
  for (int c = 0; c < COMMIT_COLUMNS; c++)
    count = WEFT_MIN(count, self->fields[DATASET_COMMITS + c].rows);
  return count;
}

weft_status store_commit(weft_store *self, uint64_t index, weft_commit *commit) {
  uint64_t row[COMMIT_COLUMNS];
  for (int c = 0; c < COMMIT_COLUMNS; c++)
    WEFT_TRY(store_read(self, DATASET_COMMITS + c, (span){index, 1}, &row[c]));
  *commit = (weft_commit){row[0], row[1], row[2], row[3], row[4]};
  return WEFT_OK;
}

weft_status weft_store_last_commit(weft_store *store, weft_commit *last, uint64_t *count) {
  *count = store_commit_count(store);
  *last = (weft_commit){.read = store->events, .written = store->events};
  return *count ? store_commit(store, *count - 1, last) : WEFT_OK;
}

weft_status weft_store_record(weft_store *store, const weft_record **record) {
  *record = store->record;
  if (*record) return WEFT_OK;
  weft_record *read = NULL;
  h5_scope scope; /* so that a read error cannot pass for an entry that is absent */
  h5_enter(&scope);
  if (h5_exists(store->file, "/provenance") && h5_try(&scope, ARENA_NEW(&store->memory, read, 1)))
    h5_try(&scope, record_read(store->file, &store->memory, read));
  WEFT_TRY(weft_explain(h5_leave(&scope), "%s", store->path));
  *record = store->record = read;
  return WEFT_OK;
}

weft_status weft_store_ranges(weft_store *store, weft_input_ranges *ranges) {
  const weft_record *record;
  weft_commit last;
  uint64_t commits;
  *ranges = (weft_input_ranges){0};
  WEFT_TRY(weft_store_record(store, &record));
  if (!record) return WEFT_OK;
  WEFT_TRY(weft_store_last_commit(store, &last, &commits));
  return record_ranges(&store->memory, record, &last, ranges);
}

weft_status weft_store_results(weft_store *store, weft_results *results) {
  return weft_explain(results_read(store->file, &store->memory, results), "%s", store->path);
}
