#include <stdio.h>
#include <string.h>
#include <weft/events.h>
#include <weft/internal/basics.h>
#include <weft/internal/tables.h>

size_t weft_type_size(weft_type type) {
#define SIZE(code, c_type, name) [code] = sizeof(c_type),
  static const size_t sizes[] = {WEFT_TYPES(SIZE)};
  return sizes[type];
}

const char *weft_type_name(weft_type type) {
#define NAME(code, c_type, name) [code] = name,
  static const char *const names[] = {WEFT_TYPES(NAME)};
  return names[type];
}

size_t weft_value_items(const weft_column *column) {
  size_t items = 1;
  for (unsigned d = 0; d < column->rank; d++) items *= column->shape[d];
  return items;
}

size_t weft_value_size(const weft_column *column) {
  return weft_value_items(column) * weft_item_size(column);
}

bool weft_columns_alike(const weft_column *a, const weft_column *b) {
  return a->type == b->type && a->list == b->list && a->text == b->text && a->rank == b->rank &&
         (a->rank == 0 || memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0);
}

weft_type_text weft_value_type(const weft_column *column) {
  weft_type_text said;
  const char *number = column->boolean ? "bool" : weft_type_name(column->type);
  if (column->text)
    snprintf(said.text, sizeof said.text, "text(%u)", column->text);
  else if (column->row_of)
    snprintf(said.text, sizeof said.text, "row of %s", column->row_of);
  else
    snprintf(said.text, sizeof said.text, "%s", number);
  for (unsigned d = 0; d < column->rank; d++) {
    size_t used = strlen(said.text);
    snprintf(said.text + used, sizeof said.text - used, "[%u]", column->shape[d]);
  }
  return said;
}

/* With WEFT_MAX_ROWS of them, sizes in bytes stay far below 64 bits. */
enum { MOST_VALUE_BYTES = 1 << 28 };

static const char *contradiction(const weft_column *column) {
  if (column->boolean + (column->text != 0) + (column->row_of != NULL) > 1)
    return "can be only one of a bool, a text and a link";
  if ((column->boolean || column->text) && column->type != WEFT_U8)
    return "is a bool or a text, so its type must be WEFT_U8";
  if (column->row_of && (column->type != WEFT_I32 || !column->row_of[0]))
    return "is a link, so its type must be WEFT_I32, and `row_of` a name";
  if (column->rank > WEFT_MAX_RANK) return "has more than 31 dimensions";
  if (!column->rank != !column->shape) return "needs both a rank and a shape, or neither";
  uint64_t bytes = weft_item_size(column);
  for (unsigned d = 0; d < column->rank && bytes <= MOST_VALUE_BYTES; d++)
    bytes *= column->shape[d];
  if (bytes == 0) return "has a dimension of size 0";
  return bytes > MOST_VALUE_BYTES ? "has values of more than 256 MiB each" : NULL;
}

weft_status weft_column_check(const weft_column *column) {
#define COUNT(code, c_type, name) +1
  if ((unsigned)column->type >= 0 WEFT_TYPES(COUNT))
    return weft_fail(WEFT_ERROR_MISUSE, "the type of its column '%s' is not a weft_type",
                     column->name);
  const char *fault = contradiction(column);
  return fault ? weft_fail(WEFT_ERROR_MISUSE, "its column '%s' %s", column->name, fault) : WEFT_OK;
}

const char *weft_extent_text(weft_extent extent) {
  static const char *const texts[] = {
      [WEFT_ROWS] = "any number of rows per event",
      [WEFT_PER_EVENT] = "one row per event",
      [WEFT_NO_EVENTS] = "no events",
      [WEFT_OPAQUE] = "an opaque struct",
  };
  return texts[extent];
}

int weft_schema_find(const weft_schema *schema, const char *column) {
  for (uint32_t i = 0; i < schema->column_count; i++)
    if (strcmp(schema->columns[i].name, column) == 0) return (int)i;
  return -1;
}

static weft_status missing(const weft_schema *schema, const char *column) {
  weft_nearest nearest = {.name = column};
  for (uint32_t i = 0; i < schema->column_count; i++)
    weft_nearest_offer(&nearest, schema->columns[i].name);
  return weft_fail(WEFT_ERROR_CONFIG, "it has no column '%s'%s", column, nearest.hint);
}

static weft_status unlike(const weft_column *have, const weft_column *want) {
  return weft_fail(WEFT_ERROR_CONFIG, "its column '%s' is %s%s, not %s%s", want->name,
                   have->list ? "a list of " : "", weft_value_type(have).text,
                   want->list ? "a list of " : "", weft_value_type(want).text);
}

static weft_status find_alike(const weft_schema *offered, const weft_column *want,
                              const weft_column **have) {
  int found = weft_schema_find(offered, want->name);
  *have = want;
  if (found < 0) return missing(offered, want->name);
  *have = &offered->columns[found];
  return weft_columns_alike(*have, want) ? WEFT_OK : unlike(*have, want);
}

weft_status weft_schema_fits(const weft_schema *offered, const weft_schema *wanted) {
  /* A C bool must be 0 or 1. Decisions are viewed as uint8_t, so any byte will do for them. */
  bool any_byte = wanted->name && strcmp(wanted->name, weft_decisions_schema.name) == 0;
  for (uint32_t i = 0; i < wanted->column_count; i++) {
    const weft_column *want = &wanted->columns[i], *have;
    WEFT_TRY(find_alike(offered, want, &have));
    if (want->boolean && !have->boolean && !any_byte) return unlike(have, want);
  }
  return WEFT_OK;
}

weft_status weft_schema_agrees(const weft_schema *offered, const weft_schema *wanted) {
  for (uint32_t i = 0; i < wanted->column_count; i++) {
    const weft_column *want = &wanted->columns[i], *have;
    WEFT_TRY(find_alike(offered, want, &have));
    if (have->unit && *have->unit && want->unit && *want->unit &&
        strcmp(have->unit, want->unit) != 0)
      return weft_fail(WEFT_ERROR_CONFIG, "its column '%s' has the unit '%s', not '%s'", want->name,
                       have->unit, want->unit);
  }
  return WEFT_OK;
}

const weft_column *weft_schema_wide_column(const weft_schema *schema) {
  for (uint32_t c = 0; c < schema->column_count; c++)
    if (!weft_column_is_scalar(&schema->columns[c])) return &schema->columns[c];
  return NULL;
}

static const char *copy_text(arena *memory, const char *text) {
  return text ? arena_print(memory, "%s", text) : NULL;
}

weft_status weft_schema_copy(arena *memory, const weft_schema *from, const weft_schema **to) {
  weft_schema *copy;
  weft_column *columns;
  WEFT_TRY(ARENA_NEW(memory, copy, 1));
  WEFT_TRY(ARENA_NEW(memory, columns, from->column_count));
  for (uint32_t c = 0; c < from->column_count; c++) {
    const weft_column *column = &from->columns[c];
    uint32_t *shape;
    WEFT_TRY(ARENA_NEW(memory, shape, column->rank));
    for (uint32_t d = 0; d < column->rank; d++) shape[d] = column->shape[d];
    columns[c] = *column;
    columns[c].name = copy_text(memory, column->name);
    columns[c].unit = copy_text(memory, column->unit);
    columns[c].row_of = copy_text(memory, column->row_of);
    columns[c].shape = column->rank ? shape : NULL;
  }
  *copy = (weft_schema){copy_text(memory, from->name), from->column_count, columns};
  *to = copy;
  return weft_allocated(!memory->starved);
}
