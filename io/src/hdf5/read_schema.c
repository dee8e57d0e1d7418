#include "read_schema.h"

#include <string.h>

static weft_status describe_at(hid_t file, const char *path, uint32_t max_text, arena *memory,
                               bool *nested, weft_column *value) {
  WEFT_TRY(weft_allocated(path));
  h5_scope scope;
  h5_enter(&scope);
  hid_t object = h5_own(&scope, H5Oopen(file, path, H5P_DEFAULT));
  *nested = H5Iget_type(object) == H5I_GROUP;
  if (scope.status == WEFT_OK && !*nested)
    h5_try(&scope, values_describe(object, max_text, memory, value));
  return weft_explain(h5_leave(&scope), "%s", path);
}

static weft_status find_dataset(hid_t file, const char *path, unsigned deepest, uint32_t max_text,
                                arena *memory, weft_column *column, unsigned *depth) {
  const char *inner = path;
  for (*depth = 0; *depth <= deepest; ++*depth) {
    bool nested;
    WEFT_TRY(describe_at(file, inner, max_text, memory, &nested, column));
    if (!nested) return h5_get_text(file, path, "units", memory, &column->unit);
    inner = arena_print(memory, "%s/flattened_data", inner);
  }
  return weft_fail(WEFT_ERROR_DATA, "%s: its lists are nested too deeply", path);
}

/* The sizes in the attribute `weft_shape`, which says that a column's innermost lists are arrays.
 */
static weft_status read_shape(hid_t file, const char *path, arena *memory, extents *sizes,
                              unsigned *rank) {
  const char *text;
  *rank = 0;
  WEFT_TRY(weft_allocated(path));
  WEFT_TRY(h5_get_text(file, path, "weft_shape", memory, &text));
  if (!text) return WEFT_OK;
  for (const char *at = text; at;) {
    char *end;
    unsigned long long size = strtoull(at, &end, 10);
    if (*rank == WEFT_MAX_RANK || end == at || (*end && *end != ','))
      return weft_fail(WEFT_ERROR_DATA, "%s: its weft_shape is '%s', not sizes such as 5,5", path,
                       text);
    sizes->of[(*rank)++] = size;
    at = *end ? end + 1 : NULL;
  }
  return WEFT_OK;
}

weft_status read_column_schema(hid_t file, const char *path, unsigned deepest, uint32_t max_text,
                               arena *memory, weft_column *column, unsigned *depth,
                               bool *unnested) {
  extents sizes;
  unsigned rank;
  WEFT_TRY(read_shape(file, path, memory, &sizes, &rank));
  WEFT_TRY(find_dataset(file, path, deepest + rank, max_text, memory, column, depth));
  if (rank > 0 && (*depth <= rank || column->rank > 0))
    return weft_fail(WEFT_ERROR_DATA, "%s: its lists do not have the depth of its weft_shape",
                     path);
  *depth -= rank;
  *unnested = column->rank > 0;
  if (rank == 0) return WEFT_OK;
  return weft_explain(values_describe_shape(sizes.of, (int)rank, memory, column), "%s", path);
}

static weft_status read_target(hid_t file, const char *path, arena *memory, weft_column *column) {
  const char *target = NULL;
  if (column->type == WEFT_I32) WEFT_TRY(h5_get_text(file, path, "weft_row_of", memory, &target));
  if (target && *target) column->row_of = target;
  return WEFT_OK;
}

static weft_status names_in(hid_t file, const char *path, arena *memory, weft_texts *names) {
  const char *datatype;
  WEFT_TRY(h5_get_text(file, path, "datatype", memory, &datatype));
  return weft_explain(datatype_names(memory, datatype, names), "%s", path);
}

/* A reference is the one way to tell objects apart that all versions of HDF5 share. */
static weft_status address_of(hid_t file, const char *path, hobj_ref_t *address) {
  WEFT_TRY(weft_allocated(path));
  h5_scope scope;
  h5_enter(&scope);
  h5_ok(&scope, H5Rcreate(address, file, path, H5R_OBJECT, -1));
  return weft_explain(h5_leave(&scope), "%s", path);
}

