/* Reading tables with no events. Each is read as if its rows were events. */
#include "histograms.h"
#include "read/load.h"
#include "results.h"

#include <inttypes.h>

/* Names all its columns, so that none is passed over. */
static weft_status map_all_columns(hdf5_file *file, const char *path, mapping *map) {
  mapped_table *table = map->tables;
  reference_list all = {0};
  WEFT_TRY(weft_allocated(table->path = reference_join(&map->memory, "/", path)));
  WEFT_TRY(object_find(file, table->path, &(h5_object){0}));
  WEFT_TRY(columns_within(file, table->path, &all));
  if (all.count == 1 && strcmp(all.items[0], table->path) == 0)
    return weft_fail(WEFT_ERROR_DATA,
                     "%s: it is neither a group of columns nor a dataset with named fields", path);
  WEFT_TRY(ARENA_NEW(&map->memory, table->columns, all.count));
  for (; table->column_count < all.count; table->column_count++) {
    const char *reference = all.items[table->column_count];
    const char *name = reference + strlen(table->path);
    table->columns[table->column_count] =
        (mapped_column){reference, {column_name(&map->memory, name)}};
  }
  return weft_allocated(!map->memory.starved);
}

static weft_status read_table(event_file *from, const char *path, mapping *map, weft_table *table) {
  weft_schema *schema;
  WEFT_TRY(map_all_columns(&from->file, path, map));
  WEFT_TRY(mapping_resolve(map, &from->file, NULL));
  WEFT_TRY(event_file_bind(from, map, UINT64_MAX));
  if (from->events > WEFT_MAX_ROWS)
    return weft_fail(WEFT_ERROR_DATA, "%s: %" PRIu64 " rows are too many", path, from->events);
  WEFT_TRY(ARENA_NEW(&map->memory, schema, 1));
  WEFT_TRY(mapped_schema(&map->memory, map->tables, schema));
  *table = (weft_table){schema, WEFT_NO_EVENTS};
  const span rows = {0, from->events};
  const event_piece all = {rows, 1, &(located){from->tables, rows}};
  arena_tables tables = {&map->memory, 0, table};
  const table_sink sink = arena_sink(&tables);
  return piece_load(from, &all, &sink);
}

weft_status plain_table_read(hid_t file, const char *path, uint32_t max_text, arena *memory,
                             weft_table *table) {
  /* The mapping borrows the arena, since the table keeps its names and shapes. */
  mapping map = {*memory, 1, &(mapped_table){path}, .max_text = max_text};
  event_file from = {0};
  weft_status status = hdf5_file_share(&from.file, file);
  if (status == WEFT_OK) status = read_table(&from, path, &map, table);
  hdf5_file_close(&from.file);
  *memory = map.memory;
  return status;
}

static weft_status read_result(hid_t file, arena *memory, const char *name, bool is_histogram,
                               weft_results *results) {
  const char *path = arena_print(memory, "%s/%s", is_histogram ? HISTOGRAMS_PATH : "/job", name);
  const char *origin;
  WEFT_TRY(weft_allocated(path));
  WEFT_TRY(h5_get_text(file, path, "weft_origin", memory, &origin));
  if (is_histogram && !origin) return WEFT_OK; /* another program has added it */
  weft_result *result = &results->items[results->count++];
  *result = (weft_result){name, origin};
  WEFT_TRY(is_histogram ? histogram_read(file, path, memory, result)
                        : plain_table_read(file, path, 0, memory, &result->table));
  WEFT_TRY(h5_get_text(file, path, "weft_role", memory, &result->role));
  if (!result->origin) result->origin = "";
  if (!result->role) result->role = "";
  if (!result_is(result, ROLE_ACCUMULATOR)) return WEFT_OK;
  WEFT_TRY(h5_get_number(file, path, "weft_position", WEFT_U64, &result->until.position));
  return h5_get_number(file, path, "weft_read", WEFT_U64, &result->until.events);
}

weft_status results_read(hid_t file, arena *memory, weft_results *results) {
  weft_texts names = {0}, histograms = {0};
  *results = (weft_results){0};
  if (h5_exists(file, "/job")) WEFT_TRY(h5_list_group(file, "/job", memory, &names));
  if (h5_exists(file, HISTOGRAMS_PATH))
    WEFT_TRY(h5_list_group(file, HISTOGRAMS_PATH, memory, &histograms));
  WEFT_TRY(ARENA_NEW(memory, results->items, names.count + histograms.count));
  for (uint32_t i = 0; i < names.count; i++)
    WEFT_TRY(read_result(file, memory, names.items[i], false, results));
  for (uint32_t i = 0; i < histograms.count; i++)
    WEFT_TRY(read_result(file, memory, histograms.items[i], true, results));
  return WEFT_OK;
}

bool result_is(const weft_result *result, const char *role) {
  return strcmp(result->role, role) == 0;
}

weft_result *results_find(weft_results results, const char *name) {
  for (uint32_t i = 0; i < results.count; i++)
    if (strcmp(results.items[i].name, name) == 0) return &results.items[i];
  return NULL;
}
