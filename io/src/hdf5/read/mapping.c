/* A mapping from the parameters `tables` and `ids`. */
#include "mapping.h"

#define mistake(at, format, ...)                                                                   \
  weft_fail(WEFT_ERROR_CONFIG, "%s: " format, (at)->location, __VA_ARGS__)

#define FOR_EACH_ITEM(item, tree)                                                                  \
  for (const weft_tree *item = (tree)->items; item != (tree)->items + (tree)->count; item++)

bool mapping_groups_all(const mapping *self) {
  for (uint32_t t = 0; t < self->table_count; t++)
    if (!self->tables[t].group_by) return false;
  return self->table_count > 0;
}

mapped_table *mapping_table(const mapping *self, const char *name) {
  for (uint32_t t = 0; t < self->table_count; t++)
    if (strcmp(self->tables[t].name, name) == 0) return &self->tables[t];
  return NULL;
}

const char *column_name(arena *memory, const char *reference) {
  char *name = arena_print(memory, "%s", reference + strspn(reference, "/"));
  for (char *c = name; c && (c = strpbrk(c, "/.,{}"));) *c = '_';
  return name;
}

static weft_status expect_text(const weft_tree *item, const char *what) {
  if (item->kind == WEFT_TREE_TEXT && *item->text) return WEFT_OK;
  return mistake(item, "expected %s", what);
}

static weft_status read_reference(arena *memory, const char *path, const weft_tree *item,
                                  const char **reference) {
  WEFT_TRY(expect_text(item, "a dataset, or DATASET/FIELD"));
  return weft_allocated(*reference = reference_join(memory, path, item->text));
}

static weft_status read_columns(arena *memory, const weft_tree *columns, mapped_table *table) {
  const bool single = columns->kind == WEFT_TREE_TEXT;
  const weft_tree *list = single ? &(weft_tree){.count = 1, .items = columns} : columns;
  if (list->count == 0)
    return mistake(columns, "'%s' is empty; leave it out to get all", columns->key);
  WEFT_TRY(ARENA_NEW(memory, table->columns, list->count));
  FOR_EACH_ITEM(item, list) {
    mapped_column *column = &table->columns[table->column_count++];
    WEFT_TRY(read_reference(memory, table->path, item, &column->reference));
    const char *name = columns->kind == WEFT_TREE_MAP ? item->key : item->text;
    WEFT_TRY(weft_allocated(column->value.name = column_name(memory, name)));
  }
  return WEFT_OK;
}

/* The index of the item's key among the names. */
static weft_status find_key(const weft_tree *item, const char *const *keys, size_t count,
                            size_t *index) {
  weft_nearest nearest = {.name = item->key};
  for (*index = 0; *index < count; ++*index) {
    if (strcmp(keys[*index], item->key) == 0) return WEFT_OK;
    weft_nearest_offer(&nearest, keys[*index]);
  }
  return mistake(item, "unknown key '%s'%s", item->key, nearest.hint);
}