static weft_status read_table_schema(hid_t file, arena *memory, uint32_t max_text,
                                     weft_stored_table *table) {
  const char *group = arena_print(memory, "/events/%s", table->name), *extent;
  WEFT_TRY(weft_allocated(group));
  weft_texts names;
  weft_column *columns;
  unsigned *depths;
  bool *unnested;
  WEFT_TRY(names_in(file, group, memory, &names));
  WEFT_TRY(ARENA_NEW(memory, columns, names.count));
  WEFT_TRY(ARENA_NEW(memory, depths, names.count));
  WEFT_TRY(ARENA_NEW(memory, unnested, names.count));
  table->unnested = unnested;
  table->schema = (weft_schema){table->name, names.count, columns};

  bool jagged = true, shared = true; /* all columns have offsets, and the same ones */
  hobj_ref_t first = 0, own = 0;
  for (uint32_t c = 0; c < names.count; c++) {
    columns[c].name = names.items[c];
    const char *path = arena_print(memory, "%s/%s", group, names.items[c]);
    WEFT_TRY(
        read_column_schema(file, path, 2, max_text, memory, &columns[c], &depths[c], &unnested[c]));
    WEFT_TRY(read_target(file, path, memory, &columns[c]));
    if (depths[c] > 0)
      WEFT_TRY(address_of(file, arena_print(memory, "%s/cumulative_length", path), &own));
    if (c == 0) first = own;
    jagged &= depths[c] > 0;
    shared &= jagged && own == first;
  }
  WEFT_TRY(h5_get_text(file, group, "weft_extent", memory, &extent));
  if (extent && strcmp(extent, "rows") != 0 && strcmp(extent, "per_event") != 0)
    return weft_fail(WEFT_ERROR_DATA, "%s: its weft_extent is '%s', not rows or per_event", group,
                     extent);
  if (!extent && jagged && !shared)
    return weft_fail(WEFT_ERROR_DATA,
                     "%s: it has no attribute weft_extent, and its columns could be rows or lists; "
                     "set that to per_event, or to rows with one cumulative_length for all columns",
                     group);
  bool has_rows = extent ? strcmp(extent, "rows") == 0 : shared;
  table->extent = has_rows ? WEFT_ROWS : WEFT_PER_EVENT;
  for (uint32_t c = 0; c < names.count; c++) {
    if (has_rows ? !shared : depths[c] > 1)
      return weft_fail(WEFT_ERROR_DATA, "%s: its columns do not share one cumulative_length",
                       group);
    columns[c].list = depths[c] > has_rows;
  }
  return WEFT_OK;
}

/* Offsets may be any integers. HDF5 would convert other types too, but silently clamp them. */
static weft_status check_type(hid_t file, arena *memory, const dataset_spec *it) {
  bool nested;
  weft_column found = {it->path};
  WEFT_TRY(describe_at(file, it->path, 0, memory, &nested, &found));
  bool right = it->holds == OF_OFFSETS ? found.type < WEFT_F32 : found.type == it->value.type;
  if (!nested && !found.text && right) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s: it is not an array of %s", it->path,
                   weft_type_name(it->value.type));
}

weft_status layout_read(arena *memory, hid_t file, uint32_t max_text, layout *self) {
  weft_texts names;
  WEFT_TRY(names_in(file, "/events", memory, &names));
  if (names.count < 3 || strcmp(names.items[0], "run") != 0 ||
      strcmp(names.items[1], "lumi") != 0 || strcmp(names.items[2], "event") != 0)
    return weft_fail(WEFT_ERROR_DATA, "/events does not begin with run, lumi and event");
  weft_stored_table *tables;
  uint32_t count = names.count - 3;
  WEFT_TRY(ARENA_NEW(memory, tables, count));
  for (uint32_t t = 0; t < count; t++) {
    tables[t].name = names.items[3 + t];
    WEFT_TRY(read_table_schema(file, memory, max_text, &tables[t]));
  }
  WEFT_TRY(layout_create(memory, tables, count, self));
  for (int s = DATASET_IDS; s < self->dataset_count; s++)
    if (s < DATASET_OF_TABLES || self->datasets[s].holds == OF_OFFSETS)
      WEFT_TRY(check_type(file, memory, &self->datasets[s]));
  return WEFT_OK;
}
