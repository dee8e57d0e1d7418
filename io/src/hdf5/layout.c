#include "layout.h"

#include <string.h>
#include <weft/internal/tables.h>

static const dataset_spec fixed_datasets[DATASET_OF_TABLES] = {
    {"/commits/position", {.type = WEFT_U64}, OF_VALUES, PER_COMMIT},
    {"/commits/read", {.type = WEFT_U64}, OF_VALUES, PER_COMMIT},
    {"/commits/written", {.type = WEFT_U64}, OF_VALUES, PER_COMMIT},
    {"/commits/rejected", {.type = WEFT_U64}, OF_VALUES, PER_COMMIT},
    {"/commits/failed", {.type = WEFT_U64}, OF_VALUES, PER_COMMIT},
    {"/failed/run", {.type = WEFT_U32}, OF_VALUES, PER_FAILURE},
    {"/failed/lumi", {.type = WEFT_U32}, OF_VALUES, PER_FAILURE},
    {"/failed/event", {.type = WEFT_U64}, OF_VALUES, PER_FAILURE},
    {"/failed/cause", {.type = WEFT_U8, .text = CAUSE_BYTES}, OF_CAUSES, PER_FAILURE},
    {"/events/run", {.type = WEFT_U32}, OF_VALUES, PER_EVENT},
    {"/events/lumi", {.type = WEFT_U32}, OF_VALUES, PER_EVENT},
    {"/events/event", {.type = WEFT_U64}, OF_VALUES, PER_EVENT},
};

static int add_offsets(layout *self, arena *memory, const char *group, int parent) {
  const char *path = group ? arena_print(memory, "%s/cumulative_length", group) : NULL;
  self->datasets[self->dataset_count] =
      (dataset_spec){path, {.type = WEFT_I64}, OF_OFFSETS, parent};
  return self->dataset_count++;
}

static const char *flattened(arena *memory, const char *group) {
  return group ? arena_print(memory, "%s/flattened_data", group) : NULL;
}

/* `parent` counts the column's rows. */
static column_layout add_column(layout *self, arena *memory, const char *path, weft_column value,
                                int parent, bool may_nest) {
  column_layout datasets = {.lists = -1};
  if (value.list) {
    parent = datasets.lists = add_offsets(self, memory, path, parent);
    path = flattened(memory, path);
  }
  datasets.arrays = self->dataset_count;
  for (; may_nest && parent >= 0 && value.rank > 0; value.rank--) {
    parent = add_offsets(self, memory, path, parent);
    path = flattened(memory, path);
  }
  datasets.items = self->dataset_count;
  self->datasets[self->dataset_count++] = (dataset_spec){path, value, OF_VALUES, parent};
  return datasets;
}

static weft_status add_table(layout *self, arena *memory, const weft_stored_table *table,
                             table_layout *datasets) {
  *datasets = (table_layout){.rows = PER_EVENT, .first = self->dataset_count};
  WEFT_TRY(ARENA_NEW(memory, datasets->columns, table->schema.column_count));
  for (uint32_t c = 0; c < table->schema.column_count; c++) {
    const weft_column *column = &table->schema.columns[c];
    const char *path = arena_print(memory, "/events/%s/%s", table->name, column->name);
    if (table->extent == WEFT_ROWS) {
      if (c == 0) datasets->rows = add_offsets(self, memory, path, PER_EVENT);
      path = flattened(memory, path);
    }
    datasets->columns[c] = add_column(self, memory, path, *column, datasets->rows,
                                      !table->unnested || !table->unnested[c]);
  }
  datasets->end = self->dataset_count;
  return WEFT_OK;
}

static int compare_tables(const void *a, const void *b) {
  return strcmp((*(const weft_stored_table *const *)a)->name,
                (*(const weft_stored_table *const *)b)->name);
}

