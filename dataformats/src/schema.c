#include <string.h>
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

weft_status weft_schema_fits(const weft_schema *offered, const weft_schema *wanted) {
  for (uint32_t i = 0; i < wanted->column_count; i++) {
    const weft_column *want = &wanted->columns[i];
    int found = weft_schema_find(offered, want->name);
    if (found < 0) return missing(offered, want->name);
    const weft_column *have = &offered->columns[found];
    if (have->type != want->type || have->list != want->list)
      return weft_fail(WEFT_ERROR_CONFIG, "its column '%s' is %s%s, not %s%s", want->name,
                       have->list ? "a list of " : "", weft_type_name(have->type),
                       want->list ? "a list of " : "", weft_type_name(want->type));
  }
  return WEFT_OK;
}
