#include "memory/table_buffer.h"

#include <string.h>

/* A GPU reads 128 bytes at a time. Even an empty array takes that, so each has its own address. */
static size_t padded(size_t bytes) {
  return (bytes / 128 + 1) * 128;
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
  WEFT_FOR_ROW_BUFFERS(buffer, table->schema) bytes += padded(self->allocated_rows * buffer.width);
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
  WEFT_FOR_ROW_BUFFERS(buffer, table->schema)
    weft_buffer_set(table, buffer, next_array(self, self->allocated_rows, buffer.width));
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
  const weft_table *table = &(*made)->table;
  memset((*made)->block, 0, (*made)->block_bytes);
  WEFT_FOR_ROW_BUFFERS(buffer, table->schema)
    if (buffer.blank)
      memset(weft_buffer_at(table, buffer, 0), buffer.blank, weft_buffer_bytes(table, buffer));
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
  WEFT_FOR_LIST_BUFFERS(buffer, table->schema) {
    weft_column_data *list = &table->columns[buffer.column];
    list->capacity = span_of(list, table->capacity).end;
  }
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
  for (uint32_t c = 0; c < whole->schema->column_count; c++) table->columns[c] = whole->columns[c];
  WEFT_FOR_ROW_BUFFERS(buffer, whole->schema)
    weft_buffer_set(table, buffer, weft_buffer_at(whole, buffer, row));
  WEFT_FOR_LIST_BUFFERS(buffer, whole->schema)
    WEFT_TRY(narrow_list(in, &table->columns[buffer.column], table->capacity, buffer.width));
  return WEFT_OK;
}

static weft_status too_many(uint64_t count, const char *what) {
  if (count <= WEFT_MAX_ROWS) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MEMORY, "a table would have more than %u %s", WEFT_MAX_ROWS, what);
}

weft_status table_buffer_pack(const scoped_allocator *in, const weft_table *from,
                              const uint8_t *passed, table_buffer **made) {
  const uint32_t *offsets = from->offsets;
  weft_table shape = *from;
  shape.capacity = 0;
  for (uint32_t e = 0; e < from->events; e++)
    shape.capacity += passed[e] ? offsets[e + 1] - offsets[e] : 0;
  WEFT_TRY(table_buffer_create(in, &shape, NULL, made));
  weft_table *to = &(*made)->table;
  WEFT_FOR_LIST_BUFFERS(buffer, from->schema) {
    uint64_t values = 0;
    for (uint32_t e = 0; e < from->events; e++)
      if (passed[e])
        values += weft_list_values(&from->columns[buffer.column], offsets[e],
                                   offsets[e + 1] - offsets[e]);
    WEFT_TRY(too_many(values, "values in a list column"));
    WEFT_TRY(scope_allocate(in, values * buffer.width, &to->columns[buffer.column].values));
  }
  to->offsets[0] = 0;
  for (uint32_t e = 0; e < from->events; e++) {
    const uint32_t rows = passed[e] ? offsets[e + 1] - offsets[e] : 0;
    if (rows) weft_copy_rows(to, to->offsets[e], from, offsets[e], rows);
    to->offsets[e + 1] = to->offsets[e] + rows;
  }
  return WEFT_OK;
}

void table_blank_rows(const weft_table *table, const uint8_t *passed) {
  WEFT_FOR_ROW_BUFFERS(buffer, table->schema)
    for (uint32_t e = 0; e < table->events; e++)
      if (!passed[e]) memset(weft_buffer_at(table, buffer, e), buffer.blank, buffer.width);
}

weft_status table_buffer_move(const scoped_allocator *in, table_buffer *self, uint32_t rows) {
  weft_table *table = &self->table, shape = *table;
  shape.capacity = rows;
  table_buffer *larger;
  WEFT_TRY(table_buffer_create(in, &shape, NULL, &larger));
  if (table->offsets)
    memcpy(larger->table.offsets, table->offsets, ((size_t)table->events + 1) * sizeof(uint32_t));
  WEFT_FOR_ROW_BUFFERS(buffer, table->schema)
    memcpy(weft_buffer_at(&larger->table, buffer, 0), weft_buffer_at(table, buffer, 0),
           weft_buffer_bytes(table, buffer));
  self->block = larger->block;
  self->block_bytes = 0;
  self->allocated_rows = rows;
  lay_out(self);
  return WEFT_OK;
}

static weft_status join_values(const scoped_allocator *in, weft_table *table, weft_buffer values,
                               table_buffer *const *parts) {
  const uint32_t c = values.column;
  weft_column_data *list = &table->columns[c];
  uint64_t total = 0;
  for (uint32_t e = 0; e < table->events; e++)
    total += parts[e] ? parts[e]->table.columns[c].capacity : 0;
  WEFT_TRY(too_many(total, "values in a list column"));
  WEFT_TRY(scope_allocate(in, total * values.width, &list->values));
  for (uint32_t e = 0; e < table->events; e++) {
    if (!parts[e] || !parts[e]->table.columns[c].capacity) continue;
    const weft_table *part = &parts[e]->table;
    memcpy(weft_buffer_at(table, values, list->capacity), part->columns[c].values,
           weft_buffer_bytes(part, values));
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
  WEFT_FOR_ROW_BUFFERS(buffer, table->schema) {
    char *to = weft_buffer_at(table, buffer, row);
    if (part)
      memcpy(to, weft_buffer_at(&part->table, buffer, 0), rows * buffer.width);
    else
      memset(to, buffer.blank, rows * buffer.width);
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
  WEFT_FOR_LIST_BUFFERS(buffer, table->schema) WEFT_TRY(join_values(in, table, buffer, parts));
  return WEFT_OK;
}
