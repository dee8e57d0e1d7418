/* Weft's own layout as a mapping. Other programs copy such files, sort their names and add to them,
 * so this asks for no more than it needs. */
#include "mapping.h"

#include <inttypes.h>
#include <weft/internal/stored.h>

static const char *const id_references[ID_COUNT] = {"/events/run", "/events/lumi", "/events/event"};

bool has_own_layout(hdf5_file *file) {
  if (file->of_weft) return true;
  for (int id = 0; id < ID_COUNT; id++)
    if (!h5_exists(file->handle, id_references[id])) return false;
  weft_texts names;
  return !h5_exists(file->handle, "/committed") &&
         lh5_members(file, "/events", &names) == WEFT_OK && names.count > 0;
}

weft_status read_own_header(hid_t file, int32_t *format, uint64_t *events) {
  int64_t number = WEFT_FORMAT;
  h5_scope scope;
  h5_enter(&scope);
  if (H5Aexists(file, "weft_format") > 0)
    h5_try(&scope, h5_get_number(file, "/", "weft_format", WEFT_I64, &number));
  const bool counted = h5_exists(file, "/committed") || h5_exists(file, "/commits");
  WEFT_TRY(h5_leave(&scope));
  if (number != WEFT_FORMAT && number != WEFT_FORMAT_2)
    return weft_fail(WEFT_ERROR_DATA,
                     "it has format %" PRId64 ", and this Weft reads only formats 1 and 2", number);
  *format = (int32_t)number;
  *events = UINT64_MAX;
  if (!counted) return WEFT_OK;
  WEFT_TRY(h5_read_number(file, "/committed", &number));
  *events = (uint64_t)number;
  return number >= 0 ? WEFT_OK : weft_fail(WEFT_ERROR_DATA, "/committed is negative");
}

static weft_status list_table(hdf5_file *file, const char *path, weft_texts *names) {
  h5_object found;
  const char *datatype, **sorted;
  WEFT_TRY(object_find(file, path, &found));
  WEFT_TRY(lh5_members(file, path, names));
  if (names->count == 0) {
    WEFT_TRY(object_attribute(file, path, "datatype", &datatype));
    return weft_fail(WEFT_ERROR_DATA, "%s: it is not a table: its datatype is '%s'", path,
                     datatype ? datatype : "");
  }
  WEFT_TRY(ARENA_NEW(&file->memory, sorted, names->count));
  memcpy(sorted, names->items, names->count * sizeof *sorted);
  texts_sort((weft_texts){names->count, sorted});
  for (uint32_t i = 0; i < names->count; i++) {
    if (!*sorted[i] || strpbrk(sorted[i], "/.{"))
      return weft_fail(WEFT_ERROR_DATA, "%s: its datatype lists '%s', which cannot be a name", path,
                       sorted[i]);
    if (i > 0 && strcmp(sorted[i - 1], sorted[i]) == 0)
      return weft_fail(WEFT_ERROR_DATA, "%s: its datatype lists '%s' twice", path, sorted[i]);
  }
  return WEFT_OK;
}

weft_status list_own_tables(hdf5_file *file, weft_texts *names) {
  weft_texts all;
  const char **tables;
  WEFT_TRY(list_table(file, "/events", &all));
  WEFT_TRY(ARENA_NEW(&file->memory, tables, all.count));
  *names = (weft_texts){0, tables};
  for (uint32_t i = 0; i < all.count; i++) {
    const char *name = all.items[i];
    if (strcmp(name, "run") != 0 && strcmp(name, "lumi") != 0 && strcmp(name, "event") != 0)
      tables[names->count++] = name;
  }
  return WEFT_OK;
}

/* Without the attribute, columns that all share one dataset of offsets are rows. */
static weft_status infer_extent(hdf5_file *file, mapped_table *table) {
  bool shared = true;
  hobj_ref_t first = 0;
  for (uint32_t c = 0; c < table->column_count; c++) {
    stored_column column;
    if (!is_vector_of_vectors(file, table->columns[c].reference)) return WEFT_OK;
    WEFT_TRY(column_open(file, table->columns[c].reference, 0, &column));
    if (c == 0) first = column.levels->in->address;
    shared &= column.levels->in->address == first;
  }
  table->lh5_rows = true;
  if (shared) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA,
                   "%s: it has no attribute weft_extent, and its columns could be rows or lists; "
                   "set that to rows or per_event",
                   table->path);
}

static weft_status map_table(arena *memory, hdf5_file *file, const char *name,
                             mapped_table *table) {
  *table = (mapped_table){arena_print(memory, "%s", name), reference_join(memory, "/events", name),
                          .takes_others = true};
  WEFT_TRY(weft_allocated(table->name && table->path));
  h5_object found;
  WEFT_TRY(object_find(file, table->path, &found));
  if (found.in || is_vector_of_vectors(file, table->path)) return WEFT_OK; /* an added column */

  weft_texts names;
  const char *extent;
  WEFT_TRY(list_table(file, table->path, &names));
  WEFT_TRY(ARENA_NEW(memory, table->columns, names.count));
  for (; table->column_count < names.count; table->column_count++) {
    const char *column = names.items[table->column_count];
    table->columns[table->column_count] = (mapped_column){
        reference_join(memory, table->path, column), {arena_print(memory, "%s", column)}};
  }
  WEFT_TRY(weft_allocated(!memory->starved));
  WEFT_TRY(h5_get_text(file->handle, table->path, "weft_extent", &file->memory, &extent));
  if (!extent) return infer_extent(file, table);
  table->lh5_rows = strcmp(extent, "rows") == 0;
  if (table->lh5_rows || strcmp(extent, "per_event") == 0) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s: its weft_extent is '%s', not rows or per_event",
                   table->path, extent);
}

static weft_status check_listed(weft_texts tables, const char *name) {
  weft_nearest nearest = {.name = name};
  for (uint32_t t = 0; t < tables.count; t++)
    if (strcmp(tables.items[t], name) == 0) return WEFT_OK;
  for (uint32_t t = 0; t < tables.count; t++) weft_nearest_offer(&nearest, tables.items[t]);
  return weft_fail(WEFT_ERROR_CONFIG, "it has no table '%s'%s", name, nearest.hint);
}

weft_status check_own_layout(hdf5_file *file) {
  if (has_own_layout(file)) return WEFT_OK;
  return weft_fail(
      WEFT_ERROR_DATA,
      "it is not Weft's output: it has no attribute weft_format. To read another "
      "program's file, give the source the `tables` that `weft inspect --source` prints");
}

weft_status mapping_of_own(mapping *self, hdf5_file *file, const weft_texts *only) {
  weft_texts all;
  WEFT_TRY(check_own_layout(file));
  WEFT_TRY(list_own_tables(file, &all));
  const weft_texts names = only ? *only : all;
  self->of_weft = true;
  self->has_all_tables = !only;
  memcpy(self->ids, id_references, sizeof self->ids);
  WEFT_TRY(ARENA_NEW(&self->memory, self->tables, names.count));
  for (; self->table_count < names.count; self->table_count++) {
    const char *name = names.items[self->table_count];
    if (only) WEFT_TRY(check_listed(all, name));
    WEFT_TRY(map_table(&self->memory, file, name, &self->tables[self->table_count]));
  }
  return WEFT_OK;
}
