/* A job's configuration, from YAML or built key by key. Not thread-safe; all strings are copied. */
#ifndef WEFT_CONFIG_H
#define WEFT_CONFIG_H

#include <weft/status.h>

typedef struct weft_config weft_config;

/* The caller owns the result of each. `name` stands for the text in messages. */
WEFT_API weft_status weft_config_create(weft_config **config);
WEFT_API weft_status weft_config_load(const char *path, weft_config **config);
WEFT_API weft_status weft_config_parse(const char *name, const char *yaml, weft_config **config);

/* Accepts null. */
WEFT_API void weft_config_destroy(weft_config *config);

/* Sets a key such as "modules.busy.min" or "source.files.0" to a YAML value, making the maps on
 * the way. An index one past the end of a list appends to it. */
WEFT_API weft_status weft_config_set(weft_config *config, const char *key, const char *yaml);

/* The same for text that is taken as it is, such as a path. */
WEFT_API weft_status weft_config_set_text(weft_config *config, const char *key, const char *text);

#endif