weft_status layout_create(arena *memory, const weft_stored_table *tables, uint32_t count,
                          layout *self) {
  *self = (layout){count, tables, .dataset_count = DATASET_OF_TABLES};
  size_t most = DATASET_OF_TABLES;
  for (uint32_t t = 0; t < count; t++)
    for (uint32_t c = 0; c < tables[t].schema.column_count; c++)
      most += (c == 0) + 2u + tables[t].schema.columns[c].rank;
  WEFT_TRY(ARENA_NEW(memory, self->datasets, most));
  WEFT_TRY(ARENA_NEW(memory, self->table_layouts, count));
  memcpy(self->datasets, fixed_datasets, sizeof fixed_datasets);
  for (uint32_t t = 0; t < count; t++)
    WEFT_TRY(add_table(self, memory, &tables[t], &self->table_layouts[t]));
  self->first_of_blocks = self->dataset_count;
  for (int s = 0; s < self->dataset_count; s++) WEFT_TRY(weft_allocated(self->datasets[s].path));
  WEFT_TRY(ARENA_NEW(memory, self->by_name, count));
  for (uint32_t t = 0; t < count; t++) self->by_name[t] = &tables[t];
  qsort(self->by_name, count, sizeof(void *), compare_tables);
  return WEFT_OK;
}

int layout_find(const layout *self, const char *name) {
  const weft_stored_table *key = &(weft_stored_table){name};
  const weft_stored_table **found =
      bsearch(&key, self->by_name, self->table_count, sizeof(void *), compare_tables);
  return found ? (int)(*found - self->tables) : -1;
}

static weft_status match_table(const weft_stored_table *a, const weft_stored_table *b) {
  if (a->extent != b->extent)
    return weft_fail(WEFT_ERROR_DATA, "it has %s, not %s", weft_extent_text(b->extent),
                     weft_extent_text(a->extent));
  if (weft_schema_agrees(&b->schema, &a->schema) != WEFT_OK) return WEFT_ERROR_DATA;
  for (uint32_t c = 0; c < b->schema.column_count; c++) {
    const char *name = b->schema.columns[c].name;
    int found = weft_schema_find(&a->schema, name);
    if (found != (int)c)
      return weft_fail(WEFT_ERROR_DATA, "its column '%s' is %s", name,
                       found < 0 ? "extra" : "out of order");
  }
  return WEFT_OK;
}

static weft_status layout_has(const layout *self, const weft_stored_table *table) {
  int t = layout_find(self, table->name);
  if (t < 0) return weft_fail(WEFT_ERROR_DATA, "it has no table '%s'", table->name);
  return weft_explain(match_table(table, &self->tables[t]), "table '%s'", table->name);
}

weft_status layout_match(const layout *a, const layout *b) {
  for (uint32_t t = 0; t < WEFT_MAX(a->table_count, b->table_count); t++) {
    if (t == a->table_count)
      return weft_fail(WEFT_ERROR_DATA, "its table '%s' is extra", b->tables[t].name);
    const weft_stored_table *wanted = &a->tables[t];
    if (t == b->table_count || strcmp(wanted->name, b->tables[t].name) != 0) {
      WEFT_TRY(layout_has(b, wanted));
      return weft_fail(WEFT_ERROR_DATA, "it has the table '%s' in place of '%s'", b->tables[t].name,
                       wanted->name);
    }
    WEFT_TRY(weft_explain(match_table(wanted, &b->tables[t]), "table '%s'", wanted->name));
  }
  for (int s = 0; s < a->dataset_count; s++)
    if (s == b->dataset_count || strcmp(a->datasets[s].path, b->datasets[s].path) != 0)
      return weft_fail(WEFT_ERROR_DATA, "it has no dataset %s", a->datasets[s].path);
  if (b->dataset_count > a->dataset_count)
    return weft_fail(WEFT_ERROR_DATA, "its dataset %s is extra",
                     b->datasets[a->dataset_count].path);
  for (int s = a->first_of_blocks; s < a->dataset_count; s++)
    if (!weft_columns_alike(&a->datasets[s].value, &b->datasets[s].value))
      return weft_fail(WEFT_ERROR_DATA, "its %s has another type or shape", a->datasets[s].path);
  return WEFT_OK;
}

