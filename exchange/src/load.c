/* Copying some events of a piece into a batch. */
#include <assert.h>
#include <weft/output.h>

#include "piece.h"

typedef struct {
  const char *bytes;
  size_t size;
} string;

static string string_at(const placed_column *from, int64_t item) {
  const void *const *buffers = from->items->buffers;
  if (from->type.layout == AS_IS) {
    const size_t width = from->type.value.text;
    const char *bytes = (const char *)buffers[1] + (size_t)item * width;
    return (string){bytes, strnlen(bytes, width)};
  }
  if (from->type.layout == STRING_VIEWS) {
    enum { SIZE, START, BUFFER, OFFSET, WORDS, LONGEST_INLINE = 12 };
    const int32_t *view = (const int32_t *)buffers[1] + item * WORDS;
    return (string){view[SIZE] <= LONGEST_INLINE
                        ? (const char *)&view[START]
                        : (const char *)buffers[2 + view[BUFFER]] + view[OFFSET],
                    (size_t)view[SIZE]};
  }
  const arrow_offsets offsets = {buffers[1], from->type.layout == STRINGS ? 4 : 8};
  const int64_t begin = offset_at(offsets, item), size = offset_at(offsets, item + 1) - begin;
  return (string){size ? (const char *)buffers[2] + begin : "", (size_t)size};
}

static weft_status copy_texts(const arrow_column *column, const placed_column *from, int64_t first,
                              size_t count, char *to) {
  const size_t width = column->value.text;
  memset(to, 0, count * width);
  for (size_t i = 0; i < count; i++) {
    const string text = string_at(from, first + (int64_t)i);
    if (text.size > width)
      return weft_fail(
          WEFT_ERROR_DATA,
          "the column '%s' has a text of %zu bytes, and is read at %zu; see `max_text`",
          column->title, text.size, width);
    memcpy(to + i * width, text.bytes, text.size);
  }
  return WEFT_OK;
}

static weft_status copy_values(const arrow_column *column, const placed_column *from, int64_t value,
                               size_t values, void *to) {
  if (values == 0) return WEFT_OK;
  const size_t each = weft_value_items(&column->value), count = values * each;
  const int64_t first = from->shift + value * (int64_t)each;
  if (column->value.text) return copy_texts(column, from, first, count, to);
  const uint8_t *items = from->items->buffers[1];
  if (from->type.layout == BITS) {
    for (size_t i = 0, bit = (size_t)first; i < count; i++, bit++)
      ((uint8_t *)to)[i] = items[bit / 8] >> bit % 8 & 1;
    return WEFT_OK;
  }
  const weft_type stored = from->type.value.type, wanted = column->value.type;
  items += (size_t)first * weft_type_size(stored);
  if (stored == wanted) memcpy(to, items, count * weft_type_size(stored));
  for (size_t i = 0; stored != wanted && i < count; i++) {
    if (weft_value_convert(stored, items, i, wanted, to)) continue;
    char text[WEFT_VALUE_TEXT];
    weft_value_print(stored, items, i, text);
    return weft_fail(WEFT_ERROR_DATA, "the column '%s' is read as %s, which cannot hold the %s",
                     column->title, weft_type_name(wanted), text);
  }
  return WEFT_OK;
}

/* Writes `count` offsets from `first` on, less the first of them. */
static void copy_offsets(uint32_t *restrict to, arrow_offsets from, int64_t first, size_t count) {
  const uint32_t base = (uint32_t)offset_at(from, first);
  const uint32_t *narrow = (const uint32_t *)from.data;
  const uint64_t *wide = (const uint64_t *)from.data;
  if (from.width == 4)
    for (size_t i = 0; i < count; i++) to[i] = narrow[(size_t)first + i] - base;
  else
    for (size_t i = 0; i < count; i++) to[i] = (uint32_t)wide[(size_t)first + i] - base;
}

static bool has_offsets(const weft_table *table, arrow_offsets from, int64_t first) {
  assert(table->offsets);
  const uint32_t base = (uint32_t)offset_at(from, first), *own = table->offsets;
  const uint32_t *narrow = (const uint32_t *)from.data;
  const uint64_t *wide = (const uint64_t *)from.data;
  uint32_t differing = 0;
  if (from.width == 4)
    for (size_t i = 0; i <= table->events; i++)
      differing |= own[i] ^ (narrow[(size_t)first + i] - base);
  else
    for (size_t i = 0; i <= table->events; i++)
      differing |= own[i] ^ ((uint32_t)wide[(size_t)first + i] - base);
  return !differing;
}

/* Null unless the batch can use the values where they are. A GPU is fed faster from pinned memory.
 */
