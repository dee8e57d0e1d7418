/* Opening files and datasets, and choosing how each is read. */
#include "dataset.h"

#include <search.h>

/* The size of the pieces in which HDF5 reads what has no chunks, and the most for varying texts. */
enum { PIECE_BYTES = 1 << 20, MOST_TEXT_BYTES = 16 << 20 };

static _Thread_local bool met_external_link;

/* Another file would be in no provenance, and could change unnoticed. */
// NOLINTNEXTLINE(readability-non-const-parameter): HDF5 gives the signature
static herr_t refuse_link(const char *file WEFT_UNUSED, const char *group WEFT_UNUSED,
                          const char *other WEFT_UNUSED, const char *object WEFT_UNUSED,
                          unsigned *flags WEFT_UNUSED, hid_t access WEFT_UNUSED,
                          void *data WEFT_UNUSED) {
  met_external_link = true;
  return -1;
}

static void begin_reading(h5_scope *scope, hdf5_file *self, cache_policy *policy) {
  if (scope->status != WEFT_OK) return;
  self->policy = policy ? policy : &self->own_policy;
  self->descriptor = h5_descriptor(scope, self->handle);
  self->of_weft = H5Aexists(self->handle, "weft_format") > 0;
  h5_ok(scope, self->link_options = H5Pcreate(H5P_LINK_ACCESS));
  h5_ok(scope, H5Pset_elink_cb(self->link_options, refuse_link, NULL));
}

weft_status hdf5_file_open(hdf5_file *self, const char *path, cache_policy *policy) {
  WEFT_TRY(weft_allocated(self->path = arena_print(&self->memory, "%s", path)));
  h5_scope scope;
  h5_enter(&scope);
  self->handle = h5_open_to_read(&scope, path, &self->unclosed);
  begin_reading(&scope, self, policy);
  return h5_leave(&scope);
}

weft_status hdf5_file_share(hdf5_file *self, hid_t file) {
  h5_scope scope;
  h5_enter(&scope);
  if (h5_ok(&scope, H5Iinc_ref(file))) self->handle = file;
  begin_reading(&scope, self, NULL);
  return h5_leave(&scope);
}

static void keep(void *node WEFT_UNUSED) {}

void hdf5_file_close(hdf5_file *self) {
  h5_scope scope;
  h5_enter(&scope);
  for (h5_dataset *it = self->last_opened; it; it = it->opened_before) {
    h5_close(&it->type);
    h5_close(&it->handle);
    chunk_cache_destroy(&it->cache);
  }
  h5_close(&self->link_options);
  h5_close(&self->handle);
  h5_leave(&scope);
  tdestroy(self->by_path, keep);
  arena_clear(&self->memory);
  memset(self, 0, sizeof *self);
}

static weft_status too_large(void) {
  return weft_fail(WEFT_ERROR_DATA, "its sizes are beyond those of any file");
}

/* Holds on to both handles. */
static weft_status add_dataset(hdf5_file *file, const char *path, hid_t handle, hid_t type,
                               h5_dataset **added) {
  h5_dataset *self;
  WEFT_TRY(ARENA_NEW(&file->memory, self, 1));
  *self =
      (h5_dataset){arena_print(&file->memory, "%s", path), file, file->last_opened, handle, type};
  H5Iinc_ref(handle);
  H5Iinc_ref(type);
  chunk_cache_init(&self->cache);
  *added = file->last_opened = self;
  WEFT_TRY(weft_allocated(self->path));

  h5_scope scope;
  h5_enter(&scope);
  self->element_size = H5Tget_size(type);
  self->rank = H5Sget_simple_extent_dims(h5_own(&scope, H5Dget_space(handle)), self->sizes, NULL);
  h5_ok(&scope, self->rank);
  WEFT_TRY(h5_leave(&scope));
  self->rows = self->rank ? self->sizes[0] : 0;
  self->row_elements = 1;
  for (int d = 1; d < self->rank; d++)
    if (__builtin_mul_overflow(self->row_elements, self->sizes[d], &self->row_elements))
      return too_large();
  const double row_bytes = (double)self->row_elements * (double)self->element_size;
  return row_bytes * (double)WEFT_MAX(self->rows, 1) < 0x1p56 ? WEFT_OK : too_large();
}

