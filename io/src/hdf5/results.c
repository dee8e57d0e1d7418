/* Writing /job and /histograms. */
#include "results.h"

#include "checksums.h"
#include "codec.h"
#include "histograms.h"
#include "record.h"

#include <string.h>

typedef struct {
  arena memory;
  bool compress;
  size_t room; /* the bytes of the largest chunk that the next two are for */
  compressor *tools;
  char *chunk;
} writer;

static weft_status make_room(writer *self, size_t bytes) {
  if (bytes <= self->room) return WEFT_OK;
  self->room = WEFT_MAX(bytes, DEFAULT_CHUNK_ROWS * sizeof(uint64_t));
  free(self->tools);
  WEFT_TRY(compressor_create(self->room, &self->tools));
  return ARENA_NEW(&self->memory, self->chunk, compressed_bound(self->room));
}

static void write_chunks(h5_scope *scope, writer *self, hid_t array, const weft_column *value,
                         const char *values, uint64_t count, uint32_t chunk_rows) {
  const size_t size = weft_value_size(value), items = chunk_rows * weft_value_items(value);
  for (hsize_t first = 0; first < count && scope->status == WEFT_OK; first += chunk_rows) {
    size_t bytes = chunk_rows * size, used = WEFT_MIN(count - first, chunk_rows) * size;
    memcpy(self->chunk, values + first * size, used);
    memset(self->chunk + used, 0, bytes - used);
    if (!self->compress ||
        h5_try(scope, chunk_compress(self->tools, DEFLATE_SMALLEST, self->chunk, items,
                                     weft_item_size(value), self->chunk, &bytes)))
      h5_ok(scope,
            H5Dwrite_chunk(array, H5P_DEFAULT, 0, (extents){{first}}.of, bytes, self->chunk));
  }
}

static weft_status write_array(writer *self, hid_t group, const char *path,
                               const weft_column *value, const void *values, uint64_t count) {
  WEFT_TRY(weft_allocated(path));
  uint32_t chunk_rows = values_chunk_rows(value, WEFT_MIN(WEFT_MAX(count, 1), DEFAULT_CHUNK_ROWS));
  WEFT_TRY(make_room(self, chunk_rows * weft_value_size(value)));
  h5_scope scope;
  h5_enter(&scope);
  hid_t array = values_create(&scope, group, path, value, chunk_rows, self->compress);
  h5_ok(&scope, H5Dset_extent(array, values_extents(value, count).of));
  write_chunks(&scope, self, array, value, values, count, chunk_rows);
  return h5_leave(&scope);
}

/* Wraps what is to come at `*path` in `*count` lists, and moves both on to that. The lists have
 * these lengths, or if that is null are all `size` long. */
static weft_status write_offsets(writer *self, hid_t group, const char **path, uint64_t *count,
                                 const uint32_t *lengths, uint32_t size) {
  int64_t *ends, total = 0;
  WEFT_TRY(ARENA_NEW(&self->memory, ends, *count));
  for (uint64_t i = 0; i < *count; i++) ends[i] = total += lengths ? lengths[i] : size;
  WEFT_TRY(write_array(self, group, arena_print(&self->memory, "%s/cumulative_length", *path),
                       &(weft_column){.type = WEFT_I64}, ends, *count));
  *count = (uint64_t)total;
  return weft_allocated(*path = arena_print(&self->memory, "%s/flattened_data", *path));
}

/* The column is tidy, and its lists lie end to end. Arrays in lists are nested, as in layout.h. */
static weft_status write_column(writer *self, hid_t group, const weft_column *column,
                                const weft_column_data *data, uint64_t count) {
  const char *path = column->name;
  weft_column innermost = *column;
  if (column->list) {
    WEFT_TRY(write_offsets(self, group, &path, &count, data->length, 0));
    for (unsigned d = 0; d < column->rank; d++)
      WEFT_TRY(write_offsets(self, group, &path, &count, NULL, column->shape[d]));
    innermost.rank = 0;
  }
  WEFT_TRY(write_array(self, group, path, &innermost, data->values, count));
  return column_describe(group, &self->memory, column->name, column, column->list,
                         innermost.rank < column->rank);
}

/* Release 0.1.0 would misread or lose some of the file, so it must refuse it. */
static weft_status require_format_2(hid_t object) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t root = h5_own(&scope, H5Gopen2(object, "/", H5P_DEFAULT));
  if (H5Aexists(root, "weft_format") > 0) /* a checkpoint has none */
    h5_ok(&scope, H5Awrite(h5_own(&scope, H5Aopen(root, "weft_format", H5P_DEFAULT)),
                           H5T_NATIVE_INT64, &(int64_t){WEFT_FORMAT_2}));
  return h5_leave(&scope);
}

static weft_status write_table(writer *self, hid_t group, const weft_table *table) {
  if (weft_schema_wide_column(table->schema)) WEFT_TRY(require_format_2(group));
  for (uint32_t c = 0; c < table->schema->column_count; c++)
    WEFT_TRY(
        write_column(self, group, &table->schema->columns[c], &table->columns[c], table->capacity));
  const char *datatype = table_datatype(&self->memory, table->schema);
  WEFT_TRY(weft_allocated(datatype));
  return h5_set_text(group, ".", "datatype", datatype);
}

