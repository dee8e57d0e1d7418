/* The module types that a job can name, and the plugins that they came from. The program owns its
 * registry; a spec works on a copy, to which it adds its own plugins. It has no lock. */
#ifndef WEFT_CORE_REGISTRY_H
#define WEFT_CORE_REGISTRY_H

#include <weft/internal/arena.h>
#include <weft/internal/kinds.h>

#define FOR_EACH_FIELD(field, fields)                                                              \
  for (const weft_field *field = (fields); field && field->name; field++)

typedef struct registered_type {
  const weft_module_type *type;
  bool builtin;
} registered_type;

struct weft_registry {
  uint32_t count;
  registered_type *types;
  arena memory;
  weft_texts plugins; /* their paths */
  weft_loader loader;
};

/* The caller owns the copy, even if this fails. It borrows from `self`. */
weft_status registry_copy(const weft_registry *self, weft_registry **copy);

/* Whether the file at one of `plugins` is no longer the one that the process loaded. */
bool plugin_has_changed(const char *path);

#endif
