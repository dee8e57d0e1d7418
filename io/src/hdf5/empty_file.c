#include "empty_file.h"

#include "blocks/blocks.h"
#include "checksums.h"
#include "record.h"
#include "results.h"

#include <string.h>
#include <unistd.h>

static weft_status share_offsets(hid_t file, const char *offsets, const char *path) {
  WEFT_TRY(weft_allocated(path));
  h5_scope scope;
  h5_enter(&scope);
  h5_ok(&scope, H5Lcreate_hard(file, offsets, file, path, H5P_DEFAULT, H5P_DEFAULT));
  return h5_leave(&scope);
}

static weft_status set_datatype(hid_t file, const char *path, const char *datatype) {
  WEFT_TRY(weft_allocated(path && datatype));
  return h5_set_text(file, path, "datatype", datatype);
}

static weft_status describe_table(hid_t file, arena *memory, const layout *plan, uint32_t t) {
  const weft_stored_table *table = &plan->tables[t];
  bool has_rows = table->extent == WEFT_ROWS;
  const char *group = arena_print(memory, "/events/%s", table->name);
  WEFT_TRY(set_datatype(file, group, table_datatype(memory, &table->schema)));
  WEFT_TRY(h5_set_text(file, group, "weft_extent", has_rows ? "rows" : "per_event"));
  for (uint32_t c = 0; c < table->schema.column_count; c++) {
    const weft_column *column = &table->schema.columns[c];
    const char *path = arena_print(memory, "%s/%s", group, column->name);
    WEFT_TRY(weft_allocated(path));
    const column_layout datasets = plan->table_layouts[t].columns[c];
    WEFT_TRY(column_describe(file, memory, path, column, has_rows + column->list,
                             datasets.arrays < datasets.items));
    if (has_rows && c > 0)
      WEFT_TRY(share_offsets(file, plan->datasets[plan->table_layouts[t].rows].path,
                             arena_print(memory, "%s/cumulative_length", path)));
  }
  return WEFT_OK;
}

static weft_status describe_events(hid_t file, arena *memory, const layout *plan) {
  static const weft_column ids[] = {{"run"}, {"lumi"}, {"event"}};
  weft_column *members;
  uint32_t count = WEFT_COUNT_OF(ids);
  WEFT_TRY(ARENA_NEW(memory, members, count + plan->table_count));
  memcpy(members, ids, sizeof ids);
  for (uint32_t t = 0; t < plan->table_count; t++) {
    WEFT_TRY(describe_table(file, memory, plan, t));
    members[count++].name = plan->tables[t].name;
  }
  const weft_schema events = {.columns = members, .column_count = count};
  return set_datatype(file, "/events", table_datatype(memory, &events));
}

static weft_status fill(hid_t file, arena *memory, const layout *plan, storage options) {
  int64_t format = plan->block_table_count ? WEFT_FORMAT_2 : WEFT_FORMAT;
  for (uint32_t t = 0; t < plan->table_count; t++)
    if (weft_schema_wide_column(&plan->tables[t].schema)) format = WEFT_FORMAT_2;
  WEFT_TRY(h5_set_number(file, "/", "weft_format", WEFT_I64, &format));
  WEFT_TRY(h5_write_number(file, "/committed", 0));
  for (int s = 0; s < plan->first_of_blocks; s++)
    WEFT_TRY(dataset_create(file, &plan->datasets[s], options));
  WEFT_TRY(blocks_create(file, memory, plan, options, ""));
  WEFT_TRY(set_datatype(file, "/commits", "table{position,read,written,rejected,failed}"));
  WEFT_TRY(set_datatype(file, "/failed", "table{run,lumi,event,cause}"));
  return describe_events(file, memory, plan);
}

weft_status empty_file_write(const char *path, const layout *plan, storage options,
                             const weft_record *record, int64_t id) {
  unlink(path);
  arena memory = {0};
  h5_scope scope;
  h5_enter(&scope);
  hid_t file = h5_create_file(&scope, path);
  if (scope.status == WEFT_OK && h5_try(&scope, results_create(file)) &&
      h5_try(&scope, fill(file, &memory, plan, options)) &&
      h5_try(&scope, checksums_create(file, record, id)))
    h5_try(&scope, record_write(file, &memory, record));
  h5_end_append(&scope, file, NULL, 0);
  arena_clear(&memory);
  return h5_leave(&scope);
}