static weft_status read_table(arena *memory, const weft_tree *map, mapped_table *table) {
  enum { STARTS, ENDS, COUNTS, OFFSETS, GROUP_BY, PATH, COLUMNS, EXTENT, KEYS };
  static const char *const keys[KEYS] = {"starts",   "ends", "counts",  "offsets",
                                         "group_by", "path", "columns", "extent"};
  const weft_tree *given[KEYS] = {0};
  table->name = map->key;
  if (!*map->key || strchr(map->key, '.'))
    return mistake(map, "a table cannot be called '%s': that is empty or holds a dot", map->key);
  if (map->kind != WEFT_TREE_MAP)
    return mistake(map, "expected a map such as {path: /%s}", map->key);
  FOR_EACH_ITEM(item, map) {
    size_t key;
    WEFT_TRY(find_key(item, keys, KEYS, &key));
    given[key] = item;
  }

  if (!given[PATH]) return mistake(map, "the table '%s' needs a 'path'", map->key);
  WEFT_TRY(read_reference(memory, "/", given[PATH], &table->path));
  const char **references[] = {&table->starts, &table->ends, &table->counts, &table->offsets,
                               &table->group_by};
  int rules = 0;
  for (int key = STARTS; key <= GROUP_BY; key++) {
    if (given[key]) WEFT_TRY(read_reference(memory, table->path, given[key], references[key]));
    rules += given[key] != NULL;
  }
  if (given[EXTENT]) {
    WEFT_TRY(expect_text(given[EXTENT], "rows or per_event"));
    const bool rows = strcmp(given[EXTENT]->text, "rows") == 0;
    if (!rows && strcmp(given[EXTENT]->text, "per_event") != 0)
      return mistake(given[EXTENT], "expected rows or per_event, not '%s'", given[EXTENT]->text);
    table->lh5_rows = rows && rules == 0;
    rules += !rows && rules > 0;
  }
  if (rules > 1 + (table->starts && (table->ends || table->counts)))
    return mistake(map,
                   "the table '%s' has several ways of tying rows to events. Only 'starts' goes "
                   "with another key, which is 'ends' or 'counts'",
                   map->key);
  table->takes_others = !given[COLUMNS];
  return given[COLUMNS] ? read_columns(memory, given[COLUMNS], table) : WEFT_OK;
}

weft_status mapping_read_tables(mapping *self, const weft_tree *tables) {
  if (tables->count == 0) return mistake(tables, "'%s' is an empty map", tables->key);
  WEFT_TRY(ARENA_NEW(&self->memory, self->tables, tables->count));
  FOR_EACH_ITEM(item, tables)
    WEFT_TRY(read_table(&self->memory, item, &self->tables[self->table_count++]));
  return WEFT_OK;
}

static weft_status read_id(mapping *self, const weft_tree *item, const char **reference) {
  WEFT_TRY(expect_text(item, "TABLE.COLUMN"));
  const char *dot = strchr(item->text, '.');
  if (!dot) return mistake(item, "expected TABLE.COLUMN, not '%s'", item->text);
  const char *name = arena_print(&self->memory, "%.*s", (int)(dot - item->text), item->text);
  WEFT_TRY(weft_allocated(name));
  const mapped_table *table = mapping_table(self, name);
  weft_nearest nearest = {.name = name};
  for (uint32_t t = 0; !table && t < self->table_count; t++)
    weft_nearest_offer(&nearest, self->tables[t].name);
  if (!table) return mistake(item, "there is no table '%s'%s", name, nearest.hint);
  if (mapped_has_rows(table))
    return mistake(
        item, "ids must come from a table with one row per event, and '%s' has any number%s", name,
        mapping_groups_all(self)
            ? ". Leave 'ids' out: the values of 'group_by' are the events' numbers"
            : "");

  /* It need not be among the columns that the table offers. */
  WEFT_TRY(weft_allocated(*reference = reference_join(&self->memory, table->path, dot + 1)));
  for (uint32_t c = 0; c < table->column_count; c++)
    if (strcmp(table->columns[c].value.name, dot + 1) == 0)
      *reference = table->columns[c].reference;
  return WEFT_OK;
}

weft_status mapping_read_ids(mapping *self, const weft_tree *ids) {
  static const char *const keys[ID_COUNT] = {"run", "lumi", "event"};
  if (ids && ids->kind != WEFT_TREE_MAP)
    return mistake(ids, "expected a map such as %s", "{event: TABLE.COLUMN}");
  for (uint32_t i = 0; ids && i < ids->count; i++) {
    size_t key;
    WEFT_TRY(find_key(&ids->items[i], keys, ID_COUNT, &key));
    WEFT_TRY(read_id(self, &ids->items[i], &self->ids[key]));
  }
  if (self->ids[ID_EVENT] || mapping_groups_all(self)) return WEFT_OK;
  for (uint32_t t = 0; t < self->table_count; t++)
    if (self->tables[t].group_by)
      return weft_fail(WEFT_ERROR_CONFIG,
                       "the table '%s' has 'group_by', so 'ids' must name the column with the "
                       "events' numbers: {event: TABLE.COLUMN}",
                       self->tables[t].name);
  return WEFT_OK;
}
