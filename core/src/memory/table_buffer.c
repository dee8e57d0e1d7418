#include "memory/table_buffer.h"

#include <string.h>

/* A GPU reads 128 bytes at a time. Even an empty array takes that, so each has its own address. */
static size_t padded(size_t bytes) {
  return (bytes / 128 + 1) * 128;
}

row_array row_array_of(const weft_table *table, uint32_t index) {
  const weft_column *column = &table->schema->columns[index / 2];
  const weft_column_data *data = &table->columns[index / 2];
  if (column->list)
    return (row_array){(char *)(index % 2 ? data->length : data->start), sizeof(uint32_t)};
  return (row_array){data->values, index % 2 ? 0 : weft_type_size(column->type)};
}

size_t value_bytes(const weft_table *table, uint32_t column) {
  return table->columns[column].capacity * weft_type_size(table->schema->columns[column].type);
}

static weft_status describe(scope *in, const weft_table *shape, table_buffer **made) {
  size_t bytes = sizeof(table_buffer) + shape->schema->column_count * sizeof(weft_column_data);
  WEFT_TRY(weft_allocated(*made = arena_alloc(&in->notes, 1, bytes)));
  (*made)->table = *shape;
  (*made)->table.columns = (weft_column_data *)(*made + 1);
  return WEFT_OK;
}

static bool has_own_offsets(const table_buffer *self) {
  return self->table.extent == WEFT_ROWS && !self->shares_offsets;
}

static size_t measure_block(const table_buffer *self) {
  const weft_table *table = &self->table;
  size_t bytes = has_own_offsets(self) ? padded(((size_t)table->events + 1) * sizeof(uint32_t)) : 0;
  for (uint32_t i = 0; i < row_array_count(table); i++) {
    size_t width = row_array_of(table, i).width;
    if (width) bytes += padded(self->allocated_rows * width);
  }
  return bytes;
}

static void *next_array(table_buffer *self, size_t entries, size_t width) {
  void *array = self->block + self->block_bytes;
  self->block_bytes += padded(entries * width);
  return array;
}

static void lay_out(table_buffer *self) {
  weft_table *table = &self->table;
  if (has_own_offsets(self))
    table->offsets = next_array(self, (size_t)table->events + 1, sizeof(uint32_t));
  for (uint32_t c = 0; c < table->schema->column_count; c++) {
    const weft_column *column = &table->schema->columns[c];
    if (column->list) {
      table->columns[c].start = next_array(self, self->allocated_rows, sizeof(uint32_t));
      table->columns[c].length = next_array(self, self->allocated_rows, sizeof(uint32_t));
    } else {
      table->columns[c].values =
          next_array(self, self->allocated_rows, weft_type_size(column->type));
    }
  }
}

weft_status table_buffer_create(const scoped_allocator *in, const weft_table *shape,
                                uint32_t *offsets, table_buffer **made) {
  table_buffer *self;
  WEFT_TRY(describe(in->scope, shape, &self));
  self->table.offsets = offsets;
  self->shares_offsets = offsets != NULL;
  self->allocated_rows = shape->capacity;
  WEFT_TRY(scope_allocate(in, measure_block(self), &self->block));
  lay_out(self);
  *made = self;
  return WEFT_OK;
}

weft_status table_keep_columns(scope *in, const weft_schema *schema, const weft_table **table) {
  const weft_table *whole = *table;
  weft_table shape = *whole;
  shape.schema = schema;
  table_buffer *part;
  WEFT_TRY(describe(in, &shape, &part));
  for (uint32_t c = 0; c < schema->column_count; c++)
    part->table.columns[c] =
        whole->columns[weft_schema_find(whole->schema, schema->columns[c].name)];
  *table = &part->table;
  return WEFT_OK;
}

weft_status table_buffer_create_empty(const scoped_allocator *in, const weft_table *shape,
                                      table_buffer **made) {
  weft_table empty = *shape;
  if (shape->extent != WEFT_NO_EVENTS)
    empty.capacity = shape->extent == WEFT_ROWS ? 0 : shape->events;
  WEFT_TRY(table_buffer_create(in, &empty, NULL, made));
  memset((*made)->block, 0, (*made)->block_bytes);
  return WEFT_OK;
}

typedef struct {
  uint32_t begin, end;
} span;

/* The values that a list's rows use. */
static span span_of(const weft_column_data *list, uint32_t rows) {
  span used = {UINT32_MAX, 0};
  for (uint32_t r = 0; r < rows; r++) {
    used.begin = WEFT_MIN(used.begin, list->length[r] ? list->start[r] : UINT32_MAX);
    used.end = WEFT_MAX(used.end, list->length[r] ? list->start[r] + list->length[r] : 0);
  }
  used.begin = WEFT_MIN(used.begin, used.end);
  return used;
}

weft_status table_buffer_check_offsets(const table_buffer *self) {
  weft_table bare = self->table;
  bare.schema = &(weft_schema){0};
  return weft_table_check(&bare) == WEFT_OK ? WEFT_OK : WEFT_ERROR_MISUSE;
}

