#include "memory/transfer.h"

#include "memory/reshape.h"

/* A few unused rows cost less to copy than a copy per column does. */
enum { SPARE_ROWS_WORTH_COPYING = 1024 };

/* The same for the gaps between lists, against a kernel that closes them. */
enum { SPARE_VALUES_WORTH_COPYING = 4096 };

static size_t offset_bytes(const weft_table *table) {
  return table->offsets ? ((size_t)table->events + 1) * sizeof(uint32_t) : 0;
}

static weft_status upload_block(const scoped_allocator *device, weft_stream *stream,
                                const table_buffer *from, table_buffer **to) {
  weft_table shape = from->table;
  shape.capacity = from->allocated_rows;
  WEFT_TRY(table_buffer_create(device, &shape, NULL, to));
  (*to)->table.capacity = from->table.capacity;
  return weft_copy_to_device(stream, (*to)->block, from->block, from->block_bytes);
}

static weft_status upload_arrays(const scoped_allocator *device, weft_stream *stream,
                                 const weft_table *from, table_buffer **to) {
  WEFT_TRY(table_buffer_create(device, from, NULL, to));
  const weft_table *copy = &(*to)->table;
  WEFT_TRY(weft_copy_to_device(stream, copy->offsets, from->offsets, offset_bytes(from)));
  WEFT_FOR_ROW_BUFFERS(buffer, from->schema)
    WEFT_TRY(weft_copy_to_device(stream, weft_buffer_at(copy, buffer, 0),
                                 weft_buffer_at(from, buffer, 0), weft_buffer_bytes(from, buffer)));
  return WEFT_OK;
}

weft_status table_upload(const scoped_allocator *device, weft_stream *stream,
                         const table_buffer *from, table_buffer **to) {
  const weft_table *table = &from->table;
  bool whole = from->block && !from->shares_offsets &&
               from->allocated_rows - table->capacity <= SPARE_ROWS_WORTH_COPYING;
  table_buffer *copy;
  WEFT_TRY(whole ? upload_block(device, stream, from, &copy)
                 : upload_arrays(device, stream, table, &copy));
  WEFT_FOR_LIST_BUFFERS(buffer, table->schema) {
    weft_column_data *list = &copy->table.columns[buffer.column];
    size_t bytes = weft_buffer_bytes(table, buffer);
    list->capacity = table->columns[buffer.column].capacity;
    WEFT_TRY(scope_allocate(device, bytes, &list->values));
    WEFT_TRY(weft_copy_to_device(stream, list->values, weft_buffer_at(table, buffer, 0), bytes));
  }
  *to = copy;
  return WEFT_OK;
}

static weft_status fetch_offsets(download *self, const scoped_allocator *host, weft_stream *stream,
                                 const weft_table *from) {
  self->stage = DOWNLOAD_OFFSETS;
  WEFT_TRY(scope_allocate(host, offset_bytes(from), &self->offsets));
  return weft_copy_to_host(stream, self->offsets, from->offsets, offset_bytes(from));
}

static weft_status fetch_rows(download *self, const scoped_allocator *host, weft_stream *stream,
                              const weft_table *from) {
  self->stage = weft_has_lists(from->schema) ? DOWNLOAD_ROWS : DOWNLOAD_LAST;
  weft_table shape = *from;
  shape.offsets = self->offsets;
  shape.capacity = weft_rows(shape);
  if (shape.capacity > from->capacity)
    return weft_fail(WEFT_ERROR_MISUSE, "it has %u rows but room for %u", shape.capacity,
                     from->capacity);
  WEFT_TRY(table_buffer_create(host, &shape, self->offsets, &self->copy));
  const weft_table *copy = &self->copy->table;
  WEFT_FOR_ROW_BUFFERS(buffer, from->schema)
    WEFT_TRY(weft_copy_to_host(stream, weft_buffer_at(copy, buffer, 0),
                               weft_buffer_at(from, buffer, 0), weft_buffer_bytes(copy, buffer)));
  return WEFT_OK;
}

static bool is_mostly_gaps(const weft_column_data *list, uint32_t rows) {
  uint64_t used = 0;
  for (uint32_t r = 0; r < rows; r++) used += list->length[r];
  return 2 * used + SPARE_VALUES_WORTH_COPYING < list->capacity;
}

static weft_status fetch_values(download *self, const scoped_allocator *host,
                                const scoped_allocator *device, weft_stream *stream,
                                const weft_table *from) {
  weft_table *copy = &self->copy->table;
  for (uint32_t c = 0; c < from->schema->column_count; c++)
    copy->columns[c].capacity = from->columns[c].capacity;
  WEFT_TRY(table_buffer_trim(self->copy));
  self->stage = DOWNLOAD_LAST;
  WEFT_FOR_LIST_BUFFERS(buffer, from->schema) {
    weft_column_data *list = &copy->columns[buffer.column];
    if (!list->capacity) continue;
    void *values = weft_buffer_at(from, buffer, 0);
    if (is_mostly_gaps(list, copy->capacity))
      WEFT_TRY(list_pack(device, stream, from, buffer, copy, &values));
    WEFT_TRY(scope_allocate(host, weft_buffer_bytes(copy, buffer), &list->values));
    WEFT_TRY(weft_copy_to_host(stream, list->values, values, weft_buffer_bytes(copy, buffer)));
  }
  return WEFT_OK;
}

weft_status download_advance(download *self, const scoped_allocator *host,
                             const scoped_allocator *device, weft_stream *stream) {
  const weft_table *from = self->from;
  if (self->stage == DOWNLOAD_NEW && from->offsets) return fetch_offsets(self, host, stream, from);
  if (self->stage < DOWNLOAD_ROWS) return fetch_rows(self, host, stream, from);
  return fetch_values(self, host, device, stream, from);
}
