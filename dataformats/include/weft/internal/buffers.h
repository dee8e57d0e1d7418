/* The one description of how columns lie in memory, on the host or a device.
 *
 * A buffer is an array of entries of one width. A column has either one buffer with a value per
 * row; or, if it holds lists, two with a start and a length per row and a third with the values.
 * Code that moves tables goes through their buffers, and need not know what a value means. */
#ifndef WEFT_INTERNAL_BUFFERS_H
#define WEFT_INTERNAL_BUFFERS_H

#include <weft/schema.h>

typedef struct weft_buffer {
  uint32_t column;
  enum { WEFT_ROW_VALUES, WEFT_LIST_STARTS, WEFT_LIST_LENGTHS, WEFT_LIST_VALUES } role;
  size_t width;  /* the bytes of an entry; 0 after the last buffer */
  uint32_t word; /* what `width` and the buffer's address are multiples of: 1, 2, 4 or 8 */
  uint8_t blank; /* each byte of a row that nobody made: zeros, but -1 for a link */
} weft_buffer;

/* The buffers that have an entry per row. */
#define WEFT_FOR_ROW_BUFFERS(buffer, schema)                                                       \
  for (weft_buffer buffer = weft_first_row_buffer(schema, 0); buffer.width;                        \
       buffer = weft_next_row_buffer(schema, buffer))

/* The others, which hold the values of lists: `capacity` entries each. */
#define WEFT_FOR_LIST_BUFFERS(buffer, schema)                                                      \
  for (weft_buffer buffer = weft_next_list_buffer(schema, 0); buffer.width;                        \
       buffer = weft_next_list_buffer(schema, buffer.column + 1))

/* The buffer that has a column's values, per row or in lists. */
static inline weft_buffer weft_value_buffer(const weft_schema *schema, uint32_t c) {
  const weft_column *column = &schema->columns[c];
  return (weft_buffer){c, column->list ? WEFT_LIST_VALUES : WEFT_ROW_VALUES,
                       weft_value_size(column), (uint32_t)weft_type_size(column->type),
                       column->row_of ? 0xFF : 0};
}

static inline weft_buffer weft_first_row_buffer(const weft_schema *schema, uint32_t c) {
  if (c == schema->column_count) return (weft_buffer){0};
  if (!schema->columns[c].list) return weft_value_buffer(schema, c);
  return (weft_buffer){c, WEFT_LIST_STARTS, sizeof(uint32_t), sizeof(uint32_t), 0};
}

static inline weft_buffer weft_next_row_buffer(const weft_schema *schema, weft_buffer buffer) {
  if (buffer.role != WEFT_LIST_STARTS) return weft_first_row_buffer(schema, buffer.column + 1);
  buffer.role = WEFT_LIST_LENGTHS;
  return buffer;
}

static inline weft_buffer weft_next_list_buffer(const weft_schema *schema, uint32_t c) {
  while (c < schema->column_count && !schema->columns[c].list) c++;
  return c < schema->column_count ? weft_value_buffer(schema, c) : (weft_buffer){0};
}

static inline bool weft_has_lists(const weft_schema *schema) {
  return weft_next_list_buffer(schema, 0).width != 0;
}

/* The address of an entry. A buffer with no entries may be null. */
static inline char *weft_buffer_at(const weft_table *table, weft_buffer buffer, size_t index) {
  const weft_column_data *data = &table->columns[buffer.column];
  char *first = buffer.role == WEFT_LIST_STARTS    ? (char *)data->start
                : buffer.role == WEFT_LIST_LENGTHS ? (char *)data->length
                                                   : (char *)data->values;
  return index ? first + index * buffer.width : first;
}

static inline void weft_buffer_set(const weft_table *table, weft_buffer buffer, void *address) {
  weft_column_data *data = &table->columns[buffer.column];
  if (buffer.role == WEFT_LIST_STARTS)
    data->start = address;
  else if (buffer.role == WEFT_LIST_LENGTHS)
    data->length = address;
  else
    data->values = address;
}

/* All that the table has room for. */
static inline size_t weft_buffer_bytes(const weft_table *table, weft_buffer buffer) {
  return buffer.width * (buffer.role == WEFT_LIST_VALUES ? table->columns[buffer.column].capacity
                                                         : table->capacity);
}

/* Some entries of a buffer of values. */
typedef struct weft_span {
  uint32_t first, count;
} weft_span;

/* The values of one row, in host memory. */
static inline weft_span weft_values_of_row(const weft_table *table, weft_buffer values,
                                           uint32_t row) {
  const weft_column_data *data = &table->columns[values.column];
  if (values.role == WEFT_ROW_VALUES) return (weft_span){row, 1};
  return (weft_span){data->length[row] ? data->start[row] : 0, data->length[row]};
}

#endif
