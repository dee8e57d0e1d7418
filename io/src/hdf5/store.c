/* Opening a file, and what it says about itself. */
#include "store.h"

#include "record.h"
#include "results.h"

#include <inttypes.h>

weft_status store_read_header(hid_t file, uint64_t *events) {
  int64_t format, committed;
  if (h5_get_number(file, "/", "weft_format", WEFT_I64, &format) != WEFT_OK)
    return weft_fail(WEFT_ERROR_DATA, "it is not Weft's output: it has no attribute weft_format");
  if (format != WEFT_FORMAT && format != WEFT_FORMAT_2)
    return weft_fail(WEFT_ERROR_DATA,
                     "it has format %" PRId64 ", and this Weft reads only formats 1 and 2", format);
  WEFT_TRY(h5_read_number(file, "/committed", &committed));
  *events = committed;
  return committed >= 0 ? WEFT_OK : weft_fail(WEFT_ERROR_DATA, "/committed is negative");
}

static weft_status open_dataset(weft_store *self, int s) {
  const dataset_spec *it = &self->plan.datasets[s];
  if (s < DATASET_IDS && !h5_exists(self->file, it->path)) return WEFT_OK;
  WEFT_TRY(reader_open(&self->readers[s], self->file, it));
  if (it->parent != PER_EVENT || self->readers[s].length >= self->events) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "it has %" PRIu64 " rows for %" PRIu64 " events",
                   self->readers[s].length, self->events);
}

/* /committed comes first: a running job has written all that it counts. */
static weft_status open_contents(weft_store *self, uint32_t max_text) {
  WEFT_TRY(store_read_header(self->file, &self->events));
  WEFT_TRY(h5_get_number(self->file, "/", "weft_format", WEFT_I32, &self->format));
  WEFT_TRY(layout_read(&self->memory, self->file, max_text, &self->plan));
  WEFT_TRY(ARENA_NEW(&self->memory, self->readers, self->plan.dataset_count));
  for (int s = 0; s < self->plan.dataset_count; s++)
    WEFT_TRY(weft_explain(open_dataset(self, s), "%s", self->plan.datasets[s].path));
  return WEFT_OK;
}

weft_status weft_store_open(const char *path, weft_store **store) {
  return store_open(path, 0, store);
}

weft_status store_open(const char *path, uint32_t max_text, weft_store **store) {
  weft_store *self;
  WEFT_TRY(WEFT_NEW(self, 1));
  h5_scope scope;
  h5_enter(&scope);
  if (h5_try(&scope, weft_allocated(self->path = arena_print(&self->memory, "%s", path))))
    self->file = h5_open_to_read(&scope, path, &self->unclosed);
  if (scope.status == WEFT_OK) self->descriptor = h5_descriptor(&scope, self->file);
  if (scope.status == WEFT_OK) h5_try(&scope, open_contents(self, max_text));
  weft_status status = h5_leave(&scope);
  if (status == WEFT_OK)
    *store = self;
  else
    weft_store_close(self);
  return weft_explain(status, "%s", path);
}

void weft_store_close(weft_store *store) {
  if (!store) return;
  h5_scope scope;
  h5_enter(&scope);
  for (int s = 0; store->readers && s < store->plan.dataset_count; s++)
    reader_close(&store->readers[s]);
  h5_close(&store->file);
  h5_leave(&scope);
  arena_clear(&store->last_rows);
  arena_clear(&store->memory);
  free(store);
}

weft_store_view weft_store_view_of(const weft_store *store) {
  return (weft_store_view){store->path,        store->unclosed,
                           store->events,      store->plan.table_count,
                           store->plan.tables, store->format};
}

storage store_storage(const weft_store *self) {
  storage options = {self->readers[DATASET_IDS].compressed, DEFAULT_CHUNK_ROWS};
  for (int s = 0; s < self->plan.dataset_count; s++)
    if (self->plan.datasets[s].parent >= 0 && self->readers[s].chunk_rows &&
        dataset_value_size(&self->plan.datasets[s]) <= sizeof(uint64_t))
      options.chunk_rows = self->readers[s].chunk_rows;
  return options;
}

weft_status weft_store_measure(weft_store *store, uint32_t table, uint64_t *rows, uint64_t *bytes) {
  const table_layout *datasets = &store->plan.table_layouts[table];
  WEFT_TRY(store_start(store, datasets->first + (datasets->rows >= 0), store->events, rows));
  h5_scope scope;
  h5_enter(&scope);
  *bytes = 0;
  for (int s = datasets->first; s < datasets->end; s++)
    *bytes += H5Dget_storage_size(store->readers[s].dataset);
  return h5_leave(&scope);
}

/* A kill can leave a row in only some of the columns. */
uint64_t store_commit_count(const weft_store *self) {
  uint64_t count = UINT64_MAX;
  for (int c = 0; c < COMMIT_COLUMNS; c++)
    count = WEFT_MIN(count, self->readers[DATASET_COMMITS + c].length);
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
