/* Copying rows between tables in host memory. */
#include <assert.h>
#include <string.h>
#include <weft/internal/tables.h>

uint64_t weft_list_values(const weft_column_data *list, uint32_t first, uint32_t rows) {
  uint64_t count = 0;
  for (uint32_t r = 0; r < rows; r++) count += list->length[first + r];
  return count;
}

static void copy_values(weft_column_data *to, size_t at, const weft_column_data *from, size_t first,
                        size_t count, size_t size) {
  if (count)
    memcpy((char *)to->values + at * size, (char *)from->values + first * size, count * size);
}

void weft_copy_rows(weft_table *to, uint32_t at, const weft_table *from, uint32_t first,
                    uint32_t rows) {
  for (uint32_t c = 0; c < to->schema->column_count; c++) {
    const weft_column *column = &to->schema->columns[c];
    int found = to->schema == from->schema ? (int)c : weft_schema_find(from->schema, column->name);
    assert(found >= 0);
    const weft_column_data *source = &from->columns[found];
    weft_column_data *target = &to->columns[c];
    size_t size = weft_type_size(column->type);
    if (!column->list) {
      copy_values(target, at, source, first, rows, size);
      continue;
    }
    for (uint32_t r = 0; r < rows; r++) {
      uint32_t length = source->length[first + r];
      copy_values(target, target->capacity, source, source->start[first + r], length, size);
      target->start[at + r] = target->capacity;
      target->length[at + r] = length;
      target->capacity += length;
    }
  }
}
