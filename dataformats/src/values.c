/* Checking, tidying, printing, converting and adding the values of host tables. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <weft/internal/tables.h>

static weft_status check_offsets(const weft_table *table) {
  const uint32_t *offsets = table->offsets;
  if (offsets[0] != 0)
    return weft_fail(WEFT_ERROR_DATA, "its offsets begin at %u, not 0", offsets[0]);
  unsigned falls = 0; /* unlike a search, counting vectorises */
  for (size_t e = 0; e < table->events; e++) falls += offsets[e + 1] < offsets[e];
  for (uint32_t e = 0; falls && e < table->events; e++)
    if (offsets[e + 1] < offsets[e])
      return weft_fail(WEFT_ERROR_DATA, "its offsets fall from %u to %u", offsets[e],
                       offsets[e + 1]);
  if (offsets[table->events] > table->capacity)
    return weft_fail(WEFT_ERROR_DATA, "it has %u rows but room for %u", offsets[table->events],
                     table->capacity);
  return WEFT_OK;
}

static weft_status check_lists(const weft_column_data *list, uint32_t rows, const char *name) {
  for (uint32_t r = 0; r < rows; r++)
    if (list->length[r] && (uint64_t)list->start[r] + list->length[r] > list->capacity)
      return weft_fail(WEFT_ERROR_DATA, "row %u of its column '%s' ends beyond the %u values", r,
                       name, list->capacity);
  return WEFT_OK;
}

weft_status weft_table_check(const weft_table *table) {
  if (table->offsets) WEFT_TRY(check_offsets(table));
  WEFT_FOR_LIST_BUFFERS(buffer, table->schema)
    WEFT_TRY(check_lists(&table->columns[buffer.column], weft_rows(*table),
                         table->schema->columns[buffer.column].name));
  return WEFT_OK;
}

void weft_values_tidy(const weft_column *column, void *values, size_t count) {
  const size_t items = count * weft_value_items(column), size = column->text;
  char *bytes = values;
  if (column->boolean)
    for (size_t i = 0; i < items; i++) bytes[i] = (char)(bytes[i] != 0);
  for (size_t i = 0; size && i < items; i++, bytes += size) {
    size_t length = strnlen(bytes, size);
    memset(bytes + length, 0, size - length);
  }
}

void weft_value_print(weft_type type, const void *values, size_t index,
                      char text[WEFT_VALUE_TEXT]) {
#define PRINT(code, c_type, format)                                                                \
  case code: snprintf(text, WEFT_VALUE_TEXT, "%" format, ((const c_type *)values)[index]); break
  switch (type) {
    PRINT(WEFT_U8, uint8_t, PRIu8);
    PRINT(WEFT_U16, uint16_t, PRIu16);
    PRINT(WEFT_U32, uint32_t, PRIu32);
    PRINT(WEFT_U64, uint64_t, PRIu64);
    PRINT(WEFT_I8, int8_t, PRId8);
    PRINT(WEFT_I16, int16_t, PRId16);
    PRINT(WEFT_I32, int32_t, PRId32);
    PRINT(WEFT_I64, int64_t, PRId64);
    PRINT(WEFT_F32, float, ".9g");
    PRINT(WEFT_F64, double, ".17g");
  }
}

void weft_item_print(const weft_column *column, const void *values, size_t index,
                     char text[WEFT_ITEM_TEXT]) {
  const char *item = (const char *)values + index * weft_item_size(column);
  if (column->boolean) {
    snprintf(text, WEFT_ITEM_TEXT, "%s", *item ? "true" : "false");
  } else if (column->text) {
    size_t length = strnlen(item, column->text), most = WEFT_ITEM_TEXT - sizeof "''...";
    snprintf(text, WEFT_ITEM_TEXT, "'%.*s'%s", (int)WEFT_MIN(length, most), item,
             length > most ? "..." : "");
  } else {
    weft_value_print(column->type, values, index, text);
  }
}

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold a value of any type");

static long double value_at(weft_type type, const void *values, size_t index) {
#define LOAD(code, c_type, name)                                                                   \
  case code: return ((const c_type *)values)[index];
  switch (type) { WEFT_TYPES(LOAD) }
  return 0;
}

/* Whether C defines the conversion. */
static bool within_range(long double value, weft_type type) {
  if (type == WEFT_F64) return true;
  if (type == WEFT_F32) return !isfinite(value) || fabsl(value) <= FLT_MAX;
  bool is_signed = weft_type_is_signed_integer(type);
  long double end = ldexpl(1, 8 * (int)weft_type_size(type) - is_signed);
  return value >= (is_signed ? -end : 0) && value < end;
}

bool weft_value_convert(weft_type from_type, const void *from, size_t index, weft_type to_type,
                        void *to) {
  long double value = value_at(from_type, from, index);
  if (!within_range(value, to_type)) return false;
#define STORE(code, c_type, name)                                                                  \
  case code: ((c_type *)to)[index] = (c_type)value; break;
  switch (to_type) { WEFT_TYPES(STORE) }
  bool may_round = from_type == WEFT_F64 && to_type == WEFT_F32;
  return may_round || isnan(value) || value_at(to_type, to, index) == value;
}

/* Integers wrap, as with a device's atomics. Returns whether one did. */
static bool add_values(weft_type type, void *sum, const void *part, size_t count) {
  bool wrapped = false;
#define ADD_INTEGERS(code, c_type)                                                                 \
  case code:                                                                                       \
    for (size_t i = 0; i < count; i++)                                                             \
      wrapped |= __builtin_add_overflow(((c_type *)sum)[i], ((const c_type *)part)[i],             \
                                        (c_type *)sum + i);                                        \
    break
#define ADD_FLOATS(code, c_type)                                                                   \
  case code:                                                                                       \
    for (size_t i = 0; i < count; i++) ((c_type *)sum)[i] += ((const c_type *)part)[i];            \
    break
  switch (type) {
    ADD_INTEGERS(WEFT_U8, uint8_t);
    ADD_INTEGERS(WEFT_U16, uint16_t);
    ADD_INTEGERS(WEFT_U32, uint32_t);
    ADD_INTEGERS(WEFT_U64, uint64_t);
    ADD_INTEGERS(WEFT_I8, int8_t);
    ADD_INTEGERS(WEFT_I16, int16_t);
    ADD_INTEGERS(WEFT_I32, int32_t);
    ADD_INTEGERS(WEFT_I64, int64_t);
    ADD_FLOATS(WEFT_F32, float);
    ADD_FLOATS(WEFT_F64, double);
  }
  return wrapped;
}

const char *weft_table_add(weft_table *sum, const weft_table *part) {
  const char *wrapped = NULL;
  for (uint32_t c = 0; c < sum->schema->column_count; c++) {
    const weft_column *column = &sum->schema->columns[c];
    size_t count = sum->capacity * weft_value_items(column);
    if (add_values(column->type, sum->columns[c].values, part->columns[c].values, count))
      wrapped = column->name;
  }
  return wrapped;
}
