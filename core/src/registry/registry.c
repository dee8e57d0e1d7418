#include "registry/registry.h"

#include <string.h>
#include <weft/internal/basics.h>

#include "registry/declaration.h"

weft_status weft_registry_create(weft_registry **registry) {
  return WEFT_NEW(*registry, 1);
}

void weft_registry_destroy(weft_registry *registry) {
  if (!registry) return;
  arena_clear(&registry->memory);
  free(registry->types);
  free(registry);
}

weft_status registry_copy(const weft_registry *self, weft_registry **copy) {
  WEFT_TRY(weft_registry_create(copy));
  (*copy)->plugins = self->plugins;
  (*copy)->loader = self->loader;
  WEFT_TRY(WEFT_NEW((*copy)->types, self->count));
  for (uint32_t i = 0; i < self->count; i++) (*copy)->types[(*copy)->count++] = self->types[i];
  return WEFT_OK;
}

/* The source and the output of one file format may share its name. */
static bool names_clash(const weft_module_type *a, const weft_module_type *b) {
  bool pair = (a->kind == WEFT_SOURCE && b->kind == WEFT_WRITER) ||
              (a->kind == WEFT_WRITER && b->kind == WEFT_SOURCE);
  return !pair && strcmp(a->name, b->name) == 0;
}

/* Built-in types give way, so that a new one never breaks a plugin that had its name first. */
static weft_status add(weft_registry *self, const weft_module_type *type, bool builtin) {
  if (!type || !type->name || !type->name[0])
    return weft_fail(WEFT_ERROR_MISUSE, "a module type has no name");
  for (uint32_t i = 0; i < self->count; i++) {
    if (!names_clash(self->types[i].type, type)) continue;
    if (self->types[i].builtin == builtin)
      return weft_fail(WEFT_ERROR_CONFIG, "the type name '%s' is given twice", type->name);
    if (builtin) return WEFT_OK;
  }
  WEFT_TRY(weft_explain(declaration_check(type), "type '%s'", type->name));

  registered_type *types = reallocarray(self->types, self->count + 1, sizeof *types);
  WEFT_TRY(weft_allocated(types));
  uint32_t count = 0;
  for (uint32_t i = 0; i < self->count; i++)
    if (!names_clash(types[i].type, type)) types[count++] = types[i];
  types[count++] = (registered_type){type, builtin};
  self->types = types;
  self->count = count;
  return WEFT_OK;
}

weft_status weft_registry_add(weft_registry *registry, const weft_module_type *type) {
  return add(registry, type, false);
}

weft_status weft_registry_add_builtin(weft_registry *registry, const weft_module_type *type) {
  return add(registry, type, true);
}

void weft_registry_remove(weft_registry *registry, const weft_module_type *type) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < registry->count; i++)
    if (registry->types[i].type != type) registry->types[count++] = registry->types[i];
  registry->count = count;
}

weft_status weft_registry_find(const weft_registry *registry, const char *name,
                               const weft_module_type **type) {
  weft_nearest nearest = {.name = name};
  for (uint32_t i = 0; (*type = weft_registry_at(registry, i)); i++) {
    if (strcmp((*type)->name, name) == 0) return WEFT_OK;
    weft_nearest_offer(&nearest, (*type)->name);
  }
  return weft_fail(WEFT_ERROR_CONFIG, "unknown type '%.200s'%s", name, nearest.hint);
}

const weft_module_type *weft_registry_at(const weft_registry *registry, uint32_t index) {
  return index < registry->count ? registry->types[index].type : NULL;
}

static const struct {
  const char *name, *section;
} kinds[] = {
    [WEFT_PRODUCER] = {"producer", "modules"},
    [WEFT_FILTER] = {"filter", "modules"},
    [WEFT_ANALYZER] = {"analyzer", "modules"},
    [WEFT_WRITER] = {"output", "outputs"},
    [WEFT_CONDITIONS] = {"conditions", "conditions"},
    [WEFT_SUMMARY] = {"summary", "modules"},
    [WEFT_SOURCE] = {"source", "source"},
    [WEFT_SERVICE] = {"service", "services"},
};

const char *weft_kind_name(weft_kind kind) {
  return kinds[kind].name;
}

const char *weft_kind_section(weft_kind kind) {
  return kinds[kind].section;
}
