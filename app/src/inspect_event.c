#include "command.h"
#include "format.h"
#include "inspect.h"

#include <inttypes.h>
#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/event_id.h>
#include <weft/internal/tables.h>
#include <weft/internal/text.h>

typedef struct {
  bool whole_id;
  weft_event_id id;
} wanted_event;

static weft_status parse_event(const char *which, wanted_event *wanted) {
  char text[80], *rest = text;
  uint64_t parts[3], count = 0;
  bool valid = snprintf(text, sizeof text, "%s", which) < (int)sizeof text;
  while (valid && rest && count < 3)
    valid = integer_parse(strsep(&rest, ":"), UINT64_MAX, &parts[count++]);
  valid = valid && !rest && (count == 1 || (count == 3 && (parts[0] | parts[1]) <= UINT32_MAX));
  if (!valid)
    return weft_fail(WEFT_ERROR_CONFIG, "--event: '%s' is neither N nor RUN:LUMI:EVENT", which);
  *wanted = count == 1 ? (wanted_event){false, {.event = parts[0]}}
                       : (wanted_event){true, {parts[0], parts[1], parts[2]}};
  return WEFT_OK;
}

static weft_status find_event(weft_store *store, const char *which, uint64_t *index,
                              weft_event_id *found) {
  wanted_event wanted;
  WEFT_TRY(parse_event(which, &wanted));
  weft_store_view file = weft_store_view_of(store);
  weft_event_id ids[1024];
  for (uint64_t first = 0; first < file.events; first += WEFT_COUNT_OF(ids)) {
    uint32_t count = WEFT_MIN(file.events - first, WEFT_COUNT_OF(ids));
    WEFT_TRY(weft_store_ids(store, first, count, ids));
    for (uint32_t e = 0; e < count; e++) {
      *index = first + e;
      *found = ids[e];
      if (found->event == wanted.id.event &&
          (!wanted.whole_id || (found->run == wanted.id.run && found->lumi == wanted.id.lumi)))
        return WEFT_OK;
    }
  }
  return weft_fail(WEFT_ERROR_DATA, "%s has no event %s", file.path, which);
}

/* Numbers are printed by hand, since Jansson has no unsigned 64-bit ones. JSON has no NaN or
 * infinity, so there they are text. */
static void print_value(weft_type type, const void *values, size_t index, int width, bool json) {
  char text[WEFT_VALUE_TEXT];
  weft_value_print(type, values, index, text);
  printf(json && strchr(text, 'n') ? "\"%*s\"" : "%*s", width, text);
}

static void print_cell(const weft_table *table, uint32_t c, uint32_t row, int width, bool json) {
  const weft_column *column = &table->schema->columns[c];
  const weft_column_data *data = &table->columns[c];
  if (!column->list) {
    print_value(column->type, data->values, row, width, json);
    return;
  }
  putchar('[');
  for (uint32_t i = 0; i < data->length[row]; i++) {
    if (i) fputs(", ", stdout);
    print_value(column->type, data->values, data->start[row] + i, 0, json);
  }
  putchar(']');
}

static void print_table(const char *name, const weft_table *table) {
  enum { WIDTH = 11 };
  putchar('\n');
  format_line(stdout, "%s: %u rows", name, table->capacity);
  for (uint32_t c = 0; c < table->schema->column_count; c++) {
    const char *column = table->schema->columns[c].name;
    printf(" %*s", WIDTH - (int)WEFT_MIN(strlen(column), WIDTH), "");
    weft_text_print(stdout, column);
  }
  putchar('\n');
  for (uint32_t row = 0; row < table->capacity; row++) {
    for (uint32_t c = 0; c < table->schema->column_count; c++) {
      putchar(' ');
      print_cell(table, c, row, WIDTH, false);
    }
    putchar('\n');
  }
}

static void print_key(bool first, const char *name) {
  json_t *text = format_json_text(name);
  if (!first) fputs(", ", stdout);
  json_dumpf(text, stdout, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
  json_decref(text);
  fputs(": ", stdout);
}

static void print_table_json(const weft_table *table) {
  putchar('{');
  for (uint32_t c = 0; c < table->schema->column_count; c++) {
    print_key(c == 0, table->schema->columns[c].name);
    putchar('[');
    for (uint32_t row = 0; row < table->capacity; row++) {
      if (row) fputs(", ", stdout);
      print_cell(table, c, row, 0, true);
    }
    putchar(']');
  }
  putchar('}');
}

weft_status inspect_event(weft_store *store, const char *which, bool json) {
  uint64_t index = 0;
  weft_event_id id = {0};
  WEFT_TRY(find_event(store, which, &index, &id));
  printf(json ? "{\"run\": %u, \"lumi\": %u, \"event\": %" PRIu64 ", \"index\": %" PRIu64
                ", \"tables\": {"
              : "Event " ID_FORMAT ", at index %" PRIu64 "\n",
         ID_PARTS(id), index);
  weft_store_view file = weft_store_view_of(store);
  for (uint32_t t = 0; t < file.table_count; t++) {
    weft_table table;
    WEFT_TRY(weft_store_rows(store, t, index, 1, &table));
    if (json) {
      print_key(t == 0, file.tables[t].name);
      print_table_json(&table);
    } else {
      print_table(file.tables[t].name, &table);
    }
  }
  if (json) puts("}}");
  return WEFT_OK;
}
