/* Getting chunks out of the file. */
#include "../driver.h"
#include "dataset.h"

#include <assert.h>
#include <unistd.h>
#include <weft/hdf5_lock.h>

weft_status fetch_bytes(const hdf5_file *file, uint64_t offset, size_t size, void *to) {
  for (size_t done = 0; done < size;) {
    ssize_t got = pread(file->descriptor, (char *)to + done, size - done, (off_t)(offset + done));
    if (got < 0) return weft_fail_errno(WEFT_ERROR_IO, "it cannot be read");
    if (got == 0) return weft_fail(WEFT_ERROR_DATA, "it goes on beyond the end of the file");
    done += (size_t)got;
  }
  return WEFT_OK;
}

void chunk_origin(const h5_dataset *self, uint64_t number, hsize_t *origin) {
  for (int d = self->rank - 1; d > 0; d--) {
    const hsize_t size = self->chunk_sizes[d], count = (self->sizes[d] + size - 1) / size;
    origin[d] = number % count * size;
    number /= count;
  }
  origin[0] = number * self->chunk_sizes[0];
}

/* 0 if it was never written. The quick call fails for that as it does for damage. */
static hsize_t stored_size(h5_scope *scope, const h5_dataset *self, const hsize_t *origin) {
  hsize_t size = 0;
  if (H5Dget_chunk_storage_size(self->handle, origin, &size) < 0)
    h5_ok(scope, H5Dget_chunk_info_by_coord(self->handle, origin, NULL, NULL, &size));
  return size;
}

/* HDF5 would cut a text in silence. Here one that is cut fills all its bytes, which shows. */
static void read_varying_texts(h5_scope *scope, const h5_dataset *self, hid_t in_memory,
                               hid_t in_file, uint8_t *to) {
  const size_t count = self->chunk_elements * self->varying_texts;
  const size_t size = self->element_size / self->varying_texts;
  char **texts;
  h5_try(scope, WEFT_NEW(texts, count));
  if (!texts) return;
  h5_ok(scope, H5Dread(self->handle, self->type, in_memory, in_file, H5P_DEFAULT, texts));
  for (size_t i = 0; i < count; i++) {
    if (texts[i]) memcpy(to + i * size, texts[i], strnlen(texts[i], size));
    H5free_memory(texts[i]);
  }
  free(texts);
}

static void read_through_hdf5(h5_scope *scope, const h5_dataset *self, const hsize_t *origin,
                              chunk_data *data) {
  hsize_t sizes[H5S_MAX_RANK], zeros[H5S_MAX_RANK] = {0};
  for (int d = 0; d < self->rank; d++)
    sizes[d] = WEFT_MIN(self->chunk_sizes[d], self->sizes[d] - origin[d]);
  hid_t in_file = h5_own(scope, H5Dget_space(self->handle));
  hid_t in_memory = h5_own(scope, H5Screate_simple(self->rank, self->chunk_sizes, NULL));
  h5_ok(scope, H5Sselect_hyperslab(in_file, H5S_SELECT_SET, origin, NULL, sizes, NULL));
  h5_ok(scope, H5Sselect_hyperslab(in_memory, H5S_SELECT_SET, zeros, NULL, sizes, NULL));
  data->size = self->chunk_elements * self->element_size;
  if (scope->status != WEFT_OK || !h5_try(scope, WEFT_NEW(data->bytes, data->size))) return;
  if (self->varying_texts)
    read_varying_texts(scope, self, in_memory, in_file, data->bytes);
  else
    h5_ok(scope, H5Dread(self->handle, self->type, in_memory, in_file, H5P_DEFAULT, data->bytes));
}

weft_status fetch_sizes(const h5_dataset *self, span numbers, stored_chunk *chunks) {
  const size_t most = 2 * self->chunk_elements * self->element_size + 2 * (size_t)H5_PAGE;
  h5_scope scope;
  h5_enter(&scope);
  for (uint64_t i = 0; i < numbers.count && scope.status == WEFT_OK; i++) {
    hsize_t origin[H5S_MAX_RANK];
    chunk_origin(self, numbers.first + i, origin);
    chunks[i] = (stored_chunk){.data.size = stored_size(&scope, self, origin)};
    if (self->method == DECODED_HERE && chunks[i].data.size > most)
      h5_try(&scope, weft_fail(WEFT_ERROR_DATA, WRONG_CHUNK_SIZE));
  }
  return h5_leave(&scope);
}

weft_status fetch_stored(const h5_dataset *self, span numbers, stored_chunk *chunks) {
  h5_scope scope;
  h5_enter(&scope);
  for (uint64_t i = 0; i < numbers.count && scope.status == WEFT_OK; i++) {
    stored_chunk *it = &chunks[i];
    hsize_t origin[H5S_MAX_RANK];
    chunk_origin(self, numbers.first + i, origin);
    driver_postpone(it->data.bytes);
#if H5_VERSION_GE(2, 0, 0)
    h5_ok(&scope, H5Dread_chunk2(self->handle, H5P_DEFAULT, origin, &it->skipped, it->data.bytes,
                                 &(size_t){it->data.size}));
#else
    h5_ok(&scope, H5Dread_chunk(self->handle, H5P_DEFAULT, origin, &it->skipped, it->data.bytes));
#endif
    it->address = driver_postponed();
  }
  WEFT_TRY(h5_leave(&scope));
  for (const stored_chunk *it = chunks; it < chunks + numbers.count; it++)
    if (it->address != HADDR_UNDEF)
      WEFT_TRY(fetch_bytes(self->file, it->address, it->data.size, it->data.bytes));
  return WEFT_OK;
}

static weft_status fetch_undecoded(const h5_dataset *self, decoded_chunk *wanted,
                                   stored_chunk *stored) {
  const span number = {wanted->number, 1};
  if (self->chunked) WEFT_TRY(fetch_sizes(self, number, stored));
  wanted->unwritten = self->chunked ? stored->data.size == 0 : !self->allocated;
  if (wanted->unwritten && self->file->of_weft)
    return weft_fail(WEFT_ERROR_DATA, "its chunk is missing");
  if (self->method == DECODED_BY_HDF5 || wanted->unwritten) {
    hsize_t origin[H5S_MAX_RANK];
    chunk_origin(self, wanted->number, origin);
    h5_scope scope;
    h5_enter(&scope);
    read_through_hdf5(&scope, self, origin, &wanted->data);
    return h5_leave(&scope);
  }
  assert(stored->data.size > 0);
  WEFT_TRY(weft_allocated(stored->data.bytes = malloc(stored->data.size)));
  wanted->data = stored->data;
  return fetch_stored(self, number, stored);
}

weft_status fetch_chunk(const h5_dataset *self, decoded_chunk *wanted) {
  stored_chunk stored = {0};
  /* A writer in this process must not replace the chunk once its size is known. */
  if (self->file->unclosed) weft_hdf5_lock();
  const weft_status status = fetch_undecoded(self, wanted, &stored);
  if (self->file->unclosed) weft_hdf5_unlock();
  if (status != WEFT_OK || !stored.data.bytes) return status;
  return pipeline_undo(&self->filters, stored.skipped, self->chunk_elements, self->element_size,
                       &wanted->data);
}
