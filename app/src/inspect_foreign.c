/* Listing an HDF5 file that another program wrote. */
#include "format.h"
#include "inspect.h"

#include <string.h>
#include <weft/internal/survey.h>
#include <weft/internal/tables.h>

static void print_entry(void *data WEFT_UNUSED, const weft_survey_entry *entry) {
  const weft_column *value = entry->value;
  const size_t length = strlen(entry->reference);
  const char *problem = entry->problem ? entry->problem : "";
  if (strncmp(problem, entry->reference, length) == 0 && problem[length] == ':')
    problem += length + 2;
  if (!value) {
    format_line(stdout, "  %-48s %s", entry->reference, problem);
    return;
  }
  const char *lists = entry->lists == 0   ? ""
                      : entry->lists == 1 ? "list of "
                                          : "lists of lists of ";
  const char *unit = value->unit && *value->unit ? value->unit : NULL;
  format_line(stdout, "  %-48s %13s x %s%s%s%s%s; %s%s%s", entry->reference,
              format_count((double)entry->rows).text, lists, weft_value_type(value).text,
              unit ? " [" : "", unit ? unit : "", unit ? "]" : "", entry->storage,
              *problem ? "; " : "", problem);
}

static void add_entry(void *list, const weft_survey_entry *entry) {
  const weft_column *value = entry->value;
  json_t *item = json_pack("{so so}", "reference", format_json_text(entry->reference), "problem",
                           format_json_text(entry->problem));
  if (value)
    json_object_update_new(item,
                           json_pack("{sI si ss so so}", "rows", (json_int_t)entry->rows, "lists",
                                     (int)entry->lists, "type", weft_value_type(value).text, "unit",
                                     format_json_text(value->unit), "storage",
                                     format_json_text(entry->storage)));
  json_array_append_new(list, item);
}

weft_status inspect_foreign(const char *path, bool json) {
  if (!json) {
    format_line(stdout, "%s is not Weft's output. It holds:", path);
    WEFT_TRY(weft_survey_list(path, print_entry, NULL));
    puts("\nWith --source, this command prints a source that reads it.");
    return WEFT_OK;
  }
  json_t *list = json_array();
  weft_status status = weft_survey_list(path, add_entry, list);
  if (status == WEFT_OK)
    return format_json(stdout,
                       json_pack("{so so}", "file", format_json_text(path), "datasets", list));
  json_decref(list);
  return status;
}