weft_status table_buffer_trim(table_buffer *self) {
  weft_table *table = &self->table;
  if (weft_table_check(table) != WEFT_OK) return WEFT_ERROR_MISUSE;
  table->capacity = weft_rows(*table);
  for (uint32_t c = 0; c < table->schema->column_count; c++)
    if (table->schema->columns[c].list)
      table->columns[c].capacity = span_of(&table->columns[c], table->capacity).end;
  return WEFT_OK;
}

/* Leaves out the values before and after the rows, so that a copy to a device does too. */
static weft_status narrow_list(const scoped_allocator *in, weft_column_data *list, uint32_t rows,
                               size_t size) {
  span used = span_of(list, rows);
  uint32_t *start;
  WEFT_TRY(scope_allocate(in, rows * sizeof *start, &start));
  for (uint32_t r = 0; r < rows; r++) start[r] = list->length[r] ? list->start[r] - used.begin : 0;
  list->start = start;
  if (used.begin) list->values = (char *)list->values + used.begin * size;
  list->capacity = used.end - used.begin;
  return WEFT_OK;
}

weft_status table_buffer_slice(const scoped_allocator *in, const weft_table *whole, uint32_t first,
                               uint32_t count, table_buffer **made) {
  WEFT_TRY(describe(in->scope, whole, made));
  weft_table *table = &(*made)->table;
  uint32_t row = weft_first_row(whole, first);
  table->events = count;
  table->capacity = weft_first_row(whole, first + count) - row;
  if (whole->offsets) {
    WEFT_TRY(scope_allocate(in, ((size_t)count + 1) * sizeof(uint32_t), &table->offsets));
    for (uint32_t e = 0; e <= count; e++) table->offsets[e] = whole->offsets[first + e] - row;
  }
  for (uint32_t c = 0; c < whole->schema->column_count; c++) {
    weft_column_data *data = &table->columns[c];
    size_t size = weft_type_size(whole->schema->columns[c].type);
    *data = whole->columns[c];
    if (whole->schema->columns[c].list) {
      data->start += row;
      data->length += row;
      WEFT_TRY(narrow_list(in, data, table->capacity, size));
    } else {
      data->values = (char *)data->values + row * size;
    }
  }
  return WEFT_OK;
}

static weft_status too_many(uint64_t count, const char *what) {
  if (count <= WEFT_MAX_ROWS) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MEMORY, "a table would have more than %u %s", WEFT_MAX_ROWS, what);
}

static weft_status join_values(const scoped_allocator *in, weft_table *table, uint32_t c,
                               table_buffer *const *parts) {
  weft_column_data *list = &table->columns[c];
  size_t size = weft_type_size(table->schema->columns[c].type);
  uint64_t total = 0;
  for (uint32_t e = 0; e < table->events; e++)
    total += parts[e] ? parts[e]->table.columns[c].capacity : 0;
  WEFT_TRY(too_many(total, "values in a list column"));
  WEFT_TRY(scope_allocate(in, total * size, &list->values));
  for (uint32_t e = 0; e < table->events; e++) {
    if (!parts[e] || !parts[e]->table.columns[c].capacity) continue;
    const weft_table *part = &parts[e]->table;
    memcpy((char *)list->values + list->capacity * size, part->columns[c].values,
           value_bytes(part, c));
    for (uint32_t r = weft_first_row(table, e); r < weft_first_row(table, e + 1); r++)
      list->start[r] += list->capacity;
    list->capacity += part->columns[c].capacity;
  }
  return WEFT_OK;
}

static uint32_t rows_of_part(const weft_table *shape, const table_buffer *part) {
  if (shape->extent == WEFT_PER_EVENT) return 1;
  return part ? part->table.capacity : 0;
}

static void copy_part(weft_table *table, uint32_t row, uint32_t rows, const table_buffer *part) {
  for (uint32_t i = 0; i < row_array_count(table); i++) {
    row_array to = row_array_of(table, i);
    if (part)
      memcpy(to.data + row * to.width, row_array_of(&part->table, i).data, rows * to.width);
    else
      memset(to.data + row * to.width, 0, rows * to.width);
  }
}

weft_status table_buffer_join(const scoped_allocator *in, const weft_table *shape,
                              table_buffer *const *parts, table_buffer **made) {
  uint64_t total = 0;
  for (uint32_t e = 0; e < shape->events; e++) total += rows_of_part(shape, parts[e]);
  WEFT_TRY(too_many(total, "rows"));
  weft_table joined = *shape;
  joined.capacity = (uint32_t)total;
  WEFT_TRY(table_buffer_create(in, &joined, NULL, made));

  weft_table *table = &(*made)->table;
  if (table->offsets) table->offsets[0] = 0;
  for (uint32_t e = 0, row = 0; e < table->events; e++) {
    uint32_t rows = rows_of_part(shape, parts[e]);
    copy_part(table, row, rows, parts[e]);
    row += rows;
    if (table->offsets) table->offsets[e + 1] = row;
  }
  for (uint32_t c = 0; c < table->schema->column_count; c++)
    if (table->schema->columns[c].list) WEFT_TRY(join_values(in, table, c, parts));
  return WEFT_OK;
}
