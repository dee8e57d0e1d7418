/* Making the groups under /runs and /lumis, and finding them again. */
#include "blocks.h"

#include "../read/column.h"

#include <string.h>

static weft_status create_group(hid_t file, const char *path, const char *datatype) {
  WEFT_TRY(weft_allocated(path && datatype));
  h5_scope scope;
  h5_enter(&scope);
  hid_t links = h5_link_options(&scope);
  h5_own(&scope, H5Gcreate2(file, path, links, h5_group_options(&scope), H5P_DEFAULT));
  if (scope.status == WEFT_OK) h5_try(&scope, h5_set_text(file, path, "datatype", datatype));
  return h5_leave(&scope);
}

static weft_status create_period(hid_t file, arena *memory, const layout *plan, weft_period per,
                                 const char *suffix) {
  const char *names = "";
  for (uint32_t t = 0; t < plan->block_table_count; t++)
    if (plan->block_tables[t].per == per)
      WEFT_TRY(
          weft_allocated(names = arena_print(memory, "%s,%s", names, plan->block_tables[t].name)));
  if (!*names) return WEFT_OK;
  const char *path = arena_print(memory, "%s%s", weft_blocks_group(per), suffix);
  WEFT_TRY(create_group(file, path, arena_print(memory, "struct{%s}", names + 1)));
  return h5_set_text(file, path, "weft_per", per == WEFT_PER_RUN ? "run" : "lumi");
}

weft_status blocks_create(hid_t file, arena *memory, const layout *plan, storage options,
                          const char *suffix) {
  WEFT_TRY(create_period(file, memory, plan, WEFT_PER_RUN, suffix));
  WEFT_TRY(create_period(file, memory, plan, WEFT_PER_LUMI, suffix));
  for (uint32_t t = 0; t < plan->block_table_count; t++) {
    const weft_stored_blocks *table = &plan->block_tables[t];
    const char *path =
        arena_print(memory, "%s%s/%s", weft_blocks_group(table->per), suffix, table->name);
    WEFT_TRY(create_group(file, path, table_datatype(memory, &table->schema)));
    WEFT_TRY(h5_set_text(file, path, "weft_origin", table->origin));
    if (table->weighted) WEFT_TRY(h5_set_text(file, path, "weft_storage", "weighted"));
  }
  for (int s = plan->first_of_blocks; s < plan->dataset_count; s++) {
    const dataset_spec *it = &plan->datasets[s];
    WEFT_TRY(dataset_create(file, it, options));
    WEFT_TRY(column_describe(file, memory, it->path, &it->value, 0, false));
  }
  return WEFT_OK;
}

static bool is_column(const weft_column *column, const char *name, weft_type type, size_t items) {
  return strcmp(column->name, name) == 0 && column->type == type && !column->text &&
         weft_value_items(column) == items;
}

/* Rows are read straight into memory that is laid out for these columns. */
static bool has_own_columns(const weft_stored_blocks *table) {
  const uint32_t head = blocks_head_size(table->per), count = table->schema.column_count;
  if (count <= head || (table->weighted && count != head + 3)) return false;
  const weft_column *next = table->schema.columns;
#define EXPECT(name, type)                                                                         \
  if (blocks_head_has(table->per, #name) && !is_column(next++, #name, type, 1)) return false;
  WEFT_BLOCK_COLUMNS(EXPECT)
  if (!table->weighted) return true;
  const size_t bins = weft_value_items(next);
  return is_column(next, "values", WEFT_F64, bins) &&
         is_column(next + 1, "variances", WEFT_F64, bins) &&
         is_column(next + 2, "weft_exact", WEFT_U64, bins * WEFT_WEIGHT_ROWS);
}

static weft_status find_columns(hdf5_file *file, arena *memory, const char *path,
                                weft_stored_blocks *table) {
  const char *kind;
  weft_texts names;
  weft_column *columns;
  WEFT_TRY(h5_get_text(file->handle, path, "weft_storage", memory, &kind));
  WEFT_TRY(lh5_members(file, path, &names));
  WEFT_TRY(ARENA_NEW(memory, columns, names.count));
  for (uint32_t c = 0; c < names.count; c++) {
    const char *reference = arena_print(memory, "%s/%s", path, names.items[c]);
    field found;
    WEFT_TRY(weft_allocated(reference));
    WEFT_TRY(field_open(file, reference, 0, &found));
    columns[c] = found.value;
    WEFT_TRY(h5_get_text(file->handle, reference, "units", memory, &columns[c].unit));
  }
  table->weighted = kind && strcmp(kind, "weighted") == 0;
  table->schema = (weft_schema){table->name, names.count, columns};
  if (has_own_columns(table)) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s: its columns are not those that Weft writes", path);
}

/* Another program may have added a group of that name. */
static weft_status list_period(hid_t file, arena *memory, weft_period per, weft_texts *names) {
  const char *group = weft_blocks_group(per), *mark = NULL;
  if (h5_exists(file, group)) WEFT_TRY(h5_get_text(file, group, "weft_per", memory, &mark));
  return mark ? h5_list_group(file, group, memory, names) : WEFT_OK;
}

weft_status blocks_find(hdf5_file *file, arena *memory, layout *plan) {
  weft_texts names[WEFT_PER_LUMI + 1] = {0};
  weft_stored_blocks *tables;
  uint32_t count = 0;
  WEFT_TRY(list_period(file->handle, memory, WEFT_PER_RUN, &names[WEFT_PER_RUN]));
  WEFT_TRY(list_period(file->handle, memory, WEFT_PER_LUMI, &names[WEFT_PER_LUMI]));
  WEFT_TRY(ARENA_NEW(memory, tables, names[WEFT_PER_RUN].count + names[WEFT_PER_LUMI].count));
  for (weft_period per = WEFT_PER_RUN; per <= WEFT_PER_LUMI; per++) {
    for (uint32_t i = 0; i < names[per].count; i++) {
      weft_stored_blocks table = {names[per].items[i], .per = per};
      const char *path = arena_print(memory, "%s/%s", weft_blocks_group(per), table.name);
      WEFT_TRY(weft_allocated(path));
      WEFT_TRY(h5_get_text(file->handle, path, "weft_origin", memory, &table.origin));
      if (!table.origin) continue;
      WEFT_TRY(find_columns(file, memory, path, &table));
      tables[count++] = table;
    }
  }
  return blocks_add(memory, plan, tables, count, "");
}
