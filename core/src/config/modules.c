/* The sections that list modules: conditions, source, modules, outputs and services. */
#include "reader.h"

#include "scalars.h"

#include <string.h>
#include <weft/internal/kinds.h>

static const char *const labelled_sections[] = {"conditions", "modules", "outputs", "services"};

enum { MOST_RANGES = 1 << 14 };

/* The reserved keys that each kind takes. */
static const char *const framework_keys[] = {
    [WEFT_PRODUCER] = "type|backend|require|veto",
    [WEFT_FILTER] = "type|backend|require|veto",
    [WEFT_ANALYZER] = "type|backend|require|veto|per",
    [WEFT_WRITER] = "type|backend|require|veto",
    [WEFT_CONDITIONS] = "type|runs|lumis",
    [WEFT_SUMMARY] = "type",
    [WEFT_SOURCE] = "type|backend",
    [WEFT_SERVICE] = "type",
};

static const weft_module_type *read_type(reader *self, const entry *map, const char *section) {
  static const weft_field field = {.name = "type", .help = "`weft describe` lists the types"};
  if (!reader_expect(self, map, ENTRY_MAP)) return NULL;
  const entry *name = reader_value_of(self, &field, map);
  if (!name || !reader_expect(self, name, ENTRY_TEXT)) return NULL;
  const weft_module_type *type;
  weft_status status = weft_registry_find(self->registry, name->text, &type);
  if (status != WEFT_OK && self->plugin_failed) return NULL;
  if (!reader_check(self, name, status)) return NULL;
  const weft_module_type *each;
  for (uint32_t i = 0; (each = weft_registry_at(self->registry, i)); i++)
    if (strcmp(each->name, type->name) == 0 && strcmp(weft_kind_section(each->kind), section) == 0)
      return each;
  reader_complain(self, name, "'%s' belongs under '%s', not '%s'", type->name,
                  weft_kind_section(type->kind), section);
  return NULL;
}

/* Whether a parameter can change the job's results. Files are covered by their checksums. */
static bool is_setting(const weft_module_type *type, const weft_field *field) {
  if (field->kind == WEFT_FIELD_FILE || field->kind == WEFT_FIELD_FILES) return false;
  return !field->untracked && type->kind != WEFT_WRITER && type->kind != WEFT_SERVICE;
}

static void read_field(reader *self, const weft_field *field, const entry *value,
                       spec_module *module, entry *resolved) {
  if (field->kind != WEFT_FIELD_INPUT && field->kind != WEFT_FIELD_PRODUCTS) {
    void *member = (char *)module->parameters + field->offset;
    entry *noted = reader_parameter(self, field, value, member, resolved);
    if (is_setting(module->type, field)) reader_mark_setting(noted);
    return;
  }
  spec_input *inputs =
      arena_alloc(self->memory, module->input_count + value->count + 1, sizeof *inputs);
  if (!inputs) return;
  for (uint32_t i = 0; i < module->input_count; i++) inputs[i] = module->inputs[i];
  module->inputs = inputs;
  module->input_count += (field->kind == WEFT_FIELD_INPUT ? reader_input : reader_products)(
      self, field, value, inputs + module->input_count, resolved);
}

static void read_fields(reader *self, const entry *map, spec_module *module, entry *resolved) {
  const char **given = arena_alloc(self->memory, map->count, sizeof *given);
  module->parameters = arena_alloc(self->memory, 1, module->type->size);
  if (!given || !module->parameters) return;
  module->given.items = given;
  ENTRY_FOR_EACH(child, map)
    if (child->kind != ENTRY_NULL) given[module->given.count++] = reader_keep(self, child->key);
  FOR_EACH_FIELD(field, module->type->fields) {
    const entry *value = weft_field_is_settable(field) ? reader_value_of(self, field, map) : NULL;
    if (value) read_field(self, field, value, module, resolved);
  }
}

static void read_backend(reader *self, const entry *value, spec_module *module, entry *resolved) {
  static const weft_field field = {"backend", WEFT_FIELD_CHOICE, .choices = WEFT_BACKEND_CHOICES};
  int choice = 0;
  if (value && reader_parameter(self, &field, value, &choice, resolved) && choice > 0)
    module->backend = reader_keep(self, value->text);
}

/* Keys that came after release 0.1.0 give way to a type's own of the same name. */
static const entry *newer_key(const entry *map, const weft_module_type *type, const char *key) {
  FOR_EACH_FIELD(field, type->fields)
    if (strcmp(field->name, key) == 0) return NULL;
  return entry_given(map, key);
}

