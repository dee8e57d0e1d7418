#include "format.h"

#include <stdarg.h>
#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/tables.h>
#include <weft/internal/text.h>

formatted format_bytes(double bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < WEFT_COUNT_OF(units); unit++) bytes /= 1024;
  formatted result;
  snprintf(result.text, sizeof result.text, "%.*f %s", unit ? 1 : 0, bytes, units[unit]);
  return result;
}

formatted format_count(double count) {
  char digits[24];
  int length = snprintf(digits, sizeof digits, "%.0f", WEFT_MIN(count, 1e20));
  formatted result = {""};
  for (int from = 0, to = 0; from < length; from++) {
    if (from > 0 && (length - from) % 3 == 0) result.text[to++] = ',';
    result.text[to++] = digits[from];
  }
  return result;
}

const char *format_added_module(const weft_module_view *module) {
  static const struct {
    const char *type, *label_start, *note;
  } added[] = {{"any", "any#", "  (added for an {any: [...]})"},
               {"paths", "paths", "  (added to list each path's decisions)"},
               {"path_counts", "path_counts", "  (added to count each path's events)"}};
  for (size_t i = 0; i < WEFT_COUNT_OF(added); i++)
    if (strcmp(module->type, added[i].type) == 0 &&
        strncmp(module->label, added[i].label_start, strlen(added[i].label_start)) == 0)
      return added[i].note;
  return "";
}

json_t *format_json_text(const char *text) {
  if (!text) return json_null();
  char *valid = weft_text_as_utf8(text);
  json_t *value = json_string(valid);
  free(valid);
  return value;
}

json_t *format_json_columns(const weft_schema *schema) {
  json_t *columns = json_array();
  for (uint32_t c = 0; schema && c < schema->column_count; c++) {
    const weft_column *column = &schema->columns[c];
    const char *type = column->boolean ? "bool"
                       : column->text  ? "text"
                                       : weft_type_name(column->type);
    json_t *object = json_pack("{so ss sb so}", "name", format_json_text(column->name), "type",
                               type, "list", column->list, "unit", format_json_text(column->unit));
    if (column->text) json_object_set_new(object, "bytes", json_integer(column->text));
    if (column->row_of) json_object_set_new(object, "row_of", format_json_text(column->row_of));
    if (column->rank) json_object_set_new(object, "shape", json_array());
    for (unsigned d = 0; d < column->rank; d++)
      json_array_append_new(json_object_get(object, "shape"), json_integer(column->shape[d]));
    json_array_append_new(columns, object);
  }
  return columns;
}

weft_status format_json(FILE *to, json_t *value) {
  WEFT_TRY(weft_allocated(value));
  weft_status status = WEFT_OK;
  if (json_dumpf(value, to, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15)) != 0 ||
      fputc('\n', to) == EOF || fflush(to) != 0)
    status = weft_fail_errno(WEFT_ERROR_IO, "cannot write the JSON");
  json_decref(value);
  return status;
}

void format_line(FILE *to, const char *format, ...) {
  char line[2 * WEFT_MESSAGE_SIZE];
  va_list args;
  va_start(args, format);
  vsnprintf(line, sizeof line, format, args);
  va_end(args);
  weft_text_print(to, line);
  fputc('\n', to);
}
