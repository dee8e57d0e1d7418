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
  compressor *tools;
  char *chunk;
} writer;

static void write_chunks(h5_scope *scope, writer *self, hid_t array, const char *values,
                         uint64_t count, size_t size, uint32_t chunk_rows) {
  for (hsize_t first = 0; first < count && scope->status == WEFT_OK; first += chunk_rows) {
    size_t bytes = chunk_rows * size, used = WEFT_MIN(count - first, chunk_rows) * size;
    memcpy(self->chunk, values + first * size, used);
    memset(self->chunk + used, 0, bytes - used);
    if (!self->compress || h5_try(scope, chunk_compress(self->tools, self->chunk, chunk_rows, size,
                                                        self->chunk, &bytes)))
      h5_ok(scope, H5Dwrite_chunk(array, H5P_DEFAULT, 0, &first, bytes, self->chunk));
  }
}

static weft_status write_array(writer *self, hid_t group, const char *path, weft_type type,
                               const void *values, uint64_t count) {
  WEFT_TRY(weft_allocated(path));
  uint32_t chunk_rows = WEFT_MIN(WEFT_MAX(count, 1), DEFAULT_CHUNK_ROWS);
  h5_scope scope;
  h5_enter(&scope);
  hid_t array = h5_create_array(&scope, group, path, h5_type(type), chunk_rows, self->compress);
  h5_ok(&scope, H5Dset_extent(array, &(hsize_t){count}));
  write_chunks(&scope, self, array, values, count, weft_type_size(type), chunk_rows);
  return h5_leave(&scope);
}

static weft_status write_lists(writer *self, hid_t group, const weft_column *column,
                               const weft_column_data *lists, uint32_t rows) {
  size_t size = weft_type_size(column->type);
  int64_t *ends, total = 0;
  char *values;
  WEFT_TRY(ARENA_NEW(&self->memory, ends, rows));
  for (uint32_t r = 0; r < rows; r++) ends[r] = total += lists->length[r];
  WEFT_TRY(ARENA_NEW(&self->memory, values, total * size));
  for (uint32_t r = 0; r < rows; r++)
    if (lists->length[r])
      memcpy(values + (ends[r] - lists->length[r]) * size,
             (char *)lists->values + lists->start[r] * size, lists->length[r] * size);
  const char *path = arena_print(&self->memory, "%s/cumulative_length", column->name);
  WEFT_TRY(write_array(self, group, path, WEFT_I64, ends, rows));
  path = arena_print(&self->memory, "%s/flattened_data", column->name);
  WEFT_TRY(write_array(self, group, path, column->type, values, total));
  return h5_set_text(group, column->name, "datatype", array_datatype(1));
}

static weft_status write_table(writer *self, hid_t group, const weft_table *table) {
  for (uint32_t c = 0; c < table->schema->column_count; c++) {
    const weft_column *column = &table->schema->columns[c];
    const weft_column_data *data = &table->columns[c];
    WEFT_TRY(column->list ? write_lists(self, group, column, data, table->capacity)
                          : write_array(self, group, column->name, column->type, data->values,
                                        table->capacity));
    if (column->unit && *column->unit)
      WEFT_TRY(h5_set_text(group, column->name, "units", column->unit));
  }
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

/* A group moves its links out of its header when it gets a ninth, and in SWMR mode HDF5 1.10 may
 * then fail to flush the file. These groups never have them there. */
static hid_t group_options(h5_scope *scope) {
  hid_t options = h5_own(scope, H5Pcreate(H5P_GROUP_CREATE));
  h5_ok(scope, H5Pset_link_phase_change(options, 0, 0));
  return options;
}

weft_status results_create(hid_t file) {
  h5_scope scope;
  h5_enter(&scope);
  h5_own(&scope, H5Gcreate2(file, "/job", H5P_DEFAULT, group_options(&scope), H5P_DEFAULT));
  return h5_leave(&scope);
}

/* The group gets its name only when it is on disk. */
static weft_status add_result(writer *self, hid_t job, const weft_result *result) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t group = h5_own(&scope, H5Gcreate_anon(job, group_options(&scope), H5P_DEFAULT));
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
  if (is_first && H5Aexists(root, "weft_format") > 0) /* a checkpoint has none */
    h5_ok(&scope, H5Awrite(h5_own(&scope, H5Aopen(root, "weft_format", H5P_DEFAULT)),
                           H5T_NATIVE_INT64, &(int64_t){WEFT_FORMAT_2}));
  hid_t group = h5_own(&scope, is_first ? H5Gcreate2(root, HISTOGRAMS_PATH, H5P_DEFAULT,
                                                     group_options(&scope), H5P_DEFAULT)
                                        : H5Gopen2(root, HISTOGRAMS_PATH, H5P_DEFAULT));
  if (scope.status == WEFT_OK) h5_try(&scope, add_result(self, group, result));
  return h5_leave(&scope);
}

static weft_status add_results(writer *self, hid_t job, weft_results results) {
  const size_t most = results.count ? DEFAULT_CHUNK_ROWS * sizeof(uint64_t) : 0;
  WEFT_TRY(compressor_create(most, &self->tools));
  WEFT_TRY(ARENA_NEW(&self->memory, self->chunk, compressed_bound(most)));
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

weft_status results_write(hid_t file, weft_results results, bool compress) {
  writer self = {.compress = compress};
  h5_scope scope;
  h5_enter(&scope);
  hid_t job = h5_own(&scope, H5Gopen2(file, "/job", H5P_DEFAULT));
  if (scope.status == WEFT_OK && h5_try(&scope, add_results(&self, job, results)) &&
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