weft_status dataset_open(hdf5_file *file, const char *path, h5_dataset **found) {
  h5_dataset **known = tfind(&path, &file->by_path, texts_compare);
  *found = known ? *known : NULL;
  if (known) return WEFT_OK;
  h5_scope scope;
  h5_enter(&scope);
  met_external_link = false;
  hid_t object = h5_own(&scope, H5Oopen(file->handle, path, file->link_options));
  if (scope.status != WEFT_OK && met_external_link) weft_message_set("it lies in another file");
  if (scope.status == WEFT_OK && H5Iget_type(object) != H5I_GROUP) {
    hid_t type = h5_own(&scope, H5Dget_type(object));
    /* A reference is the one way to tell objects apart that all versions of HDF5 share. */
    if (scope.status == WEFT_OK && h5_try(&scope, add_dataset(file, path, object, type, found)) &&
        h5_ok(&scope, H5Rcreate(&(*found)->address, object, ".", H5R_OBJECT, -1)))
      h5_try(&scope, weft_allocated(tsearch(*found, &file->by_path, texts_compare)));
  }
  return h5_leave(&scope);
}

weft_status dataset_convert(const h5_dataset *of, hid_t type, uint32_t varying_texts,
                            uint32_t text_size, h5_dataset **view) {
  WEFT_TRY(add_dataset(of->file, of->path, of->handle, type, view));
  (*view)->address = of->address;
  (*view)->converted = true;
  (*view)->varying_texts = varying_texts;
  if (varying_texts) (*view)->element_size = (size_t)varying_texts * text_size;
  return WEFT_OK;
}

static weft_status count_chunks(h5_dataset *self) {
  self->chunk_elements = self->chunks_across = 1;
  for (int d = 0; d < self->rank; d++) {
    const hsize_t size = self->chunk_sizes[d];
    if (size == 0 || __builtin_mul_overflow(self->chunk_elements, size, &self->chunk_elements))
      return too_large();
    if (d > 0) self->chunks_across *= (self->sizes[d] + size - 1) / size;
  }
  self->chunk_count =
      (self->rows + self->chunk_sizes[0] - 1) / self->chunk_sizes[0] * self->chunks_across;
  return (double)self->chunk_elements * (double)self->element_size < 0x1p40 ? WEFT_OK : too_large();
}

/* Whole rows, for HDF5 to read at a time. */
static void cut_into_pieces(h5_dataset *self, size_t bytes) {
  memcpy(self->chunk_sizes, self->sizes, sizeof self->sizes);
  const hsize_t rows = bytes / WEFT_MAX(self->row_elements * self->element_size, 1);
  self->chunk_sizes[0] = WEFT_MAX(WEFT_MIN(rows, self->rows), 1);
  self->chunked = false;
}

static void choose_method(h5_scope *scope, h5_dataset *self) {
  hid_t creation = h5_own(scope, H5Dget_create_plist(self->handle));
  check_self_contained(scope, creation);
  pipeline_read(scope, creation, &self->filters);
  if (scope->status != WEFT_OK) return;
  const H5D_layout_t stored_as = H5Pget_layout(creation);
  unsigned options = 0;
  self->method = DECODED_BY_HDF5;
  self->chunked = stored_as == H5D_CHUNKED;
  self->allocated = self->chunked || H5Dget_storage_size(self->handle) > 0;
  if (self->chunked) {
    h5_ok(scope, H5Pget_chunk(creation, self->rank, self->chunk_sizes));
    h5_ok(scope, H5Pget_chunk_opts(creation, &options));
    if (!self->converted && self->filters.known && !options) self->method = DECODED_HERE;
  } else {
    cut_into_pieces(self, PIECE_BYTES);
  }
  if (stored_as == H5D_CONTIGUOUS && self->allocated && !self->converted) {
    self->offset = H5Dget_offset(self->handle);
    if (self->offset != HADDR_UNDEF &&
        H5Dget_storage_size(self->handle) == self->rows * self->row_elements * self->element_size)
      self->method = CONTIGUOUS;
  }
  if (scope->status != WEFT_OK || !h5_try(scope, count_chunks(self))) return;
  if (self->varying_texts && self->chunk_elements * self->element_size > MOST_TEXT_BYTES) {
    cut_into_pieces(self, MOST_TEXT_BYTES);
    h5_try(scope, count_chunks(self));
  }
  if (scope->status == WEFT_OK && self->method == DECODED_BY_HDF5 && self->rows > 0)
    self->lacks_filter = !h5_try(scope, pipeline_check_available(&self->filters));
}

weft_status dataset_prepare(h5_dataset *self) {
  if (self->method != UNPREPARED || self->problem) return WEFT_OK;
  h5_scope scope;
  h5_enter(&scope);
  choose_method(&scope, self);
  weft_status status = weft_explain(h5_leave(&scope), "%s", self->path);
  if (status != WEFT_ERROR_DATA) return status;
  return weft_allocated(self->problem = arena_print(&self->file->memory, "%s", weft_message()));
}
