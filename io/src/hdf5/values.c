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

weft_status values_describe_shape(const hsize_t *sizes, int rank, arena *memory,
                                  weft_column *value) {
  uint32_t *shape = NULL;
  if (rank > WEFT_MAX_RANK) return weft_fail(WEFT_ERROR_DATA, "it has too many dimensions");
  if (rank > 0) WEFT_TRY(ARENA_NEW(memory, shape, rank));
  for (int d = 0; d < rank; d++) shape[d] = (uint32_t)WEFT_MIN(sizes[d], UINT32_MAX);
  value->rank = (uint8_t)rank;
  value->shape = shape;
  return weft_column_check(value) == WEFT_OK ? WEFT_OK : WEFT_ERROR_DATA;
}

bool text_copy(char *to, size_t bytes, const char *from, size_t size) {
  size_t length = strnlen(from, size);
  if (length > bytes) return false;
  memset(mempcpy(to, from, length), 0, bytes - length);
  return true;
}
