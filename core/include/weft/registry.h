/* The module types that a job can name. Not thread-safe while it is being added to. */
#ifndef WEFT_REGISTRY_H
#define WEFT_REGISTRY_H

#include <weft/module.h>

typedef struct weft_registry weft_registry;

/* An empty registry, which the caller owns. */
WEFT_API weft_status weft_registry_create(weft_registry **registry);

/* After the jobs made from it. Accepts null. */
WEFT_API void weft_registry_destroy(weft_registry *registry);

/* Borrows `type`. A name given twice, or a declaration that makes no sense, is refused. A
 * source and an output may share a name; weft_registry_find() then gives the one added first. A
 * type that has the name of a built-in one takes its place. */
WEFT_API weft_status weft_registry_add(weft_registry *registry, const weft_module_type *type);

/* Adds a plugin's types. Its code stays loaded until the process ends. */
WEFT_API weft_status weft_registry_load(weft_registry *registry, const char *path);

/* Plugins in another language. `load` gives the types of the file at `path`, which the registry
 * borrows. It is called for each job that names the file, and must give the same types again. */
typedef struct weft_loader {
  const char *suffix; /* of the paths that it takes, such as ".py" */
  weft_status (*load)(void *data, const char *path, const weft_plugin **plugin);
  void *data;
} weft_loader;

/* Copies the struct and borrows what it points to. It replaces an earlier one. */
WEFT_API void weft_registry_set_loader(weft_registry *registry, const weft_loader *loader);

/* An unknown name is WEFT_ERROR_CONFIG, with the nearest one in the message. */
WEFT_API weft_status weft_registry_find(const weft_registry *registry, const char *name,
                                        const weft_module_type **type);

/* The types in the order they were added, and null after the last. */
WEFT_API const weft_module_type *weft_registry_at(const weft_registry *registry, uint32_t index);

#endif
