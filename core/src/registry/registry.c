#include "registry/registry.h"

#include <string.h>
#include <weft/internal/basics.h>
#include <weft/internal/kinds.h>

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
  WEFT_TRY(WEFT_NEW((*copy)->types, self->count));
  for (uint32_t i = 0; i < self->count; i++) (*copy)->types[(*copy)->count++] = self->types[i];
  return WEFT_OK;
}

static const weft_module_type *lookup(const weft_registry *self, const char *name) {
  for (uint32_t i = 0; i < self->count; i++)
    if (strcmp(self->types[i]->name, name) == 0) return self->types[i];
  return NULL;
}

/* The source and the output of one file format may share its name. */
static bool name_is_taken(const weft_registry *self, const weft_module_type *type) {
  for (uint32_t i = 0; i < self->count; i++) {
    const weft_module_type *other = self->types[i];
    bool pair = (other->kind == WEFT_SOURCE && type->kind == WEFT_WRITER) ||
                (other->kind == WEFT_WRITER && type->kind == WEFT_SOURCE);
    if (!pair && strcmp(other->name, type->name) == 0) return true;
  }
  return false;
}

weft_status weft_registry_add(weft_registry *registry, const weft_module_type *type) {
  if (!type || !type->name || !type->name[0])
    return weft_fail(WEFT_ERROR_MISUSE, "a module type has no name");
  if (name_is_taken(registry, type))
    return weft_fail(WEFT_ERROR_CONFIG, "the type name '%s' is given twice", type->name);
  WEFT_TRY(weft_explain(declaration_check(type), "type '%s'", type->name));
  const weft_module_type **types =
      reallocarray(registry->types, registry->count + 1, sizeof *types);
  WEFT_TRY(weft_allocated(types));
  types[registry->count++] = type;
  registry->types = types;
  return WEFT_OK;
}

weft_status weft_registry_find(const weft_registry *registry, const char *name,
                               const weft_module_type **type) {
  if ((*type = lookup(registry, name))) return WEFT_OK;
  weft_nearest nearest = {.name = name};
  for (uint32_t i = 0; i < registry->count; i++)
    weft_nearest_offer(&nearest, registry->types[i]->name);
  return weft_fail(WEFT_ERROR_CONFIG, "unknown type '%.200s'%s", name, nearest.hint);
}

const weft_module_type *weft_registry_at(const weft_registry *registry, uint32_t index) {
  return index < registry->count ? registry->types[index] : NULL;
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
