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

static void print_json_text(const char *text) {
  json_t *value = format_json_text(text);
  json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
  json_decref(value);
}

static void print_text(const char *bytes, size_t size, int width, bool json) {
  char *text = strndup(bytes, size);
  if (json) {
    print_json_text(text);
  } else if (text) {
    printf("%*s\"", WEFT_MAX(width - 2 - (int)strlen(text), 0), "");
    weft_text_print(stdout, text);
    putchar('"');
  }
  free(text);
}

/* Numbers are printed by hand, since Jansson has no unsigned 64-bit ones. JSON has no NaN or
 * infinity, so there they are text. */
static void print_item(const weft_column *column, const char *item, int width, bool json) {
  if (column->text) {
    print_text(item, column->text, width, json);
    return;
  }
  char text[WEFT_ITEM_TEXT];
  weft_item_print(column, item, 0, text);
  printf(json && strchr(text, 'n') ? "\"%*s\"" : "%*s", width, text);
}

/* Prints `count` entries of `size` bytes. Each has the column's dimensions from `d` on. */
static void print_list(const weft_column *column, unsigned d, const char *entries, size_t count,
                       size_t size, bool json) {
  putchar('[');
  for (size_t i = 0; i < count; i++) {
    if (i) fputs(", ", stdout);
    if (d == column->rank)
      print_item(column, entries + i * size, 0, json);
    else
      print_list(column, d + 1, entries + i * size, column->shape[d], size / column->shape[d],
                 json);
  }
  putchar(']');
}

static void print_cell(const weft_table *table, uint32_t c, uint32_t row, int width, bool json) {
  const weft_column *column = &table->schema->columns[c];
  const weft_buffer buffer = weft_value_buffer(table->schema, c);
  const weft_span values = weft_values_of_row(table, buffer, row);
  const char *first = weft_buffer_at(table, buffer, values.first);
  if (buffer.role == WEFT_LIST_VALUES)
    print_list(column, 0, first, values.count, buffer.width, json);
  else if (column->rank)
    print_list(column, 1, first, column->shape[0], buffer.width / column->shape[0], json);
  else
    print_item(column, first, width, json);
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
  if (!first) fputs(", ", stdout);
  print_json_text(name);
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