static weft_status fill_group(writer *self, hid_t group, const weft_result *result) {
  WEFT_TRY(result->binning ? histogram_write(group, result, self->compress)
                           : write_table(self, group, &result->table));
  WEFT_TRY(h5_set_text(group, ".", "weft_origin", result->origin));
  WEFT_TRY(h5_set_text(group, ".", "weft_role", result->role));
  if (!result_is(result, ROLE_ACCUMULATOR)) return WEFT_OK;
  WEFT_TRY(h5_set_number(group, ".", "weft_position", WEFT_U64, &result->until.position));
  return h5_set_number(group, ".", "weft_read", WEFT_U64, &result->until.events);
}

weft_status results_create(hid_t file) {
  h5_scope scope;
  h5_enter(&scope);
  h5_own(&scope, H5Gcreate2(file, "/job", H5P_DEFAULT, h5_group_options(&scope), H5P_DEFAULT));
  return h5_leave(&scope);
}

/* The group gets its name only when it is on disk. */
static weft_status add_result(writer *self, hid_t job, const weft_result *result) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t group = h5_own(&scope, H5Gcreate_anon(job, h5_group_options(&scope), H5P_DEFAULT));
  h5_ok(&scope, H5Oincr_refcount(group));
  if (scope.status != WEFT_OK || !h5_try(&scope, fill_group(self, group, result)) ||
      !h5_ok(&scope, H5Fflush(job, H5F_SCOPE_LOCAL)))
    return h5_leave(&scope);
  /* In this order. A count of 2 can take a block of its own in the group's header, and HDF5 1.10
   * cannot flush a SWMR file after it has freed one. */
  h5_ok(&scope, H5Odecr_refcount(group));
  h5_ok(&scope, H5Olink(group, job, result->name, h5_link_options(&scope), H5P_DEFAULT));
  return h5_leave(&scope);
}

/* Release 0.1.0 would merge files and lose their histograms, so it must refuse them. */
static weft_status add_histogram(writer *self, hid_t job, const weft_result *result) {
  h5_scope scope;
  h5_enter(&scope);
  const bool is_first = !h5_exists(job, HISTOGRAMS_PATH);
  hid_t root = h5_own(&scope, H5Gopen2(job, "/", H5P_DEFAULT));
  if (is_first && scope.status == WEFT_OK) h5_try(&scope, require_format_2(root));
  hid_t group = h5_own(&scope, is_first ? H5Gcreate2(root, HISTOGRAMS_PATH, H5P_DEFAULT,
                                                     h5_group_options(&scope), H5P_DEFAULT)
                                        : H5Gopen2(root, HISTOGRAMS_PATH, H5P_DEFAULT));
  if (scope.status == WEFT_OK) h5_try(&scope, add_result(self, group, result));
  return h5_leave(&scope);
}

static weft_status add_results(writer *self, hid_t job, weft_results results) {
  size_t size = sizeof "struct{}";
  for (uint32_t i = 0; i < results.count; i++) size += strlen(results.items[i].name) + 1;
  char *datatype;
  WEFT_TRY(ARENA_NEW(&self->memory, datatype, size));
  char *end = stpcpy(datatype, "struct{");
  for (uint32_t i = 0, any = 0; i < results.count; i++) {
    const weft_result *result = &results.items[i];
    WEFT_TRY(result->binning ? add_histogram(self, job, result) : add_result(self, job, result));
    if (!result->binning) end = stpcpy(stpcpy(end, any++ ? "," : ""), result->name);
  }
  *end = '}';
  return h5_set_text(job, ".", "datatype", datatype);
}

/* Replaces the list by one whose tables are as they will be read back. */
static weft_status tidy_results(arena *memory, weft_results *results) {
  const weft_result *given = results->items;
  WEFT_TRY(ARENA_NEW(memory, results->items, results->count));
  for (uint32_t i = 0; i < results->count; i++) {
    const weft_table *table = &given[i].table;
    bool ready = !weft_has_lists(table->schema);
    for (uint32_t c = 0; c < table->schema->column_count; c++)
      ready &= !weft_column_needs_tidying(&table->schema->columns[c]);
    results->items[i] = given[i];
    if (!ready) WEFT_TRY(weft_table_clone(memory, table, table->schema, &results->items[i].table));
  }
  return WEFT_OK;
}

weft_status results_write(hid_t file, weft_results results, bool compress) {
  writer self = {.compress = compress};
  h5_scope scope;
  h5_enter(&scope);
  hid_t job = h5_own(&scope, H5Gopen2(file, "/job", H5P_DEFAULT));
  if (scope.status == WEFT_OK && h5_try(&scope, tidy_results(&self.memory, &results)) &&
      h5_try(&scope, add_results(&self, job, results)) &&
      h5_ok(&scope, H5Fflush(file, H5F_SCOPE_LOCAL)))
    h5_try(&scope, checksums_write_results(file, results));
  free(self.tools);
  arena_clear(&self.memory);
  return h5_leave(&scope);
}

/* The file is opened in SWMR mode again because only that can be read after a kill. */
weft_status results_append(const char *path, weft_results results, bool compress, bool finished) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t file = h5_open_to_append(&scope, path);
  if (scope.status == WEFT_OK && h5_try(&scope, results_write(file, results, compress)) && finished)
    h5_try(&scope, h5_write_number(file, FINISHED_PATH, 1));
  h5_end_append(&scope, file, NULL, 0);
  return h5_leave(&scope);
}
