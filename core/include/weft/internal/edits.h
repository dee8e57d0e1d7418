/* Changing a configuration from another language. In messages, `origin` stands for where the change
 * was written, such as "analysis.py:12". */
#ifndef WEFT_INTERNAL_EDITS_H
#define WEFT_INTERNAL_EDITS_H

#include <weft/config.h>
#include <weft/registry.h>

/* As weft_config_set(). */
WEFT_API weft_status weft_config_set_from(weft_config *config, const char *origin, const char *key,
                                          const char *yaml);

/* Adds a module to the section of its type's kind. That loads the configuration's plugins. */
WEFT_API weft_status weft_config_add_from(weft_config *config, const weft_registry *registry,
                                          const char *origin, const char *label, const char *yaml);

#endif
