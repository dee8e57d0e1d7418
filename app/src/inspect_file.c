#include "format.h"
#include "inspect.h"

#include <inttypes.h>
#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/tables.h>
#include <weft/internal/text.h>

typedef struct {
  uint64_t rows, bytes;
} table_size;

typedef struct {
  weft_store_view file;
  weft_commit last;
  uint64_t commits;
  table_size *sizes;
  uint64_t *block_rows;
  weft_results results;
  const weft_record *record;
  weft_input_ranges ranges;
} contents;

static weft_status gather(weft_store *store, contents *it) {
  it->file = weft_store_view_of(store);
  WEFT_TRY(weft_store_last_commit(store, &it->last, &it->commits));
  WEFT_TRY(WEFT_NEW(it->sizes, it->file.table_count));
  for (uint32_t t = 0; t < it->file.table_count; t++)
    WEFT_TRY(weft_store_measure(store, t, &it->sizes[t].rows, &it->sizes[t].bytes));
  WEFT_TRY(WEFT_NEW(it->block_rows, it->file.block_table_count));
  for (uint32_t t = 0; t < it->file.block_table_count; t++)
    it->block_rows[t] = weft_store_block_rows(store, t);
  WEFT_TRY(weft_store_results(store, &it->results));
  WEFT_TRY(weft_store_ranges(store, &it->ranges));
  return weft_store_record(store, &it->record);
}

static const char *state_of(const contents *it) {
  if (it->file.unclosed) return "running or killed";
  if (!it->record) return "not written by a job";
  return it->record->finished ? "finished" : "unfinished";
}

static void print_columns(const weft_schema *schema) {
  for (uint32_t c = 0; c < schema->column_count; c++) {
    const weft_column *column = &schema->columns[c];
    format_line(stdout, "    %-16s %s%s%s%s%s", column->name, column->list ? "list of " : "",
                weft_value_type(column).text, column->unit ? " [" : "",
                column->unit ? column->unit : "", column->unit ? "]" : "");
  }
}

static void print_lines(const char *title, const char *lines) {
  for (; *lines; title = "") {
    int length = (int)strcspn(lines, "\n");
    format_line(stdout, "  %-8s %.*s", title, length, lines);
    lines += length + (lines[length] == '\n');
  }
}

enum { MOST_SHOWN = 20 };

static void print_rest(uint32_t count) {
  if (count > MOST_SHOWN)
    printf("           and %u more, which --json lists\n", count - MOST_SHOWN);
}

static void print_files(const char *title, weft_stored_inputs files) {
  for (uint32_t i = 0; i < WEFT_MIN(files.count, MOST_SHOWN); i++) {
    const weft_stored_input *file = &files.items[i];
    format_line(stdout, "  %-8s %s: %s, %s, CRC-32C %08x%s", i ? "" : title, file->label,
                file->path, format_bytes(file->bytes).text, file->crc32c,
                file->sampled ? " of samples" : "");
  }
  print_rest(files.count);
}

static const char *coverage_name(const weft_input_range *range) {
  if (range->coverage == WEFT_COVERS_ALL) return "all";
  return range->coverage == WEFT_COVERS_START ? "the start" : "unknown parts";
}

static void print_ranges(weft_input_ranges ranges) {
  for (uint32_t i = 0; i < WEFT_MIN(ranges.count, MOST_SHOWN); i++) {
    const weft_input_range *range = &ranges.items[i];
    printf("  %-8s %s of ", i ? "" : "covers", coverage_name(range));
    if (range->shards > 1) printf("shard %u of %u of ", range->shard, range->shards);
    fputs("the input", stdout);
    if (ranges.items[ranges.count - 1].job > 0) printf(" of job %u", range->job);
    printf(": %" PRIu64 " events read\n", range->read);
  }
  print_rest(ranges.count);
}

static void print_record(const weft_record *record, weft_input_ranges ranges) {
  putchar('\n');
  format_line(stdout, "Written by Weft %s, as output '%s'", record->version, record->output);
  if (record->shards > 1)
    printf("  shard    %" PRId64 " of %" PRId64 "\n", record->shard, record->shards);
  print_ranges(ranges);
  print_lines("backend", record->backend);
  print_lines("because", record->backend_reason);
  print_lines("devices", record->devices);
  print_lines("history", record->history);
  print_files("inputs", record->inputs);
  print_files("code", record->plugins);
}

static void print_contents(const contents *it) {
  format_line(stdout, "%s: %" PRIu64 " events, %s", it->file.path, it->file.events, state_of(it));
  if (it->commits)
    printf("%" PRIu64 " read, %" PRIu64 " written, %" PRIu64 " rejected and %" PRIu64
           " failed, by commit %" PRIu64 "\n",
           it->last.read, it->last.written, it->last.rejected, it->last.failed, it->commits);
  for (uint32_t i = 0; it->record && i < it->record->warnings.count; i++)
    format_line(stdout, "warning: %s", it->record->warnings.items[i]);
  for (uint32_t t = 0; t < it->file.table_count; t++) {
    const weft_stored_table *table = &it->file.tables[t];
    table_size size = it->sizes[t];
    fputs("\n/events/", stdout);
    weft_text_print(stdout, table->name);
    printf(": %" PRIu64 " rows%s, %s", size.rows,
           table->extent == WEFT_PER_EVENT ? " (one per event)" : "",
           format_bytes(size.bytes).text);
    if (size.rows) printf(", %.2f bytes a row", (double)size.bytes / (double)size.rows);
    putchar('\n');
    print_columns(&table->schema);
  }
  for (uint32_t i = 0; i < it->results.count; i++) {
    const weft_result *result = &it->results.items[i];
    putchar('\n');
    if (result->binning) {
      histogram_print_brief(result);
      continue;
    }
    format_line(stdout, "/job/%s: %u rows, %s %s", result->name, result->table.capacity,
                result->role, result->origin);
    print_columns(result->table.schema);
  }
  for (uint32_t t = 0; t < it->file.block_table_count; t++) {
    const weft_stored_blocks *table = &it->file.block_tables[t];
    putchar('\n');
    format_line(stdout, "%s/%s: %" PRIu64 " rows, accumulator %s", weft_blocks_group(table->per),
                table->name, it->block_rows[t], table->origin);
    print_columns(&table->schema);
  }
  if (it->record) print_record(it->record, it->ranges);
}