static void read_period(reader *self, const entry *value, spec_module *module, entry *resolved) {
  static const weft_field field = {"per", WEFT_FIELD_CHOICE, .choices = "job|run|lumi"};
  int choice = 0;
  if (value) reader_mark_setting(reader_parameter(self, &field, value, &choice, resolved));
  module->per = (weft_period)choice;
}

static bool read_runs(reader *self, const entry *value, spec_module *module, entry *resolved) {
  static const weft_field field = {"runs", WEFT_FIELD_U32, .max = UINT32_MAX};
  if (!value) return true;
  if (value->kind != ENTRY_TEXT && (value->kind != ENTRY_LIST || value->count != 2)) {
    reader_complain(self, value, "expected [FIRST, LAST] or one run");
    return false;
  }
  const entry *first = entry_first_item(value), *last = value->last ? value->last : value;
  entry *list = reader_note(self, resolved, "runs", ENTRY_LIST, NULL);
  uint32_t first_run = 0, last_run = 0;
  entry *from = reader_parameter(self, &field, first, &first_run, list);
  entry *to = from ? reader_parameter(self, &field, last, &last_run, list) : NULL;
  if (!to) return false;
  from->key = to->key = NULL;
  reader_mark_setting(list);
  module->interval = (spec_interval){lumi_key(first_run, 0), lumi_key(last_run, UINT32_MAX)};
  if (first_run <= last_run) return true;
  reader_complain(self, value, "the first run, %u, is after the last, %u", first_run, last_run);
  return false;
}

static bool read_lumis(reader *self, const entry *value, spec_module *module, entry *resolved) {
  if (value->kind != ENTRY_TEXT && (value->kind != ENTRY_LIST || value->count != 2)) {
    reader_complain(self, value, "expected [FIRST, LAST] or one block, each as RUN:LUMI");
    return false;
  }
  const entry *first = entry_first_item(value), *last = value->last ? value->last : value;
  entry *list = reader_note(self, resolved, "lumis", ENTRY_LIST, NULL);
  reader_mark_setting(list);
  module->by_lumi = true;
  if (!reader_lumi(self, first, &module->interval.first, list) ||
      !reader_lumi(self, last, &module->interval.last, list))
    return false;
  if (module->interval.first <= module->interval.last) return true;
  reader_complain(self, value, "the first block, %s, is after the last, %s", first->text,
                  last->text);
  return false;
}

static bool read_interval(reader *self, const entry *map, spec_module *module, entry *resolved) {
  const entry *runs = entry_given(map, "runs"), *lumis = newer_key(map, module->type, "lumis");
  if (runs && lumis) reader_complain(self, lumis, "give either `runs` or `lumis`");
  return lumis ? read_lumis(self, lumis, module, resolved)
               : read_runs(self, runs, module, resolved);
}

/* Returns false if the entry is too wrong to be compared with others. */
static bool read_module(reader *self, const entry *map, const char *section, const char *label,
                        spec_module *module, entry *resolved) {
  const weft_module_type *type = read_type(self, map, section);
  if (!type) return false;
  *module = (spec_module){.label = reader_keep(self, label),
                          .location = reader_location(self, map),
                          .type = type,
                          .interval = ALL_LUMIS};
  const char *keys = framework_keys[type->kind];
  reader_check_keys(self, map, type->fields, keys);
  entry *name = reader_note(self, resolved, "type", ENTRY_TEXT, type->name);
  if (type->kind != WEFT_SERVICE) reader_mark_setting(name);
  read_fields(self, map, module, resolved);
  if (choices_find(keys, "backend") >= 0)
    read_backend(self, entry_given(map, "backend"), module, resolved);
  if (choices_find(keys, "require") >= 0) module->filters = reader_filters(self, map, resolved);
  if (type->kind == WEFT_ANALYZER) read_period(self, newer_key(map, type, "per"), module, resolved);
  return type->kind != WEFT_CONDITIONS || read_interval(self, map, module, resolved);
}

static void check_overlap(reader *self, const entry *at, const spec_module *ranges, uint32_t last) {
  const spec_module *added = &ranges[last];
  for (const spec_module *other = ranges; other != added; other++) {
    const spec_interval both = intervals_intersect(added->interval, other->interval);
    if (both.first > both.last) continue;
    const uint32_t run = (uint32_t)(both.first >> 32), lumi = (uint32_t)both.first;
    if (added->by_lumi || other->by_lumi)
      reader_complain(self, at, "its blocks overlap those at %s, from %u:%u", other->location, run,
                      lumi);
    else
      reader_complain(self, at, "its runs overlap those at %s, from run %u", other->location, run);
    return;
  }
}

