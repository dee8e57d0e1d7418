/* Writing and reading /provenance. */
#include "record.h"

#include "struct_table.h"

#include <ctype.h>
#include <inttypes.h>

#define CONFIGURATION_PATH "/provenance/configuration"
#define INPUTS_PATH "/provenance/inputs"
#define PLUGINS_PATH "/provenance/plugins"
#define RANGES_PATH "/provenance/ranges"
#define MAX_EVENTS_PATH "/provenance/max_events"

static const struct_column file_columns[] = {
    STRUCT_COLUMN(weft_stored_input, label, .text = true),
    STRUCT_COLUMN(weft_stored_input, path, .text = true),
    STRUCT_COLUMN(weft_stored_input, bytes, WEFT_U64),
    STRUCT_COLUMN(weft_stored_input, modified, WEFT_I64),
    STRUCT_COLUMN(weft_stored_input, crc32c, WEFT_U32),
    STRUCT_COLUMN(weft_stored_input, sampled, WEFT_U8),
};
static const struct_table file_table = {sizeof(weft_stored_input), WEFT_COUNT_OF(file_columns),
                                        file_columns};

static const struct_column brief_file_columns[] = {
    STRUCT_COLUMN(weft_stored_input, label, .text = true),
    STRUCT_COLUMN(weft_stored_input, bytes, WEFT_U64),
    STRUCT_COLUMN(weft_stored_input, modified, WEFT_I64),
    STRUCT_COLUMN(weft_stored_input, crc32c, WEFT_U32),
    STRUCT_COLUMN(weft_stored_input, sampled, WEFT_U8),
};
static const struct_table brief_file_table = {
    sizeof(weft_stored_input), WEFT_COUNT_OF(brief_file_columns), brief_file_columns};

static const struct_column range_columns[] = {
    STRUCT_COLUMN(weft_input_range, job, WEFT_U32),
    STRUCT_COLUMN(weft_input_range, shard, WEFT_U32),
    STRUCT_COLUMN(weft_input_range, shards, WEFT_U32),
    STRUCT_COLUMN(weft_input_range, position, WEFT_U64),
    STRUCT_COLUMN(weft_input_range, read, WEFT_U64),
    STRUCT_COLUMN(weft_input_range, coverage, WEFT_U8),
};
static const struct_table range_table = {sizeof(weft_input_range), WEFT_COUNT_OF(range_columns),
                                         range_columns};

weft_status record_write(hid_t file, arena *memory, const weft_record *record) {
#define WRITE(name)                                                                                \
  WEFT_TRY(h5_write_text(file, "/provenance/" #name, record->name ? record->name : ""));
#define LISTED(name) #name ","
  WEFT_RECORD_TEXTS(WRITE)
  WEFT_TRY(h5_write_number(file, "/provenance/shard", record->shard));
  WEFT_TRY(h5_write_number(file, "/provenance/shards", record->shards));
  WEFT_TRY(h5_write_number(file, FINISHED_PATH, 0));
  WEFT_TRY(h5_write_number(file, MAX_EVENTS_PATH,
                           record->max_events > INT64_MAX ? -1 : (int64_t)record->max_events));
  WEFT_TRY(struct_table_write(file, INPUTS_PATH, &file_table, memory, record->inputs.items,
                              record->inputs.count));
  if (record->plugins.items)
    WEFT_TRY(struct_table_write(file, PLUGINS_PATH, &file_table, memory, record->plugins.items,
                                record->plugins.count));
  if (record->merged.count)
    WEFT_TRY(struct_table_write(file, RANGES_PATH, &range_table, memory, record->merged.items,
                                record->merged.count));
  WEFT_TRY(warnings_create(file));
  WEFT_TRY(warnings_append(file, record->warnings));
  const char *datatype = arena_print(
      memory,
      "struct{" WEFT_RECORD_TEXTS(LISTED) "shard,shards,finished,inputs,max_events,warnings%s%s}",
      record->plugins.items ? ",plugins" : "", record->merged.count ? ",ranges" : "");
  WEFT_TRY(weft_allocated(datatype));
  return h5_set_text(file, "/provenance", "datatype", datatype);
}

/* Release 0.1.0 has it only in the configuration, which begins with the options in plain form. */
static weft_status read_max_events(hid_t file, arena *memory, weft_record *record) {
  static const char key[] = "\n  max_events: ";
  int64_t stored = -1;
  if (h5_exists(file, MAX_EVENTS_PATH)) {
    WEFT_TRY(h5_read_number(file, MAX_EVENTS_PATH, &stored));
  } else {
    const char *configuration = record->configuration;
    if (!configuration) WEFT_TRY(h5_read_text(file, CONFIGURATION_PATH, memory, &configuration));
    const char *line = strstr(configuration, key);
    if (line && isdigit((unsigned char)line[strlen(key)]))
      stored = strtoll(line + strlen(key), NULL, 10);
  }
  record->max_events = stored < 0 ? UINT64_MAX : (uint64_t)stored;
  return WEFT_OK;
}

/* They grow while the job runs, so a crash can tear them. That must not cost the file's events. */
static weft_status read_warnings(hid_t file, arena *memory, weft_record *record) {
  static const char *const lost[] = {"warnings were recorded, but could not be read back"};
  weft_status status = warnings_read(file, memory, &record->warnings);
  if (status != WEFT_ERROR_DATA || record->finished) return status;
  record->warnings = (weft_texts){1, lost};
  return WEFT_OK;
}

static weft_status read_record(hid_t file, arena *memory, bool brief, weft_record *record) {
  *record = (weft_record){0};
#define READ(name)                                                                                 \
  if (!brief || &record->name != &record->configuration)                                           \
    WEFT_TRY(h5_read_text(file, "/provenance/" #name, memory, &record->name));
  WEFT_RECORD_TEXTS(READ)
  WEFT_TRY(h5_read_number(file, "/provenance/shard", &record->shard));
  WEFT_TRY(h5_read_number(file, "/provenance/shards", &record->shards));
  WEFT_TRY(h5_read_number(file, FINISHED_PATH, &record->finished));
  if (record->shard < 0 || record->shard >= record->shards || record->shards > UINT32_MAX)
    return weft_fail(WEFT_ERROR_DATA, "it claims to be shard %" PRId64 " of %" PRId64,
                     record->shard, record->shards);
  WEFT_TRY(read_max_events(file, memory, record));
  const struct_table *files = brief ? &brief_file_table : &file_table;
  WEFT_TRY(struct_table_read(file, INPUTS_PATH, files, memory, &record->inputs.items,
                             &record->inputs.count));
  if (h5_exists(file, PLUGINS_PATH))
    WEFT_TRY(struct_table_read(file, PLUGINS_PATH, files, memory, &record->plugins.items,
                               &record->plugins.count));
  if (h5_exists(file, RANGES_PATH))
    WEFT_TRY(struct_table_read(file, RANGES_PATH, &range_table, memory, &record->merged.items,
                               &record->merged.count));
  return read_warnings(file, memory, record);
}

weft_status record_read(hid_t file, arena *memory, weft_record *record) {
  return read_record(file, memory, false, record);
}

weft_status record_read_brief(hid_t file, arena *memory, weft_record *record) {
  return read_record(file, memory, true, record);
}

const char *record_history(arena *memory, const weft_record *record, const char *what) {
  int device = (int)strcspn(record->devices, "\n");
  return arena_print(memory, "%s%s: Weft %s on %s (%.*s)\n", record->history, what, record->version,
                     record->backend, device, record->devices);
}