static const char *values_in_place(const weft_context *ctx, const arrow_column *column,
                                   const placed_column *from, int64_t row, uint32_t rows) {
  enum { READABLE_AFTER = 128 };
  const weft_column *value = &column->value;
  if (!rows || value->text || value->boolean || value->type != from->type.value.type ||
      strcmp(weft_provenance_of(ctx)->backend, "cpu") != 0)
    return NULL;
  const int64_t size = (int64_t)weft_type_size(value->type),
                each = (int64_t)weft_value_items(value);
  const int64_t first = from->shift + row * each;
  const int64_t after = from->items->offset + from->items->length - first - rows * each;
  const char *values = (const char *)from->items->buffers[1] + first * size;
  return after * size >= READABLE_AFTER && (uintptr_t)values % (size_t)size == 0 ? values : NULL;
}

static weft_status load_column(weft_context *ctx, const arrow_table *table, uint32_t c,
                               const placed_column *from, int64_t row, weft_table *to) {
  weft_column_data *data = &to->columns[c];
  const arrow_column *column = &table->columns[c];
  if (!column->value.list) {
    const char *values = values_in_place(ctx, column, from, row, to->capacity);
    return values ? weft_borrow_column(ctx, table->port, c, values)
                  : copy_values(column, from, row, to->capacity, data->values);
  }
  const int64_t value = offset_at(from->lists, row);
  const uint64_t values = (uint64_t)(offset_at(from->lists, row + to->capacity) - value);
  WEFT_TRY(weft_put_table_values(ctx, table->port, c, NULL, values));
  for (uint32_t r = 0; r < to->capacity; r++) {
    data->start[r] = (uint32_t)(offset_at(from->lists, row + r) - value);
    data->length[r] = (uint32_t)(offset_at(from->lists, row + r + 1) - value) - data->start[r];
  }
  return copy_values(column, from, value, values, data->values);
}

weft_status arrow_piece_load(const arrow_piece *self, const arrow_mapping *mapping, uint64_t first,
                             weft_context *ctx) {
  const int64_t begin = (int64_t)first, end = begin + weft_events_without_ids(ctx).count;
  for (uint32_t t = 0; t < mapping->table_count; t++) {
    const arrow_table *table = &mapping->tables[t];
    const placed_table *placed = &self->tables[t];
    const int64_t rows = offset_at(placed->rows, end) - offset_at(placed->rows, begin);
    weft_table *to;
    WEFT_TRY(weft_put_table(ctx, table->port, (uint64_t)rows, &to));
    if (to->offsets) copy_offsets(to->offsets, placed->rows, begin, (size_t)to->events + 1);
    for (uint32_t c = 0; c < table->column_count; c++) {
      const placed_column *from = &placed->columns[c];
      if (from->rows.data != placed->rows.data && !has_offsets(to, from->rows, begin))
        return weft_fail(WEFT_ERROR_DATA,
                         "the lists of '%s' and '%s' differ in length, so they are not one table; "
                         "`nanoaod: false` keeps them apart",
                         table->anchor.title, table->columns[c].title);
      WEFT_TRY(load_column(ctx, table, c, from, offset_at(from->rows, begin), to));
    }
  }
  return WEFT_OK;
}

weft_status arrow_piece_ids(const arrow_piece *self, const arrow_mapping *mapping, uint64_t first,
                            uint32_t count, weft_event_id *ids) {
  for (int id = 0; id < ID_COUNT; id++) {
    const placed_column *from = &self->ids[id];
    if (!from->items) continue;
    const weft_type type = from->type.value.type;
    const size_t size = weft_type_size(type);
    const char *item = (const char *)from->items->buffers[1] + (from->shift + first) * size;
    uint64_t most = id == ID_EVENT ? UINT64_MAX : UINT32_MAX, all = 0;
    if (weft_type_is_signed_integer(type)) most &= UINT64_MAX >> (65 - 8 * size);
    for (uint32_t e = 0; e < count; e++, item += size) {
      const uint64_t value = size == 8   ? *(const uint64_t *)item
                             : size == 4 ? *(const uint32_t *)item
                             : size == 2 ? *(const uint16_t *)item
                                         : *(const uint8_t *)item;
      all |= value;
      if (id == ID_RUN) ids[e].run = (uint32_t)value;
      if (id == ID_LUMI) ids[e].lumi = (uint32_t)value;
      if (id == ID_EVENT) ids[e].event = value;
    }
    if (all > most)
      return weft_fail(WEFT_ERROR_DATA,
                       "the column '%s' has an id that is negative or too large; `ids` names "
                       "others, and `ids: {}` none",
                       mapping->ids[id].title);
  }
  return WEFT_OK;
}