/* Conditions with an entry for each range of runs. */
static uint32_t read_ranges(reader *self, const entry *list, spec_module *modules,
                            entry *resolved) {
  if (list->count == 0 || list->count > MOST_RANGES) {
    reader_complain(self, list, "expected 1 to %d ranges", MOST_RANGES);
    return 0;
  }
  uint32_t count = 0;
  ENTRY_FOR_EACH(item, list)
    if (read_module(self, item, "conditions", list->key, &modules[count],
                    reader_note(self, resolved, NULL, ENTRY_MAP, NULL)))
      check_overlap(self, item, modules, count++);
  return count;
}

void reader_check_label(reader *self, const entry *child) {
  const entry *section = child->parent, *paths = entry_given(section->parent, "paths");
  if (!child->key[0] || strchr(child->key, '.'))
    reader_complain(self, child, "a label cannot be empty or hold a dot");
  if (strcmp(child->key, "source") == 0)
    reader_complain(self, child, "the label 'source' is kept for the source");
  if (paths && paths->first && choices_find("paths|path_counts", child->key) >= 0)
    reader_complain(self, child, "in a job with paths, this label is kept for their results");
  /* It meets the labels of the sections before its own; a path meets them all. */
  const char *const *end = labelled_sections + WEFT_COUNT_OF(labelled_sections);
  for (const char *const *name = labelled_sections; name < end && strcmp(*name, section->key) != 0;
       name++) {
    const entry *other = entry_given(entry_find(section->parent, *name), child->key);
    if (other)
      reader_complain(self, child, "the label is already used under '%s', at %s", *name,
                      reader_location(self, other));
  }
}

/* What a program adds for itself, such as its progress line, is no part of the job. */
static bool is_programs_own(const entry *module) {
  const entry *type = entry_given(module, "type");
  return module->key[0] == '_' && (strcmp(module->parent->key, "services") == 0 ||
                                   (type && type->text && *type->text == '_'));
}

static uint32_t read_section(reader *self, const entry *section, spec_module *modules,
                             entry *resolved) {
  if (!section || !reader_expect(self, section, ENTRY_MAP)) return 0;
  bool conditions = strcmp(section->key, "conditions") == 0;
  entry unrecorded = {.kind = ENTRY_MAP}, *recorded = NULL;
  uint32_t count = 0;
  ENTRY_FOR_EACH(child, section) {
    if (reader_is_removed(self, child)) continue;
    reader_check_label(self, child);
    bool record = !is_programs_own(child);
    if (record && !recorded) recorded = reader_note(self, resolved, section->key, ENTRY_MAP, NULL);
    bool ranges = conditions && child->kind == ENTRY_LIST;
    entry *noted = reader_note(self, record ? recorded : &unrecorded, child->key,
                               ranges ? ENTRY_LIST : ENTRY_MAP, NULL);
    count += ranges ? read_ranges(self, child, &modules[count], noted)
                    : read_module(self, child, section->key, child->key, &modules[count], noted);
  }
  return count;
}

static uint32_t read_source(reader *self, const entry *root, spec_module *module, entry *resolved) {
  static const weft_field field = {.name = "source", .help = "where the events come from"};
  const entry *source = reader_value_of(self, &field, root);
  return source && read_module(self, source, "source", "source", module,
                               reader_note(self, resolved, "source", ENTRY_MAP, NULL));
}

static size_t most_modules(const entry *root) {
  size_t most = 1;
  for (size_t i = 0; i < WEFT_COUNT_OF(labelled_sections); i++) {
    const entry *section = entry_find(root, labelled_sections[i]);
    ENTRY_FOR_EACH(child, section) most += 1 + entry_item_count(child);
  }
  return most;
}

void reader_modules(reader *self, const entry *root, job_spec *spec, entry *resolved) {
  spec_module *modules = arena_alloc(self->memory, most_modules(root), sizeof *modules);
  if (!modules) return;
  uint32_t count = 0;
  for (size_t i = 0; i < WEFT_COUNT_OF(labelled_sections); i++) {
    count += read_section(self, entry_given(root, labelled_sections[i]), modules + count, resolved);
    if (i == 0) count += read_source(self, root, modules + count, resolved);
    if (i == 1) reader_paths(self, entry_given(root, "paths"), resolved);
  }
  uint32_t total = count;
  for (const added_module *it = self->last_added; it; it = it->before) total++;
  spec_module *all = total == count ? modules : arena_alloc(self->memory, total, sizeof *all);
  if (!all) return;
  spec->modules = memmove(all, modules, count * sizeof *all);
  spec->module_count = total;
  for (const added_module *it = self->last_added; it; it = it->before) all[--total] = it->module;
}