weft_status layout_learn_units(arena *memory, layout *self, const layout *other) {
  for (uint32_t t = 0; t < self->table_count; t++) {
    const weft_schema *own = &self->tables[t].schema;
    const int found = layout_find(other, self->tables[t].name);
    for (uint32_t c = 0; found >= 0 && c < own->column_count; c++) {
      weft_column *column = (weft_column *)&own->columns[c]; /* the store made it */
      const int theirs = weft_schema_find(&other->tables[found].schema, column->name);
      const char *unit = theirs < 0 ? NULL : other->tables[found].schema.columns[theirs].unit;
      if (unit && !(column->unit && *column->unit))
        WEFT_TRY(weft_allocated(column->unit = arena_print(memory, "%s", unit)));
    }
  }
  return WEFT_OK;
}

weft_status layout_check_name(const char *name) {
  if (*name && !strpbrk(name, "/.,{}")) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG,
                   "'%s' cannot be a name in the file: it must not be empty, or have a slash, dot, "
                   "comma or brace",
                   name);
}

const char *table_datatype(arena *memory, const weft_schema *schema) {
  size_t size = sizeof "table{}";
  for (uint32_t c = 0; c < schema->column_count; c++) size += strlen(schema->columns[c].name) + 1;
  char *text = arena_alloc(memory, size, 1);
  if (!text) return NULL;
  char *end = stpcpy(text, "table{");
  for (uint32_t c = 0; c < schema->column_count; c++)
    end = stpcpy(stpcpy(end, c ? "," : ""), schema->columns[c].name);
  *end = '}';
  return text;
}

weft_status column_describe(hid_t parent, arena *memory, const char *path,
                            const weft_column *column, unsigned depth, bool nested) {
  if (column->unit && *column->unit) WEFT_TRY(h5_set_text(parent, path, "units", column->unit));
  if (column->row_of) WEFT_TRY(h5_set_text(parent, path, "weft_row_of", column->row_of));
  weft_column innermost = *column;
  if (nested) {
    const char *sizes = ""; /* a text, since lh5 reads no attribute with several numbers */
    for (unsigned d = 0; d < column->rank; d++)
      WEFT_TRY(weft_allocated(sizes = arena_print(memory, "%s,%u", sizes, column->shape[d])));
    WEFT_TRY(h5_set_text(parent, path, "weft_shape", sizes + 1));
    depth += column->rank;
    innermost.rank = 0;
  }
  for (; depth > 0; depth--) {
    WEFT_TRY(h5_set_text(parent, path, "datatype", values_datatype(&innermost, depth).text));
    WEFT_TRY(weft_allocated(path = flattened(memory, path)));
  }
  return WEFT_OK;
}

size_t dataset_value_size(const dataset_spec *self) {
  return weft_value_size(&self->value);
}

/* Each commit writes every unfinished chunk again, so datasets that grow slowly have small ones. */
uint32_t dataset_chunk_rows(const dataset_spec *self, storage options) {
  enum { BLOCK_CHUNK_BYTES = 64 << 10 };
  uint32_t rows = options.chunk_rows;
  if (self->parent == PER_BLOCK)
    rows = WEFT_MIN(rows, WEFT_MAX(BLOCK_CHUNK_BYTES / dataset_value_size(self), 1));
  if (self->parent < 0) rows = WEFT_MIN(rows, self->parent == PER_EVENT ? 8192u : 128u);
  return values_chunk_rows(&self->value, rows);
}

static hid_t dataset_type(h5_scope *scope, const dataset_spec *self) {
  return self->holds == OF_CAUSES ? h5_text_type(scope, CAUSE_BYTES)
                                  : values_type(scope, &self->value);
}

weft_status dataset_create(hid_t file, const dataset_spec *self, storage options) {
  h5_scope scope;
  h5_enter(&scope);
  const extents chunk = values_extents(&self->value, dataset_chunk_rows(self, options));
  h5_create_dataset(&scope, file, self->path, dataset_type(&scope, self), 1 + self->value.rank,
                    chunk.of, options.level, values_datatype(&self->value, 0).text);
  return h5_leave(&scope);
}
