#include "reader.h"

#include "codec.h"

#include <inttypes.h>
#include <string.h>

enum { LARGEST_CHUNK = 64 << 20 };

void check_self_contained(h5_scope *scope, hid_t creation) {
  if (scope->status == WEFT_OK &&
      (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0))
    h5_try(scope, weft_fail(WEFT_ERROR_DATA, "its values lie in other files"));
}

static H5Z_filter_t filter_at(hid_t creation, unsigned index) {
  return H5Pget_filter2(creation, index, NULL, NULL, NULL, 0, NULL, NULL);
}

static void choose_method(h5_scope *scope, reader *self) {
  hid_t creation = h5_own(scope, H5Dget_create_plist(self->dataset));
  hid_t stored = h5_own(scope, H5Dget_type(self->dataset));
  check_self_contained(scope, creation);
  if (scope->status != WEFT_OK || H5Pget_layout(creation) != H5D_CHUNKED) return;
  const weft_column *value = &self->spec->value;
  extents chunk = {{0}};
  h5_ok(scope, H5Pget_chunk(creation, 1 + value->rank, chunk.of));
  const hsize_t rows = chunk.of[0];
  const extents of_whole_values = values_extents(value, rows);
  int filters = H5Pget_nfilters(creation);
  self->compressed = filters == 2 && filter_at(creation, 0) == H5Z_FILTER_SHUFFLE &&
                     filter_at(creation, 1) == H5Z_FILTER_DEFLATE;
  if ((self->compressed || filters == 0) && H5Tequal(stored, dataset_type(scope, self->spec)) > 0 &&
      memcmp(chunk.of, of_whole_values.of, sizeof chunk.of) == 0 &&
      rows * dataset_value_size(self->spec) <= LARGEST_CHUNK)
    self->chunk_rows = rows;
}

weft_status reader_open(reader *self, hid_t file, const dataset_spec *which) {
  *self = (reader){which, .cached_first = UINT64_MAX};
  pthread_mutex_init(&self->mutex, NULL);
  h5_scope scope;
  h5_enter(&scope);
  self->dataset = H5Dopen2(file, which->path, H5P_DEFAULT);
  if (h5_ok(&scope, self->dataset))
    self->length = values_count(&scope, self->dataset, &which->value);
  if (scope.status == WEFT_OK) choose_method(&scope, self);
  return h5_leave(&scope);
}

void reader_close(reader *self) {
  if (!self->spec) return;
  h5_close(&self->dataset);
  pthread_mutex_destroy(&self->mutex);
  free(self->cached);
}

typedef struct {
  void *data; /* its own memory if it is compressed */
  hsize_t bytes;
  uint32_t skipped_filters;
} stored_chunk;

static weft_status allocate_chunk(const reader *self, stored_chunk *chunk) {
  size_t whole = self->chunk_rows * dataset_value_size(self->spec), bytes = chunk->bytes;
  if (bytes == 0 || (self->compressed ? bytes > 2 * compressed_bound(whole) : bytes != whole))
    return weft_fail(WEFT_ERROR_DATA, "its chunk is missing or has the wrong size");
  return self->compressed ? weft_allocated(chunk->data = malloc(bytes)) : WEFT_OK;
}

static herr_t read_stored_chunk(hid_t dataset, const hsize_t *first, stored_chunk *chunk) {
#if H5_VERSION_GE(2, 0, 0)
  size_t capacity = chunk->bytes;
  return H5Dread_chunk2(dataset, H5P_DEFAULT, first, &chunk->skipped_filters, chunk->data,
                        &capacity);
#else
  return H5Dread_chunk(dataset, H5P_DEFAULT, first, &chunk->skipped_filters, chunk->data);
#endif
}

static weft_status fetch_chunk(reader *self, hsize_t first, stored_chunk *chunk) {
  const extents start = {{first}};
  h5_scope scope;
  h5_enter(&scope);
  if (h5_ok(&scope, H5Dget_chunk_storage_size(self->dataset, start.of, &chunk->bytes)))
    h5_try(&scope, allocate_chunk(self, chunk));
  if (scope.status == WEFT_OK) h5_ok(&scope, read_stored_chunk(self->dataset, start.of, chunk));
  return h5_leave(&scope);
}

static weft_status read_chunk(reader *self, uint64_t first, void *values) {
  const weft_column *value = &self->spec->value;
  stored_chunk chunk = {self->compressed ? NULL : values};
  weft_status status = fetch_chunk(self, first, &chunk);
  if (self->compressed && status == WEFT_OK)
    status =
        chunk.skipped_filters
            ? values_read(self->dataset, value, first,
                          WEFT_MIN(self->chunk_rows, self->length - first), values)
            : chunk_decompress(chunk.data, chunk.bytes, self->chunk_rows * weft_value_items(value),
                               weft_item_size(value), values);
  if (self->compressed) free(chunk.data);
  return weft_explain(status, "from row %" PRIu64, first);
}

static weft_status read_part(reader *self, uint64_t first, uint32_t count, void *values) {
  size_t size = dataset_value_size(self->spec);
  uint64_t start = first - first % self->chunk_rows;
  weft_status status = WEFT_OK;
  pthread_mutex_lock(&self->mutex);
  if (!self->cached) status = weft_allocated(self->cached = malloc(self->chunk_rows * size));
  if (status == WEFT_OK && self->cached_first != start) {
    status = read_chunk(self, start, self->cached);
    self->cached_first = status == WEFT_OK ? start : UINT64_MAX;
  }
  if (status == WEFT_OK) memcpy(values, self->cached + (first - start) * size, count * size);
  pthread_mutex_unlock(&self->mutex);
  return status;
}

weft_status reader_read(reader *self, uint64_t first, uint64_t count, void *values) {
  if (count == 0) return WEFT_OK;
  if (first > self->length || count > self->length - first)
    return weft_fail(WEFT_ERROR_DATA, "it ends at row %" PRIu64 ", before row %" PRIu64,
                     self->length, first + count);
  if (!self->chunk_rows)
    return values_read(self->dataset, &self->spec->value, first, count, values);
  for (uint64_t done = 0, rows; done < count; done += rows) {
    uint64_t at = first + done;
    void *to = (char *)values + done * dataset_value_size(self->spec);
    rows = WEFT_MIN(count - done, self->chunk_rows - at % self->chunk_rows);
    WEFT_TRY(rows == self->chunk_rows ? read_chunk(self, at, to) : read_part(self, at, rows, to));
  }
  return WEFT_OK;
}
