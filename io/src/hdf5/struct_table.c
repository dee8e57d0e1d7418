#include "struct_table.h"

#include <string.h>

static weft_status write_column(hid_t file, const char *path, const struct_column *column,
                                arena *memory, const char *rows, size_t row_size, uint32_t count) {
  WEFT_TRY(weft_allocated(path));
  size_t size = weft_type_size(column->type);
  for (uint32_t i = 0; column->text && i < count; i++)
    size = WEFT_MAX(size, strlen(*(char *const *)(rows + i * row_size + column->offset)) + 1);
  char *values;
  WEFT_TRY(ARENA_NEW(memory, values, count * size));
  for (uint32_t i = 0; i < count; i++) {
    const void *value = rows + i * row_size + column->offset;
    if (column->text) value = *(char *const *)value;
    memcpy(values + i * size, value, column->text ? strlen(value) + 1 : size);
  }
  h5_scope scope;
  h5_enter(&scope);
  hid_t type = column->text ? h5_text_type(&scope, size) : h5_type(column->type);
  hid_t array = h5_create_array(&scope, file, path, type, WEFT_MAX(count, 1), true);
  h5_ok(&scope, H5Dset_extent(array, &(hsize_t){count}));
  h5_ok(&scope, H5Dwrite(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  h5_ok(&scope, H5Dflush(array));
  return h5_leave(&scope);
}

weft_status struct_table_write(hid_t file, const char *path, const struct_table *table,
                               arena *memory, const void *rows, uint32_t count) {
  const char *names = "";
  for (size_t c = 0; c < table->column_count; c++) {
    const struct_column *column = &table->columns[c];
    WEFT_TRY(write_column(file, arena_print(memory, "%s/%s", path, column->name), column, memory,
                          rows, table->row_size, count));
    WEFT_TRY(weft_allocated(names = arena_print(memory, "%s,%s", names, column->name)));
  }
  const char *datatype = arena_print(memory, "table{%s}", names + 1);
  WEFT_TRY(weft_allocated(datatype));
  return h5_set_text(file, path, "datatype", datatype);
}

typedef struct {
  char *values;
  size_t size; /* of each; a text ends with a null byte within it */
  uint64_t count;
} stored_column;

static weft_status read_column(hid_t file, const char *path, const struct_column *column,
                               arena *memory, stored_column *stored) {
  WEFT_TRY(weft_allocated(path));
  h5_scope scope;
  h5_enter(&scope);
  hid_t array = h5_own(&scope, H5Dopen2(file, path, H5P_DEFAULT));
  hid_t type = column->text
                   ? h5_text_type(&scope, H5Tget_size(h5_own(&scope, H5Dget_type(array))) + 1)
                   : h5_type(column->type);
  stored->count = h5_length(&scope, array);
  stored->size = H5Tget_size(type);
  if (scope.status == WEFT_OK && stored->count > UINT32_MAX)
    h5_try(&scope, weft_fail(WEFT_ERROR_DATA, "it has the wrong length"));
  if (scope.status == WEFT_OK &&
      h5_try(&scope,
             weft_allocated(stored->values = arena_alloc(memory, stored->count, stored->size))))
    h5_ok(&scope, H5Dread(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, stored->values));
  return weft_explain(h5_leave(&scope), "%s", path);
}

weft_status struct_table_read(hid_t file, const char *path, const struct_table *table,
                              arena *memory, void *rows, uint32_t *count) {
  char *structs = NULL;
  for (size_t c = 0; c < table->column_count; c++) {
    const struct_column *column = &table->columns[c];
    stored_column stored = {0};
    WEFT_TRY(read_column(file, arena_print(memory, "%s/%s", path, column->name), column, memory,
                         &stored));
    if (c == 0) {
      *count = (uint32_t)stored.count;
      WEFT_TRY(weft_allocated(structs = arena_alloc(memory, *count, table->row_size)));
    }
    if (stored.count != *count)
      return weft_fail(WEFT_ERROR_DATA, "%s/%s: it has the wrong length", path, column->name);
    for (uint32_t i = 0; stored.values && i < *count; i++) {
      const char *value = stored.values + i * stored.size;
      memcpy(structs + i * table->row_size + column->offset,
             column->text ? (const void *)&value : value,
             column->text ? sizeof value : stored.size);
    }
  }
  memcpy(rows, &structs, sizeof structs);
  return WEFT_OK;
}
