/* Copying rows between tables in host memory. */
#include <assert.h>
#include <string.h>
#include <weft/internal/tables.h>

uint64_t weft_list_values(const weft_column_data *list, uint32_t first, uint32_t rows) {
  uint64_t count = 0;
  for (uint32_t r = 0; r < rows; r++) count += list->length[first + r];
  return count;
}

static void copy_entries(const weft_table *to, weft_buffer target, size_t at,
                         const weft_table *from, weft_buffer source, weft_span entries) {
  if (entries.count)
    memcpy(weft_buffer_at(to, target, at), weft_buffer_at(from, source, entries.first),
           entries.count * source.width);
}

/* The buffer of `from` with the values of column `c` of `to`. */
static weft_buffer counterpart(const weft_table *from, const weft_table *to, uint32_t c) {
  int found = to->schema == from->schema
                  ? (int)c
                  : weft_schema_find(from->schema, to->schema->columns[c].name);
  assert(found >= 0);
  return weft_value_buffer(from->schema, (uint32_t)found);
}

void weft_copy_rows(weft_table *to, uint32_t at, const weft_table *from, uint32_t first,
                    uint32_t rows) {
  for (uint32_t c = 0; c < to->schema->column_count; c++) {
    weft_buffer target = weft_value_buffer(to->schema, c), source = counterpart(from, to, c);
    if (target.role == WEFT_ROW_VALUES) {
      copy_entries(to, target, at, from, source, (weft_span){first, rows});
      continue;
    }
    weft_column_data *list = &to->columns[c];
    for (uint32_t r = 0; r < rows; r++) {
      weft_span values = weft_values_of_row(from, source, first + r);
      copy_entries(to, target, list->capacity, from, source, values);
      list->start[at + r] = list->capacity;
      list->length[at + r] = values.count;
      list->capacity += values.count;
    }
  }
}

static weft_status allocate(arena *memory, weft_table *table, weft_buffer buffer, size_t entries) {
  void *address = arena_alloc(memory, entries, buffer.width);
  weft_buffer_set(table, buffer, address);
  return weft_allocated(address);
}

weft_status weft_table_allocate(arena *memory, weft_table *table) {
  if (table->extent == WEFT_ROWS)
    WEFT_TRY(ARENA_NEW(memory, table->offsets, (size_t)table->events + 1));
  WEFT_TRY(ARENA_NEW(memory, table->columns, table->schema->column_count));
  WEFT_FOR_ROW_BUFFERS(buffer, table->schema)
    WEFT_TRY(allocate(memory, table, buffer, table->capacity));
  return WEFT_OK;
}

weft_status weft_table_clone(arena *memory, const weft_table *from, const weft_schema *schema,
                             weft_table *to) {
  assert(from->extent == WEFT_NO_EVENTS);
  weft_table copy = {schema, WEFT_NO_EVENTS, .capacity = from->capacity};
  WEFT_TRY(weft_table_allocate(memory, &copy));
  WEFT_FOR_LIST_BUFFERS(buffer, schema) {
    const weft_column_data *list = &from->columns[counterpart(from, &copy, buffer.column).column];
    uint64_t values = weft_list_values(list, 0, from->capacity);
    if (values > WEFT_MAX_ROWS)
      return weft_fail(WEFT_ERROR_DATA, "its column '%s' has too many values",
                       schema->columns[buffer.column].name);
    WEFT_TRY(allocate(memory, &copy, buffer, values));
  }
  weft_copy_rows(&copy, 0, from, 0, from->capacity);
  for (uint32_t c = 0; c < schema->column_count; c++) {
    weft_buffer values = weft_value_buffer(schema, c);
    weft_values_tidy(&schema->columns[c], copy.columns[c].values,
                     weft_buffer_bytes(&copy, values) / values.width);
  }
  *to = copy;
  return WEFT_OK;
}
