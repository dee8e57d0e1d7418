/* A job's configuration, read from YAML or built key by key. Its keys and values are checked by
 * weft_job_create().
 *
 * Hooks: none; a program calls it.
 * Threads: any, but one at a time for each configuration.
 * Pointers: all strings are copied.
 * Since: 0.1. */
#ifndef WEFT_CONFIG_H
#define WEFT_CONFIG_H

#include <weft/status.h>

/* A tree of keys and values, as a job's YAML file has. */
typedef struct weft_config weft_config;

/* Makes an empty configuration.
 * Pointers: the caller owns `*config`, and gives it to weft_config_destroy(). */
WEFT_API weft_status weft_config_create(weft_config **config);

/* Reads a configuration from a YAML file.
 * Pointers: the caller owns `*config`. `path` is copied. */
WEFT_API weft_status weft_config_load(const char *path, weft_config **config);

/* Reads a configuration from YAML text. `name` stands for that text in messages.
 * Pointers: the caller owns `*config`. The strings are copied. */
WEFT_API weft_status weft_config_parse(const char *name, const char *yaml, weft_config **config);

/* Frees a configuration. Jobs that were made from it have their own copy. Accepts null.
 * Pointers: frees `config`. */
WEFT_API void weft_config_destroy(weft_config *config);

/* Sets a key such as "modules.busy.min" or "source.files.0" to a YAML value, making the maps on
 * the way. An index one past the end of a list appends to it. */
WEFT_API weft_status weft_config_set(weft_config *config, const char *key, const char *yaml);

/* Like weft_config_set(), but takes the text as it is, not as YAML. Use it for a path. */
WEFT_API weft_status weft_config_set_text(weft_config *config, const char *key, const char *text);

#endif
