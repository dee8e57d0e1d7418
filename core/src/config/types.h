/* What the registry shares with the plugin loader and the spec. */
#ifndef WEFT_CORE_TYPES_H
#define WEFT_CORE_TYPES_H

#include "spec.h"

struct weft_registry {
  uint32_t count;
  const weft_module_type **types;
};

/* The caller owns the copy, even if this fails. */
weft_status registry_copy(const weft_registry *self, weft_registry **copy);

/* Fails with WEFT_ERROR_MISUSE if no job could run the type as it is declared. */
weft_status declaration_check(const weft_module_type *type);

#endif
