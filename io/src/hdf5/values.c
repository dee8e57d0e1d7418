#include "values.h"

#include <stdio.h>
#include <string.h>

enum { MOST_WIDE_CHUNK_BYTES = 1 << 20 };

extents values_extents(const weft_column *value, uint64_t count) {
  extents sizes = {{count}};
  for (unsigned d = 0; d < value->rank; d++) sizes.of[1 + d] = value->shape[d];
  return sizes;
}

uint32_t values_chunk_rows(const weft_column *value, uint32_t rows) {
  const size_t size = weft_value_size(value);
  if (size <= sizeof(uint64_t)) return rows;
  return (uint32_t)WEFT_MIN(rows, WEFT_MAX(MOST_WIDE_CHUNK_BYTES / size, 1));
}

hid_t values_type(h5_scope *scope, const weft_column *value) {
  if (!value->text) return h5_type(value->type);
  hid_t type = h5_text_type(scope, value->text);
  h5_ok(scope, H5Tset_strpad(type, H5T_STR_NULLPAD)); /* a text may fill all its bytes */
  return type;
}

datatype_text values_datatype(const weft_column *value, unsigned depth) {
  datatype_text made;
  char *end = made.text;
  for (unsigned i = 0; i < depth; i++) end = stpcpy(end, "array<1>{");
  /* lh5 knows equal-sized arrays of one dimension only. */
  if (value->rank == 1)
    end = stpcpy(end, "array_of_equalsized_arrays<1,1>{");
  else
    end += snprintf(end, sizeof "array<256>{", "array<%u>{", value->rank + 1u);
  end = stpcpy(end, value->boolean ? "bool" : value->text ? "string" : "real");
  for (unsigned i = 0; i <= depth; i++) end = stpcpy(end, "}");
  return made;
}

hid_t values_create(h5_scope *scope, hid_t parent, const char *path, const weft_column *value,
                    uint32_t chunk_rows, bool compress) {
  return h5_create_dataset(scope, parent, path, values_type(scope, value), 1 + value->rank,
                           values_extents(value, chunk_rows).of, compress,
                           values_datatype(value, 0).text);
}

weft_status values_describe_item(hid_t stored, uint32_t max_text, weft_column *value) {
  if (H5Tget_class(stored) == H5T_STRING) {
    size_t bytes = H5Tis_variable_str(stored) > 0 ? DEFAULT_MAX_TEXT : H5Tget_size(stored);
    value->type = WEFT_U8;
    value->text = max_text ? max_text : (uint32_t)bytes;
    return WEFT_OK;
  }
  if (!h5_column_type(stored, &value->type))
    return weft_fail(WEFT_ERROR_DATA, "it does not hold integers, floats, doubles or texts");
  value->boolean = H5Tget_class(stored) == H5T_ENUM && value->type == WEFT_U8; /* as h5py has it */
  return WEFT_OK;
}

weft_status values_describe_shape(const hsize_t *sizes, int rank, arena *memory,
                                  weft_column *value) {
  uint32_t *shape = NULL;
  if (rank > 0) WEFT_TRY(ARENA_NEW(memory, shape, rank));
  for (int d = 0; d < rank; d++) shape[d] = (uint32_t)WEFT_MIN(sizes[d], UINT32_MAX);
  value->rank = (uint8_t)rank;
  value->shape = shape;
  return weft_column_check(value) == WEFT_OK ? WEFT_OK : WEFT_ERROR_DATA;
}

weft_status values_describe(hid_t dataset, uint32_t max_text, arena *memory, weft_column *value) {
  h5_scope scope;
  h5_enter(&scope);
  extents sizes;
  const char *datatype = NULL;
  hid_t stored = h5_own(&scope, H5Dget_type(dataset));
  int rank = H5Sget_simple_extent_dims(h5_own(&scope, H5Dget_space(dataset)), sizes.of, NULL);
  if (h5_ok(&scope, rank) && h5_try(&scope, values_describe_item(stored, max_text, value)) &&
      h5_try(&scope, values_describe_shape(sizes.of + 1, WEFT_MAX(rank - 1, 0), memory, value)) &&
      value->type == WEFT_U8 && !value->text)
    h5_try(&scope, h5_get_text(dataset, ".", "datatype", memory, &datatype));
  if (datatype && strstr(datatype, "{bool}")) value->boolean = true;
  return h5_leave(&scope);
}

uint64_t values_count(h5_scope *scope, hid_t dataset, const weft_column *value) {
  extents sizes;
  int rank = H5Sget_simple_extent_dims(h5_own(scope, H5Dget_space(dataset)), sizes.of, NULL);
  if (!h5_ok(scope, rank)) return 0;
  if (rank == 1 + value->rank) return sizes.of[0];
  h5_try(scope, weft_fail(WEFT_ERROR_DATA, "it has %d dimensions, not %d", rank, 1 + value->rank));
  return 0;
}

weft_status text_copy(char *to, size_t bytes, const char *from, size_t size) {
  size_t length = strnlen(from, size);
  if (length > bytes)
    return weft_fail(WEFT_ERROR_DATA, "the text '%.*s' has %zu bytes, and there is room for %zu",
                     (int)WEFT_MIN(length, 40), from, length, bytes);
  memset(mempcpy(to, from, length), 0, bytes - length);
  return WEFT_OK;
}

/* HDF5 would cut a text short in silence, so each is read as it is stored, and copied. */
static void read_texts(h5_scope *scope, hid_t dataset, hid_t from, hid_t in_memory, size_t bytes,
                       char *to) {
  hid_t type = h5_own(scope, H5Tcopy(h5_own(scope, H5Dget_type(dataset))));
  const bool variable = H5Tis_variable_str(type) > 0;
  if (!variable) h5_ok(scope, H5Tset_strpad(type, H5T_STR_NULLPAD));
  const size_t count = (size_t)H5Sget_simple_extent_npoints(in_memory), size = H5Tget_size(type);
  if (scope->status != WEFT_OK) return;
  void *stored = calloc(count, size);
  if (!h5_try(scope, weft_allocated(stored))) return;
  h5_ok(scope, H5Dread(dataset, type, in_memory, from, H5P_DEFAULT, stored));
  for (size_t i = 0; stored && i < count; i++) {
    char *text = variable ? ((char **)stored)[i] : (char *)stored + i * size;
    if (scope->status == WEFT_OK)
      h5_try(scope, weft_explain(text_copy(to + i * bytes, bytes, text ? text : "",
                                           variable ? strlen(text ? text : "") : size),
                                 "it needs a larger `max_text`"));
    if (variable) H5free_memory(text);
  }
  free(stored);
}

weft_status values_read(hid_t dataset, const weft_column *value, uint64_t first, uint64_t count,
                        void *to) {
  if (count == 0) return WEFT_OK;
  h5_scope scope;
  h5_enter(&scope);
  const extents start = {{first}}, sizes = values_extents(value, count);
  hid_t from = h5_own(&scope, H5Dget_space(dataset));
  hid_t in_memory = h5_own(&scope, H5Screate_simple(1 + value->rank, sizes.of, NULL));
  if (!h5_ok(&scope, H5Sselect_hyperslab(from, H5S_SELECT_SET, start.of, NULL, sizes.of, NULL)))
    return h5_leave(&scope);
  if (value->text)
    read_texts(&scope, dataset, from, in_memory, value->text, to);
  else
    h5_ok(&scope, H5Dread(dataset, h5_type(value->type), in_memory, from, H5P_DEFAULT, to));
  return h5_leave(&scope);
}
