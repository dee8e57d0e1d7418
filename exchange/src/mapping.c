#include "mapping.h"

#include <assert.h>

static const char loose_table[] = "events";

static arrow_table *find_table(const arrow_mapping *self, const char *name) {
  for (uint32_t t = 0; t < self->table_count; t++)
    if (strcmp(self->tables[t].name, name) == 0) return &self->tables[t];
  return NULL;
}

static const arrow_column *find_column(const arrow_table *table, const char *name) {
  for (uint32_t c = 0; table && c < table->column_count; c++)
    if (strcmp(table->columns[c].value.name, name) == 0) return &table->columns[c];
  return NULL;
}

static weft_status add_column(arrow_mapping *self, const char *table_name, weft_extent extent,
                              const char *name, weft_arrow_path path,
                              const struct ArrowSchema *values) {
  arena *memory = &self->memory;
  const char *title =
      path.member ? arena_print(memory, "%s.%s", path.field, path.member) : path.field;
  WEFT_TRY(weft_allocated(table_name && name && title));
  arrow_table *table = find_table(self, table_name);
  if (!table) *(table = &self->tables[self->table_count++]) = (arrow_table){table_name, extent};
  const arrow_column *other = table->extent == extent ? find_column(table, name) : table->columns;
  if (other)
    return weft_fail(WEFT_ERROR_CONFIG, "'%s' and '%s' cannot both be in the table '%s'",
                     other->title, title, table_name);

  const uint32_t count = table->column_count++;
  if ((count & (count - 1)) == 0) { /* the room is a power of two */
    const arrow_column *old = table->columns;
    WEFT_TRY(ARENA_NEW(memory, table->columns, WEFT_MAX(2 * count, 1)));
    if (old) memcpy(table->columns, old, count * sizeof *old);
  }
  assert(table->columns);
  arrow_column *column = &table->columns[count];
  *column = (arrow_column){path, title};
  WEFT_TRY(arrow_type_of(memory, values, self->max_text, &column->stored));
  column->stored.value.name = name;
  column->value = column->stored.value;
  if (count == 0 || table->anchor.stored.unsupported) table->anchor = *column;
  return WEFT_OK;
}

static const char *name_of(arrow_mapping *self, const struct ArrowSchema *node) {
  return arena_print(&self->memory, "%s", node->name && node->name[0] ? node->name : "_");
}

/* Null unless the field has records, or lists of them. */
static const struct ArrowSchema *records_in(const struct ArrowSchema *field) {
  const struct ArrowSchema *inner = list_width(field) ? field->children[0] : field;
  return is_record(inner) ? inner : NULL;
}

static weft_status add_field(arrow_mapping *self, const struct ArrowSchema *field, bool nanoaod) {
  const char *name = name_of(self, field);
  WEFT_TRY(weft_allocated(name));
  const weft_extent extent = list_width(field) ? WEFT_ROWS : WEFT_PER_EVENT;
  const struct ArrowSchema *records = records_in(field);
  for (int64_t i = 0; records && i < records->n_children; i++) {
    const char *member = name_of(self, records->children[i]);
    WEFT_TRY(add_column(self, name, extent, member, (weft_arrow_path){name, member},
                        records->children[i]));
  }
  if (records) return WEFT_OK;

  const weft_arrow_path path = {name};
  const char *split = nanoaod ? strchr(name, '_') : NULL;
  if (split && split != name && split[1]) {
    const char *prefix = arena_print(&self->memory, "%.*s", (int)(split - name), name);
    const arrow_table *table = prefix ? find_table(self, prefix) : NULL;
    if (!table || table->extent == extent)
      return add_column(self, prefix, extent, split + 1, path,
                        extent == WEFT_ROWS ? field->children[0] : field);
  }
  return add_column(self, loose_table, WEFT_PER_EVENT, name, path, field);
}

static weft_status choose_id(arrow_mapping *self, const weft_tree *given) {
  static const char *const keys[ID_COUNT] = {"run", "lumi", "event"};
  int id = 0;
  while (id < ID_COUNT && (!given->key || strcmp(given->key, keys[id]) != 0)) id++;
  if (id == ID_COUNT || !given->text)
    return weft_fail(WEFT_ERROR_CONFIG, "'ids' is a map from run, lumi and event to columns");
  const char *dot = strchr(given->text, '.');
  const char *name =
      dot ? arena_print(&self->memory, "%.*s", (int)(dot - given->text), given->text) : loose_table;
  WEFT_TRY(weft_allocated(name));
  const arrow_table *table = find_table(self, name);
  const arrow_column *column = find_column(table, dot ? dot + 1 : given->text);
  if (!column) return weft_fail(WEFT_ERROR_CONFIG, "ids: there is no column '%s'", given->text);
  const weft_column *value = &column->value;
  if (table->extent != WEFT_PER_EVENT || value->list || !weft_column_is_scalar(value) ||
      value->boolean || weft_type_is_float(value->type))
    return weft_fail(WEFT_ERROR_CONFIG,
                     "'%s' cannot be an id, since it is not one integer per event; `ids` names "
                     "others, and `ids: {}` none",
                     column->title);
  self->ids[id] = *column;
  return WEFT_OK;
}

static weft_status choose_ids(arrow_mapping *self, const weft_arrow_reader *settings) {
  static const weft_tree of_nanoaod[] = {{.key = "run", .text = "run"},
                                         {.key = "lumi", .text = "luminosityBlock"},
                                         {.key = "event", .text = "event"}};
  for (uint32_t i = 0; settings->ids && i < settings->ids->count; i++)
    WEFT_TRY(choose_id(self, &settings->ids->items[i]));
  for (int id = 0; !settings->ids && settings->nanoaod && id < ID_COUNT; id++)
    if (find_column(find_table(self, loose_table), of_nanoaod[id].text))
      WEFT_TRY(choose_id(self, &of_nanoaod[id]));
  return WEFT_OK;
}

weft_status arrow_mapping_fill(arrow_mapping *self, const struct ArrowSchema *events,
                               const weft_arrow_reader *settings) {
  if (!is_record(events))
    return weft_fail(WEFT_ERROR_CONFIG, "the events must be records with named fields");
  self->max_text = settings->max_text;
  WEFT_TRY(ARENA_NEW(&self->memory, self->tables, (size_t)events->n_children));
  /* Records and lists come first, so that a count such as Jet_n cannot take the name Jet. */
  for (int pass = 0; pass < 3; pass++)
    for (int64_t i = 0; i < events->n_children; i++) {
      const struct ArrowSchema *field = events->children[i];
      if (pass == (records_in(field) ? 0 : list_width(field) ? 1 : 2))
        WEFT_TRY(add_field(self, field, settings->nanoaod));
    }
  return choose_ids(self, settings);
}
