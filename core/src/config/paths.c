/* The section `paths`, and {any: [...]}. Both become modules of the types in path_types.h. */
#include "reader.h"

#include <string.h>

#include "registry/path_types.h"

static void *add_module(reader *self, const entry *at, const char *label,
                        const weft_module_type *type, spec_filters filters) {
  added_module *added = arena_alloc(self->memory, 1, sizeof *added);
  void *parameters = arena_alloc(self->memory, 1, type->size);
  if (!added || !parameters) return NULL;
  added->module = (spec_module){label,      reader_location(self, at), type,
                                parameters, .filters = filters,        .interval = ALL_LUMIS};
  added->before = self->last_added;
  self->last_added = added;
  return parameters;
}

static weft_texts texts_of(reader *self, const spec_reference *references, uint32_t count) {
  const char **items = arena_alloc(self->memory, count, sizeof *items);
  for (uint32_t i = 0; items && i < count; i++) items[i] = references[i].text;
  return (weft_texts){items ? count : 0, items};
}

static bool are_equal(weft_texts texts, const spec_reference *references, uint32_t count) {
  bool equal = texts.count == count;
  for (uint32_t i = 0; equal && i < count; i++)
    equal = strcmp(texts.items[i], references[i].text) == 0;
  return equal;
}

static bool is_taken(const reader *self, const entry *within, const char *label) {
  while (within->parent) within = within->parent;
  ENTRY_FOR_EACH(section, within)
    if (section->kind == ENTRY_MAP && entry_find(section, label)) return true;
  for (const added_module *it = self->last_added; it; it = it->before)
    if (strcmp(it->module.label, label) == 0) return true;
  return false;
}

/* Equal lists get one module, so that what is behind them shares its copies. */
const char *reader_any(reader *self, const entry *at, const spec_reference *filters,
                       uint32_t count) {
  uint32_t number = 1;
  for (const added_module *it = self->last_added; it; it = it->before) {
    if (it->module.type != &any_type) continue;
    const path_module *other = it->module.parameters;
    if (are_equal(other->filters, filters, count)) return it->module.label;
    number++;
  }
  const char *label;
  do label = arena_print(self->memory, "any#%u", number++);
  while (label && is_taken(self, at, label));
  path_module *added = label ? add_module(self, at, label, &any_type, (spec_filters){0}) : NULL;
  if (!added) return "";
  added->filters = texts_of(self, filters, count);
  return label;
}

static const path_module *read_path(reader *self, const entry *map, entry *resolved) {
  static const weft_field prescale = {"prescale", WEFT_FIELD_U32, .fallback = "1",
                                      .max = UINT32_MAX};
  if (!reader_expect(self, map, ENTRY_MAP)) return NULL;
  reader_check_keys(self, map, NULL, "prescale|filters");
  path_module path = {reader_keep(self, map->key)};
  const entry *given = reader_value_of(self, &prescale, map);
  if (given)
    reader_mark_setting(reader_parameter(self, &prescale, given, &path.prescale, resolved));
  spec_filters filters = {0};
  filters.require = reader_filter_list(self, map, "filters", &filters.require_count, resolved);
  path.filters = texts_of(self, filters.require, filters.require_count);
  for (uint32_t i = 0; i < path.filters.count; i++)
    for (uint32_t j = 0; j < i; j++)
      if (strcmp(path.filters.items[i], path.filters.items[j]) == 0)
        reader_complain(self, map, "it has the filter '%s' twice", path.filters.items[i]);
  path_module *added = add_module(self, map, path.name, &path_type, filters);
  if (added) *added = path;
  return added;
}

void reader_paths(reader *self, const entry *section, entry *resolved) {
  if (!section || !reader_expect(self, section, ENTRY_MAP)) return;
  const path_module **paths = arena_alloc(self->memory, section->count, sizeof(path_module *));
  if (!paths) return;
  menu_module menu = {0, paths};
  entry *recorded = NULL;
  ENTRY_FOR_EACH(child, section) {
    if (reader_is_removed(self, child)) continue;
    reader_check_label(self, child);
    if (!recorded) recorded = reader_note(self, resolved, "paths", ENTRY_MAP, NULL);
    paths[menu.count] =
        read_path(self, child, reader_note(self, recorded, child->key, ENTRY_MAP, NULL));
    menu.count += paths[menu.count] != NULL;
  }
  const weft_module_type *const types[] = {&path_decisions_type, &path_counts_type};
  for (size_t t = 0; menu.count && t < WEFT_COUNT_OF(types); t++) {
    menu_module *added = add_module(self, section, types[t]->name, types[t], (spec_filters){0});
    if (added) *added = menu;
  }
}