static json_t *table_json(const char *name, const weft_schema *schema, uint64_t rows) {
  return json_pack("{so sI so}", "name", format_json_text(name), "rows", (json_int_t)rows,
                   "columns", format_json_columns(schema));
}

static json_t *files_json(weft_stored_inputs files) {
  json_t *list = json_array();
  for (uint32_t i = 0; i < files.count; i++) {
    const weft_stored_input *file = &files.items[i];
    json_array_append_new(
        list, json_pack("{so so sI sI sb}", "label", format_json_text(file->label), "path",
                        format_json_text(file->path), "bytes", (json_int_t)file->bytes, "crc32c",
                        (json_int_t)file->crc32c, "sampled", file->sampled));
  }
  return list;
}

static json_t *record_json(const weft_record *record, weft_input_ranges ranges) {
  if (!record) return json_null();
  json_t *covered = json_array(), *warnings = json_array();
  for (uint32_t i = 0; i < ranges.count; i++) {
    const weft_input_range *range = &ranges.items[i];
    json_array_append_new(
        covered, json_pack("{sI sI sI sI ss}", "job", (json_int_t)range->job, "shard",
                           (json_int_t)range->shard, "shards", (json_int_t)range->shards, "read",
                           (json_int_t)range->read, "covers", coverage_name(range)));
  }
  for (uint32_t i = 0; i < record->warnings.count; i++)
    json_array_append_new(warnings, format_json_text(record->warnings.items[i]));
  json_t *object =
      json_pack("{sI sI so so so so}", "shard", (json_int_t)record->shard, "shards",
                (json_int_t)record->shards, "inputs", files_json(record->inputs), "plugins",
                files_json(record->plugins), "ranges", covered, "warnings", warnings);
#define ADD_TEXT(name) json_object_set_new(object, #name, format_json_text(record->name));
  WEFT_RECORD_TEXTS(ADD_TEXT)
  return object;
}

static json_t *blocks_json(const contents *it, weft_period per) {
  json_t *list = json_array();
  for (uint32_t t = 0; t < it->file.block_table_count; t++) {
    const weft_stored_blocks *table = &it->file.block_tables[t];
    if (table->per != per) continue;
    json_t *object = table_json(table->name, &table->schema, it->block_rows[t]);
    json_object_set_new(object, "origin", format_json_text(table->origin));
    json_array_append_new(list, object);
  }
  return list;
}

static json_t *contents_json(const contents *it) {
  json_t *tables = json_array(), *results = json_array(), *histograms = json_array();
  for (uint32_t t = 0; t < it->file.table_count; t++) {
    const weft_stored_table *table = &it->file.tables[t];
    json_t *object = table_json(table->name, &table->schema, it->sizes[t].rows);
    json_object_set_new(object, "per_event", json_boolean(table->extent == WEFT_PER_EVENT));
    json_object_set_new(object, "bytes", json_integer((json_int_t)it->sizes[t].bytes));
    json_array_append_new(tables, object);
  }
  for (uint32_t i = 0; i < it->results.count; i++) {
    const weft_result *result = &it->results.items[i];
    if (result->binning) {
      json_array_append_new(histograms, histogram_json_brief(result));
      continue;
    }
    json_t *object = table_json(result->name, result->table.schema, result->table.capacity);
    json_object_set_new(object, "origin", format_json_text(result->origin));
    json_object_set_new(object, "role", format_json_text(result->role));
    json_array_append_new(results, object);
  }
  return json_pack(
      "{so si ss sI sI sI sI sI so so so so so so}", "file", format_json_text(it->file.path),
      "format", it->file.format, "state", state_of(it), "events", (json_int_t)it->file.events,
      "commits", (json_int_t)it->commits, "events_read", (json_int_t)it->last.read,
      "events_rejected", (json_int_t)it->last.rejected, "events_failed",
      (json_int_t)it->last.failed, "tables", tables, "job", results, "histograms", histograms,
      "runs", blocks_json(it, WEFT_PER_RUN), "lumis", blocks_json(it, WEFT_PER_LUMI), "provenance",
      record_json(it->record, it->ranges));
}

weft_status inspect_file(weft_store *store, bool json) {
  contents it = {0};
  weft_status status = gather(store, &it);
  if (status == WEFT_OK && json)
    status = format_json(stdout, contents_json(&it));
  else if (status == WEFT_OK)
    print_contents(&it);
  free(it.block_rows);
  free(it.sizes);
  return status;
}
