#include "record.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

/* The columns of /provenance/inputs, which are members of weft_stored_input. */
typedef struct {
  const char *path;
  size_t offset;
  weft_type type;
  bool text;
} input_column;

#define INPUT_COLUMN(member, ...)                                                                  \
  { "/provenance/inputs/" #member, offsetof(weft_stored_input, member), __VA_ARGS__ }

static const input_column input_columns[] = {
    INPUT_COLUMN(label, .text = true), INPUT_COLUMN(path, .text = true),
    INPUT_COLUMN(bytes, WEFT_U64),     INPUT_COLUMN(modified, WEFT_I64),
    INPUT_COLUMN(crc32c, WEFT_U32),    INPUT_COLUMN(sampled, WEFT_U8),
};

static void *cell(const weft_record *record, uint32_t row, const input_column *column) {
  return (char *)&record->inputs[row] + column->offset;
}

static weft_status write_column(hid_t file, arena *memory, const weft_record *record,
                                const input_column *column) {
  size_t size = weft_type_size(column->type);
  for (uint32_t i = 0; column->text && i < record->input_count; i++)
    size = WEFT_MAX(size, strlen(*(char **)cell(record, i, column)) + 1);
  char *values;
  WEFT_TRY(ARENA_NEW(memory, values, record->input_count * size));
  for (uint32_t i = 0; i < record->input_count; i++) {
    const void *value = cell(record, i, column);
    if (column->text) value = *(char *const *)value;
    memcpy(values + i * size, value, column->text ? strlen(value) + 1 : size);
  }
  h5_scope scope;
  h5_enter(&scope);
  hid_t type = column->text ? h5_text_type(&scope, size) : h5_type(column->type);
  hid_t array =
      h5_create_array(&scope, file, column->path, type, WEFT_MAX(record->input_count, 1), true);
  h5_ok(&scope, H5Dset_extent(array, &(hsize_t){record->input_count}));
  h5_ok(&scope, H5Dwrite(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  h5_ok(&scope, H5Dflush(array));
  return h5_leave(&scope);
}

weft_status record_write(hid_t file, arena *memory, const weft_record *record) {
#define WRITE(name)                                                                                \
  WEFT_TRY(h5_write_text(file, "/provenance/" #name, record->name ? record->name : ""));
#define LISTED(name) #name ","
  WEFT_RECORD_TEXTS(WRITE)
  WEFT_TRY(h5_write_number(file, "/provenance/shard", record->shard));
  WEFT_TRY(h5_write_number(file, "/provenance/shards", record->shards));
  WEFT_TRY(h5_write_number(file, FINISHED_PATH, 0));
  for (size_t c = 0; c < WEFT_COUNT_OF(input_columns); c++)
    WEFT_TRY(write_column(file, memory, record, &input_columns[c]));
  WEFT_TRY(h5_set_text(file, "/provenance/inputs", "datatype",
                       "table{label,path,bytes,modified,crc32c,sampled}"));
  return h5_set_text(file, "/provenance", "datatype",
                     "struct{" WEFT_RECORD_TEXTS(LISTED) "shard,shards,finished,inputs}");
}

/* The first column says how many inputs there are. */
static weft_status take_rows(arena *memory, weft_record *record, uint64_t rows) {
  if (rows > UINT32_MAX || (record->inputs && rows != record->input_count))
    return weft_fail(WEFT_ERROR_DATA, "it has the wrong length");
  record->input_count = rows;
  return record->inputs ? WEFT_OK : ARENA_NEW(memory, record->inputs, rows);
}

static weft_status read_column(hid_t file, arena *memory, weft_record *record,
                               const input_column *column) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t array = h5_own(&scope, H5Dopen2(file, column->path, H5P_DEFAULT));
  uint64_t rows = h5_length(&scope, array);
  hid_t type = column->text
                   ? h5_text_type(&scope, H5Tget_size(h5_own(&scope, H5Dget_type(array))) + 1)
                   : h5_type(column->type);
  size_t size = H5Tget_size(type);
  char *values = NULL;
  if (scope.status == WEFT_OK && h5_try(&scope, take_rows(memory, record, rows)) &&
      h5_try(&scope, ARENA_NEW(memory, values, rows * size)))
    h5_ok(&scope, H5Dread(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  for (uint32_t i = 0; values && i < rows; i++) {
    const char *value = values + i * size;
    memcpy(cell(record, i, column), column->text ? (const void *)&value : value,
           column->text ? sizeof value : size);
  }
  return weft_explain(h5_leave(&scope), "%s", column->path);
}

weft_status record_read(hid_t file, arena *memory, weft_record *record) {
  *record = (weft_record){0};
#define READ(name) WEFT_TRY(h5_read_text(file, "/provenance/" #name, memory, &record->name));
  WEFT_RECORD_TEXTS(READ)
  WEFT_TRY(h5_read_number(file, "/provenance/shard", &record->shard));
  WEFT_TRY(h5_read_number(file, "/provenance/shards", &record->shards));
  WEFT_TRY(h5_read_number(file, FINISHED_PATH, &record->finished));
  if (record->shard < 0 || record->shard >= record->shards)
    return weft_fail(WEFT_ERROR_DATA, "it claims to be shard %" PRId64 " of %" PRId64,
                     record->shard, record->shards);
  for (size_t c = 0; c < WEFT_COUNT_OF(input_columns); c++)
    WEFT_TRY(read_column(file, memory, record, &input_columns[c]));
  return WEFT_OK;
}

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return line + (*line != 0);
}

static bool has_key_of(const char *settings, const char *line) {
  size_t length = strcspn(line, ":\n") + 1;
  for (; *settings; settings = next_line(settings))
    if (strncmp(settings, line, length) == 0) return true;
  return false;
}

static weft_status settings_differ(const char *was, const char *is) {
  int was_length = (int)strcspn(was, "\n"), is_length = (int)strcspn(is, "\n");
  if (*was && !has_key_of(is, was))
    return weft_fail(WEFT_ERROR_CONFIG, "'%.*s' against none", WEFT_MIN(was_length, 400), was);
  if (!has_key_of(was, is))
    return weft_fail(WEFT_ERROR_CONFIG, "none against '%.*s'", WEFT_MIN(is_length, 400), is);
  /* A line may list thousands of files, so show the part where they begin to differ. */
  int same = 0;
  while (was[same] == is[same]) same++;
  int skip = same > 200 ? same - 100 : 0;
  return weft_fail(WEFT_ERROR_CONFIG, "'%.*s' against '%.*s'%s", WEFT_MIN(was_length - skip, 400),
                   was + skip, WEFT_MIN(is_length - skip, 400), is + skip,
                   memchr(was, ':', same) ? "" : ", which are written in another order");
}

static weft_status match_settings(const char *was, const char *is) {
  for (; *was || *is; was = next_line(was), is = next_line(is)) {
    size_t length = strcspn(was, "\n");
    if (length != strcspn(is, "\n") || memcmp(was, is, length) != 0)
      return weft_explain(settings_differ(was, is), "the settings differ");
  }
  return WEFT_OK;
}

static weft_status match_input(const weft_stored_input *was, const weft_stored_input *is,
                               bool by_time) {
  if (was->bytes != is->bytes)
    return weft_fail(WEFT_ERROR_CONFIG, "%" PRIu64 " bytes against %" PRIu64, was->bytes,
                     is->bytes);
  if (was->sampled == is->sampled && was->crc32c != is->crc32c)
    return weft_fail(WEFT_ERROR_CONFIG, "checksum %08x against %08x", was->crc32c, is->crc32c);
  if (by_time && (was->sampled || is->sampled) && was->modified != is->modified)
    return weft_fail(WEFT_ERROR_CONFIG, "its modification time has changed");
  return WEFT_OK;
}

weft_status record_match(const weft_record *was, const weft_record *is, bool by_time) {
  if (strcmp(was->output, is->output) != 0)
    return weft_fail(WEFT_ERROR_CONFIG, "the outputs differ: '%s' against '%s'", was->output,
                     is->output);
  WEFT_TRY(match_settings(was->settings, is->settings));
  if (was->input_count != is->input_count)
    return weft_fail(WEFT_ERROR_CONFIG, "the inputs differ: %u files against %u", was->input_count,
                     is->input_count);
  for (uint32_t i = 0; i < was->input_count; i++)
    WEFT_TRY(weft_explain(match_input(&was->inputs[i], &is->inputs[i], by_time),
                          "the input %s differs", is->inputs[i].path));
  return WEFT_OK;
}

/* The configuration begins with the options, each in its plain form. */
uint64_t record_max_events(const weft_record *record) {
  static const char key[] = "\n  max_events: ";
  const char *line = strstr(record->configuration, key);
  if (!line || !isdigit((unsigned char)line[strlen(key)])) return UINT64_MAX;
  return strtoull(line + strlen(key), NULL, 10);
}

const char *record_history(arena *memory, const weft_record *record, const char *what) {
  int device = (int)strcspn(record->devices, "\n");
  return arena_print(memory, "%s%s: Weft %s on %s (%.*s)\n", record->history, what, record->version,
                     record->backend, device, record->devices);
}
