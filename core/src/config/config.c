#include "entry.h"

#include <stdio.h>
#include <string.h>
#include <weft/internal/edits.h>

#include "registry/registry.h"

static weft_status fill(weft_config *self, const char *name, const char *yaml, size_t size) {
  const char *origin = arena_print(&self->memory, "%s", name);
  WEFT_TRY(weft_allocated(origin));
  WEFT_TRY(entry_parse(&self->memory, origin, true, yaml, size, &self->root));
  if (self->root->kind == ENTRY_BLANK) self->root->kind = ENTRY_MAP;
  if (self->root->kind != ENTRY_MAP)
    return weft_fail(WEFT_ERROR_CONFIG,
                     "%s:%u: a configuration is a map of sections such as 'source', not %s", name,
                     self->root->line, entry_kind_text(self->root->kind));
  self->root->line = 0;
  return WEFT_OK;
}

static weft_status create(const char *name, const char *yaml, size_t size, weft_config **config) {
  WEFT_TRY(WEFT_NEW(*config, 1));
  weft_status status = fill(*config, name, yaml, size);
  if (status != WEFT_OK) {
    weft_config_destroy(*config);
    *config = NULL;
  }
  return status;
}

weft_status weft_config_create(weft_config **config) {
  return create("configuration", "", 0, config);
}

weft_status weft_config_parse(const char *name, const char *yaml, weft_config **config) {
  return create(name, yaml, strlen(yaml), config);
}

static weft_status read_file(const char *path, char *buffer, size_t capacity, size_t *size) {
  FILE *file = fopen(path, "rbe");
  if (!file) return weft_fail_errno(WEFT_ERROR_CONFIG, "%s: cannot open the configuration", path);
  *size = fread(buffer, 1, capacity, file);
  weft_status status = WEFT_OK;
  if (ferror(file))
    status = weft_fail_errno(WEFT_ERROR_CONFIG, "%s: cannot read the configuration", path);
  fclose(file);
  return status;
}

weft_status weft_config_load(const char *path, weft_config **config) {
  *config = NULL;
  char *yaml;
  size_t size;
  WEFT_TRY(WEFT_NEW(yaml, ENTRY_MAX_BYTES + 1));
  weft_status status = read_file(path, yaml, ENTRY_MAX_BYTES + 1, &size);
  if (status == WEFT_OK) status = create(path, yaml, size, config);
  if (status == WEFT_OK) (*config)->path = (*config)->root->origin;
  free(yaml);
  return status;
}

void weft_config_destroy(weft_config *config) {
  if (!config) return;
  arena_clear(&config->memory);
  free(config);
}

static weft_status find_item(const entry *list, const char *part, entry **item) {
  unsigned long index = strtoul(part, NULL, 10);
  if (part[strspn(part, "0123456789")] || index > list->count)
    return weft_fail(WEFT_ERROR_CONFIG, "'%s' is not an index from 0 to %u of the list", part,
                     list->count);
  for (*item = list->first; index > 0; index--) *item = (*item)->next;
  return WEFT_OK;
}

/* Goes down to the child named `part`, and makes it if need be. */
static weft_status descend(arena *memory, const char *origin, const char *part, entry **at) {
  entry *parent = *at;
  if (parent->kind == ENTRY_TEXT) {
    char path[ENTRY_NAME_SIZE];
    entry_path(parent, path);
    return weft_fail(WEFT_ERROR_CONFIG, "%s is a single value, with no '%s' in it", path, part);
  }
  if (parent->kind != ENTRY_MAP && !parent->first)
    parent->kind = strcmp(part, "0") == 0 ? ENTRY_LIST : ENTRY_MAP;
  bool list = parent->kind == ENTRY_LIST;
  *at = entry_find(parent, part);
  if (list) WEFT_TRY(find_item(parent, part, at));
  if (*at) return WEFT_OK;
  WEFT_TRY(weft_allocated(*at = entry_add(memory, parent, list ? NULL : part, ENTRY_BLANK, NULL)));
  (*at)->origin = origin;
  (*at)->added = true;
  return WEFT_OK;
}

