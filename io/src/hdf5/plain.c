/* Reading tables with no events. */
#include "histograms.h"
#include "read_schema.h"
#include "reader.h"
#include "results.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
  hid_t file;
  arena *memory;
  weft_table *table;
  uint32_t max_text;
  weft_column *columns;
} builder;

/* Reads the field of a compound type that is named like `value`, and is stored as `member`. */
static void read_field(h5_scope *scope, hid_t array, const weft_column *value, hid_t member,
                       void *values) {
  hid_t own = weft_column_is_scalar(value)
                  ? h5_type(value->type)
                  : h5_own(scope, H5Tget_native_type(member, H5T_DIR_ASCEND));
  hid_t wanted = h5_own(scope, H5Tcreate(H5T_COMPOUND, weft_value_size(value)));
  if (h5_ok(scope, H5Tinsert(wanted, value->name, 0, own)))
    h5_ok(scope, H5Dread(array, wanted, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
}

/* `member` is 0 unless the dataset has a compound type. */
static weft_status read_array(builder *self, const char *path, hid_t member,
                              const weft_column *value, void **values, uint32_t *count) {
  WEFT_TRY(weft_allocated(path));
  h5_scope scope;
  h5_enter(&scope);
  hid_t array = h5_own(&scope, H5Dopen2(self->file, path, H5P_DEFAULT));
  check_self_contained(&scope, h5_own(&scope, H5Dget_create_plist(array)));
  uint64_t length = member ? h5_length(&scope, array) : values_count(&scope, array, value);
  if (length > WEFT_MAX_ROWS)
    h5_try(&scope, weft_fail(WEFT_ERROR_DATA, "%" PRIu64 " rows are too many", length));
  *count = length;
  *values =
      scope.status == WEFT_OK ? arena_alloc(self->memory, length, weft_value_size(value)) : NULL;
  if (scope.status == WEFT_OK && h5_try(&scope, weft_allocated(*values))) {
    if (member)
      read_field(&scope, array, value, member, *values);
    else
      h5_try(&scope, values_read(array, value, 0, length, *values));
    weft_values_tidy(value, *values, length);
  }
  return weft_explain(h5_leave(&scope), "%s", path);
}

/* The values of a list column whose arrays are nested lists. */
static weft_status read_nested(builder *self, const char *path, const weft_column *column,
                               weft_column_data *list) {
  weft_column item = *column;
  for (; item.rank > 0 && path; item.rank--)
    path = arena_print(self->memory, "%s/flattened_data", path);
  uint32_t items = 0;
  WEFT_TRY(read_array(self, path, 0, &item, &list->values, &items));
  list->capacity = (uint32_t)(items / weft_value_items(column));
  if (list->capacity * weft_value_items(column) == items) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s: it does not hold whole arrays of its weft_shape", path);
}

static weft_status read_lists(builder *self, const char *path, const weft_column *column,
                              bool unnested, weft_column_data *list, uint32_t *rows) {
  void *offsets = NULL;
  const char *inner = arena_print(self->memory, "%s/flattened_data", path);
  WEFT_TRY(unnested ? read_array(self, inner, 0, column, &list->values, &list->capacity)
                    : read_nested(self, inner, column, list));
  WEFT_TRY(read_array(self, arena_print(self->memory, "%s/cumulative_length", path), 0,
                      &(weft_column){.type = WEFT_I64}, &offsets, rows));
  WEFT_TRY(ARENA_NEW(self->memory, list->start, *rows));
  WEFT_TRY(ARENA_NEW(self->memory, list->length, *rows));
  const int64_t *ends = offsets;
  for (uint32_t r = 0, start = 0; ends && r < *rows; start = ends[r++]) {
    if (ends[r] < start || ends[r] > list->capacity)
      return weft_fail(WEFT_ERROR_DATA, "%s: its offsets fall or overrun at row %u", path, r);
    list->start[r] = start;
    list->length[r] = ends[r] - start;
  }
  return WEFT_OK;
}

static weft_status make_table(builder *self, const char *path, uint32_t columns) {
  if (columns == 0) return weft_fail(WEFT_ERROR_DATA, "%s: it has no columns", path);
  weft_schema *schema;
  WEFT_TRY(ARENA_NEW(self->memory, schema, 1));
  WEFT_TRY(ARENA_NEW(self->memory, self->columns, columns));
  *schema = (weft_schema){path, columns, self->columns};
  *self->table = (weft_table){schema, WEFT_NO_EVENTS};
  return ARENA_NEW(self->memory, self->table->columns, columns);
}

typedef struct {
  arena *memory;
  const char **items;
  uint32_t count, capacity;
} name_list;

static herr_t keep_name(hid_t group WEFT_UNUSED, const char *name,
                        const H5L_info_t *info WEFT_UNUSED, void *data) {
  name_list *list = data;
  const char *copy = list->count < list->capacity ? arena_print(list->memory, "%s", name) : NULL;
  if (copy) list->items[list->count++] = copy;
  return copy ? 0 : -1;
}

static int by_name(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorted here, since HDF5 1.10 crashes if a group that it is to sort is damaged. */
static weft_status list_group(hid_t file, const char *path, arena *memory, weft_texts *names) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t group = h5_own(&scope, H5Gopen2(file, path, H5P_DEFAULT));
  H5G_info_t info = {0};
  h5_ok(&scope, H5Gget_info(group, &info));
  name_list list = {memory, .capacity = (uint32_t)info.nlinks};
  if (scope.status == WEFT_OK && h5_try(&scope, ARENA_NEW(memory, list.items, list.capacity))) {
    herr_t result = H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, keep_name, &list);
    if (h5_try(&scope, weft_allocated(!memory->starved)) && h5_ok(&scope, result))
      qsort(list.items, list.count, sizeof *list.items, by_name);
  }
  *names = (weft_texts){list.count, list.items};
  return weft_explain(h5_leave(&scope), "%s", path);
}

static weft_status read_column(builder *self, const char *group, uint32_t c) {
  weft_column *column = &self->columns[c];
  weft_column_data *data = &self->table->columns[c];
  const char *path = arena_print(self->memory, "%s/%s", group, column->name);
  unsigned depth;
  bool unnested;
  uint32_t rows = 0;
  WEFT_TRY(read_column_schema(self->file, path, 1, self->max_text, self->memory, column, &depth,
                              &unnested));
  column->list = depth > 0;
  WEFT_TRY(column->list ? read_lists(self, path, column, unnested, data, &rows)
                        : read_array(self, path, 0, column, &data->values, &rows));
  if (c > 0 && rows != self->table->capacity)
    return weft_fail(WEFT_ERROR_DATA, "%s: it has %u rows, but '%s' has %u", path, rows,
                     self->columns[0].name, self->table->capacity);
  self->table->capacity = rows;
  return WEFT_OK;
}

static weft_status read_group(builder *self, const char *path) {
  const char *datatype;
  weft_texts names;
  WEFT_TRY(h5_get_text(self->file, path, "datatype", self->memory, &datatype));
  if (datatype && strncmp(datatype, "table{", 6) == 0)
    WEFT_TRY(weft_explain(datatype_names(self->memory, datatype, &names), "%s", path));
  else
    WEFT_TRY(list_group(self->file, path, self->memory, &names));
  WEFT_TRY(make_table(self, path, names.count));
  for (uint32_t c = 0; c < names.count; c++) {
    self->columns[c].name = names.items[c];
    WEFT_TRY(read_column(self, path, c));
  }
  return WEFT_OK;
}

static void describe_member(h5_scope *scope, hid_t type, arena *memory, weft_column *column) {
  hsize_t sizes[H5S_MAX_RANK];
  int rank = H5Tget_class(type) == H5T_ARRAY ? H5Tget_array_dims2(type, sizes) : 0;
  hid_t item = rank > 0 ? h5_own(scope, H5Tget_super(type)) : type;
  if (!h5_ok(scope, rank)) return;
  if (H5Tis_variable_str(item) > 0)
    h5_try(scope, weft_fail(WEFT_ERROR_DATA, "a field's text must have a fixed length"));
  else if (h5_try(scope, values_describe_item(item, 0, column)))
    h5_try(scope, values_describe_shape(sizes, rank, memory, column));
}

static weft_status read_member(builder *self, const char *path, hid_t compound, uint32_t c) {
  weft_column *column = &self->columns[c];
  char *name = H5Tget_member_name(compound, c);
  column->name = name ? arena_print(self->memory, "%s", name) : NULL;
  H5free_memory(name);
  WEFT_TRY(weft_allocated(column->name));
  h5_scope scope;
  h5_enter(&scope);
  hid_t type = h5_own(&scope, H5Tget_member_type(compound, c));
  describe_member(&scope, type, self->memory, column);
  if (scope.status != WEFT_OK)
    weft_explain(scope.status, "%s: its field '%s'", path, column->name);
  else
    h5_try(&scope, read_array(self, path, type, column, &self->table->columns[c].values,
                              &self->table->capacity));
  return h5_leave(&scope);
}

static weft_status read_compound(builder *self, const char *path, hid_t type) {
  if (H5Tget_class(type) != H5T_COMPOUND)
    return weft_fail(WEFT_ERROR_DATA,
                     "%s: it is neither a group of columns nor a dataset with named fields", path);
  WEFT_TRY(make_table(self, path, H5Tget_nmembers(type)));
  for (uint32_t c = 0; c < self->table->schema->column_count; c++)
    WEFT_TRY(read_member(self, path, type, c));
  return WEFT_OK;
}

weft_status plain_table_read(hid_t file, const char *path, uint32_t max_text, arena *memory,
                             weft_table *table) {
  builder self = {file, memory, table, max_text};
  h5_scope scope;
  h5_enter(&scope);
  hid_t object = h5_own(&scope, H5Oopen(file, path, H5P_DEFAULT));
  if (scope.status != WEFT_OK)
    weft_explain(scope.status, "%s", path);
  else if (H5Iget_type(object) == H5I_GROUP)
    h5_try(&scope, read_group(&self, path));
  else
    h5_try(&scope, read_compound(&self, path, h5_own(&scope, H5Dget_type(object))));
  return h5_leave(&scope);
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
  if (h5_exists(file, "/job")) WEFT_TRY(list_group(file, "/job", memory, &names));
  if (h5_exists(file, HISTOGRAMS_PATH))
    WEFT_TRY(list_group(file, HISTOGRAMS_PATH, memory, &histograms));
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
