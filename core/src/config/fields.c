/* Parameters, from their entries into the members of a struct. */
#include "reader.h"

#include "scalars.h"

#include <string.h>

static bool lists_numbers(const weft_field *field) {
  return field->kind == WEFT_FIELD_NUMBERS || field->kind == WEFT_FIELD_INTEGERS;
}

static void read_single(reader *self, const weft_field *field, const entry *value, void *member,
                        entry *resolved) {
  const char *key = lists_numbers(field) ? NULL : field->name;
  char spelling[SCALAR_TEXT];
  if (!reader_expect(self, value, ENTRY_TEXT)) return;
  if (field->kind == WEFT_FIELD_TEXT || field->kind == WEFT_FIELD_FILE) {
    *(const char **)member = reader_keep(self, value->text);
    if (field->kind == WEFT_FIELD_FILE)
      reader_file(self, value, key, resolved);
    else
      reader_note(self, resolved, key, ENTRY_TEXT, value->text);
  } else if (reader_check(self, value, scalar_read(field, value->text, member, spelling))) {
    reader_note(self, resolved, key, ENTRY_TEXT, spelling);
  }
}

static void read_numbers(reader *self, const weft_field *field, const entry *value, void *member,
                         entry *list) {
  _Static_assert(sizeof(double) == sizeof(int64_t), "one array serves both kinds of list");
  int64_t *items = arena_alloc(self->memory, entry_item_count(value), sizeof *items);
  if (!items) return;
  uint32_t count = 0;
  ENTRY_FOR_ITEMS(item, value) read_single(self, field, item, &items[count++], list);
  if (field->kind == WEFT_FIELD_INTEGERS)
    *(weft_integers *)member = (weft_integers){count, items};
  else
    *(weft_numbers *)member = (weft_numbers){count, (const void *)items};
}

static void read_texts(reader *self, const weft_field *field, const entry *value, weft_texts *texts,
                       entry *list) {
  bool files = field->kind == WEFT_FIELD_FILES;
  if (files && !entry_first_item(value) && !field->optional && !field->fallback)
    reader_complain(self, value, "expected at least one file");
  ENTRY_FOR_ITEMS(item, value) {
    if (!reader_expect(self, item, ENTRY_TEXT)) continue;
    if (files)
      reader_pattern(self, item, list);
    else
      reader_note(self, list, NULL, ENTRY_TEXT, item->text);
  }
  *texts = reader_texts(self, list);
  if (files) reader_check_distinct(self, value, *texts);
}

static void read_tree(reader *self, const entry *value, const char *key, weft_tree *tree,
                      entry *resolved) {
  *tree = (weft_tree){.key = key, .location = reader_location(self, value)};
  if (value->kind != ENTRY_LIST && value->kind != ENTRY_MAP) {
    if (!reader_expect(self, value, ENTRY_TEXT)) return;
    tree->text = reader_keep(self, value->text);
    reader_note(self, resolved, key, ENTRY_TEXT, value->text);
    return;
  }
  bool map = value->kind == ENTRY_MAP;
  weft_tree *items = arena_alloc(self->memory, value->count, sizeof *items);
  if (!items) return;
  tree->kind = map ? WEFT_TREE_MAP : WEFT_TREE_LIST;
  tree->items = items;
  entry *noted = reader_note(self, resolved, key, value->kind, NULL);
  ENTRY_FOR_EACH(child, value)
    if (!map || child->kind != ENTRY_NULL)
      read_tree(self, child, map ? reader_keep(self, child->key) : NULL, &items[tree->count++],
                noted);
}

/* As for other lists, a single value stands for a list of one, and nothing for an empty one. */
static void read_whole_tree(reader *self, const entry *value, const char *key, weft_tree *tree,
                            entry *resolved) {
  entry list = *value, item = *value;
  if (value->kind == ENTRY_TEXT || value->kind == ENTRY_BLANK) {
    item.next = NULL;
    list.kind = ENTRY_LIST;
    list.count = entry_item_count(value);
    list.first = list.count ? &item : NULL;
  }
  read_tree(self, &list, key, tree, resolved);
}

entry *reader_parameter(reader *self, const weft_field *field, const entry *value, void *member,
                        entry *resolved) {
  size_t mistakes = self->problems.count;
  if (field->kind == WEFT_FIELD_TREE) {
    weft_tree *tree = arena_alloc(self->memory, 1, sizeof *tree);
    if (tree) read_whole_tree(self, value, field->name, tree, resolved);
    *(const weft_tree **)member = tree;
  } else if (lists_numbers(field)) {
    read_numbers(self, field, value, member,
                 reader_note(self, resolved, field->name, ENTRY_LIST, NULL));
  } else if (field->kind == WEFT_FIELD_TEXTS || field->kind == WEFT_FIELD_FILES) {
    read_texts(self, field, value, member,
               reader_note(self, resolved, field->name, ENTRY_LIST, NULL));
  } else {
    read_single(self, field, value, member, resolved);
  }
  return resolved && self->problems.count == mistakes ? resolved->last : NULL;
}

/* Makes a default look as if it were written where its module is. */
static void relocate(entry *tree, const entry *map) {
  tree->origin = map->origin;
  tree->line = map->line;
  for (entry *child = tree->first; child; child = child->next) relocate(child, map);
}

const entry *reader_value_of(reader *self, const weft_field *field, const entry *map) {
  const entry *value = entry_given(map, field->name);
  /* Where a single value is expected, this is refused later. */
  if (value && value->kind == ENTRY_BLANK)
    reader_warn(self, value, "nothing is given, which counts as an empty list; write [] for that");
  if (value) return value;
  if (!field->fallback) {
    if (!field->optional)
      reader_complain(self, map, "'%s' is missing%s%s", field->name, field->help ? ": " : "",
                      field->help ? field->help : "");
    return NULL;
  }
  entry *fallback;
  weft_status status = entry_parse(self->memory, field->name, false, field->fallback,
                                   strlen(field->fallback), &fallback);
  if (!reader_check(self, map, weft_explain(status, "the type's default"))) return NULL;
  if (fallback->kind == ENTRY_BLANK && field->kind == WEFT_FIELD_TEXT)
    *fallback = (entry){.kind = ENTRY_TEXT, .text = ""};
  relocate(fallback, map);
  fallback->key = field->name;
  fallback->parent = (entry *)map;
  return fallback;
}