static weft_status check_key(const char *key) {
  if (strncmp(key, "x-", 2) == 0)
    return weft_fail(WEFT_ERROR_CONFIG, "this would change nothing, since aliases are copied when "
                                        "the file is read; set the key where it is used");
  for (int depth = 0; depth < ENTRY_MAX_DEPTH; depth++) {
    size_t length = strcspn(key, ".");
    if (length == 0) return weft_fail(WEFT_ERROR_CONFIG, "a part of the key is empty");
    if (!key[length]) return WEFT_OK;
    key += length + 1;
  }
  return weft_fail(WEFT_ERROR_CONFIG, "nested deeper than the limit of %d", ENTRY_MAX_DEPTH);
}

static weft_status put(weft_config *self, const char *key, const entry *value) {
  WEFT_TRY(check_key(key));
  char *parts = arena_print(&self->memory, "%s", key);
  WEFT_TRY(weft_allocated(parts));
  entry *at = self->root;
  while (parts) WEFT_TRY(descend(&self->memory, value->origin, strsep(&parts, "."), &at));

  entry replaced = *at;
  *at = *value;
  at->key = replaced.key;
  at->added = replaced.added && (replaced.kind == ENTRY_BLANK || replaced.kind == ENTRY_NULL);
  at->index = replaced.index;
  at->parent = replaced.parent;
  at->next = replaced.next;
  for (entry *child = at->first; child; child = child->next) child->parent = at;
  return WEFT_OK;
}

static weft_status parse_value(weft_config *self, const char *origin, const char *yaml,
                               entry **value) {
  WEFT_TRY(weft_allocated(origin));
  return entry_parse(&self->memory, origin, false, yaml, strlen(yaml), value);
}

weft_status weft_config_set(weft_config *config, const char *key, const char *yaml) {
  entry *value;
  WEFT_TRY(parse_value(config, arena_print(&config->memory, "--set %s", key), yaml, &value));
  return weft_explain(put(config, key, value), "%s", value->origin);
}

weft_status weft_config_set_from(weft_config *config, const char *origin, const char *key,
                                 const char *yaml) {
  entry *value;
  WEFT_TRY(parse_value(config, arena_print(&config->memory, "%s", origin), yaml, &value));
  return weft_explain(put(config, key, value), "%s", origin);
}

/* Mistakes in the type and the plugins are left for the job to report, with all others. */
static weft_status find_section(const weft_config *self, const weft_registry *registry,
                                const entry *name, const char **section) {
  weft_registry *extended;
  weft_status status = registry_copy(registry, &extended);
  ENTRY_FOR_ITEMS(plugin, entry_given(self->root, "plugins"))
    if (status == WEFT_OK && plugin->text) (void)weft_registry_load(extended, plugin->text);
  const weft_module_type *type;
  *section = "modules";
  for (uint32_t i = 0; status == WEFT_OK && (type = weft_registry_at(extended, i)); i++)
    if (name && name->text && type->kind != WEFT_SOURCE && strcmp(type->name, name->text) == 0)
      *section = weft_kind_section(type->kind);
  weft_registry_destroy(extended);
  return status;
}

weft_status weft_config_add_from(weft_config *config, const weft_registry *registry,
                                 const char *origin, const char *label, const char *yaml) {
  entry *module;
  const char *section;
  WEFT_TRY(parse_value(config, arena_print(&config->memory, "%s", origin), yaml, &module));
  WEFT_TRY(find_section(config, registry, entry_given(module, "type"), &section));
  if (!label[0] || strchr(label, '.'))
    return weft_fail(WEFT_ERROR_CONFIG, "%s: '%s': a label cannot be empty or hold a dot", origin,
                     label);
  const entry *other = entry_given(entry_find(config->root, section), label);
  if (other) {
    char location[ENTRY_NAME_SIZE];
    entry_location(other, location);
    return weft_fail(WEFT_ERROR_CONFIG, "%s: the label '%s' is already used, at %s", origin, label,
                     location);
  }
  const char *key = arena_print(&config->memory, "%s.%s", section, label);
  WEFT_TRY(weft_allocated(key));
  return weft_explain(put(config, key, module), "%s", origin);
}

weft_status weft_config_set_text(weft_config *config, const char *key, const char *text) {
  entry value = {.kind = ENTRY_TEXT,
                 .text = arena_print(&config->memory, "%s", text),
                 .origin = arena_print(&config->memory, "--set %s", key)};
  WEFT_TRY(weft_allocated(value.text && value.origin));
  return weft_explain(put(config, key, &value), "%s", value.origin);
}
