/* The module types that a job can name.
 *
 * Hooks: none; a program calls it.
 * Threads: any, but while one changes a registry, no other may use it.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.1. */
#ifndef WEFT_REGISTRY_H
#define WEFT_REGISTRY_H

#include <weft/module.h>

/* A list of module types. */
typedef struct weft_registry weft_registry;

/* Makes an empty registry. See weft_registry_add_builtins().
 * Pointers: the caller owns `*registry`, and gives it to weft_registry_destroy(). */
WEFT_API weft_status weft_registry_create(weft_registry **registry);

/* Frees a registry, after the jobs that were made from it. Accepts null.
 * Pointers: frees `registry`, but not its types. */
WEFT_API void weft_registry_destroy(weft_registry *registry);

/* Adds a type. It is refused if its declaration makes no sense or its name is taken, but a source
 * and an output may share a name. A type that has the name of a built-in one takes its place.
 * Pointers: `type`, and all that it points to, is borrowed until the registry is destroyed. */
WEFT_API weft_status weft_registry_add(weft_registry *registry, const weft_module_type *type);

/* Loads a plugin, and adds its types. Its code stays loaded until the process ends. */
WEFT_API weft_status weft_registry_load(weft_registry *registry, const char *path);

/* Lets `plugins` name files in another language, as the Python package does. Since: 0.2. */
typedef struct weft_loader {
  const char *suffix; /* of the paths that it takes, such as ".py" */
  /* Gives the types of the file at `path`, which the registry borrows. It is called for each job
   * that names the file, and must give the same types again. */
  weft_status (*load)(void *data, const char *path, const weft_plugin **plugin);
  void *data; /* passed to `load` */
} weft_loader;

/* Sets the registry's loader, in place of any earlier one.
 * Pointers: the struct is copied. What it points to is borrowed until the registry is destroyed.
 * Since: 0.2. */
WEFT_API void weft_registry_set_loader(weft_registry *registry, const weft_loader *loader);

/* Finds a type by its name. Of two with one name, it gives the one that was added first. An unknown
 * name is WEFT_ERROR_CONFIG, with the nearest one in the message.
 * Pointers: `*type` belongs to whoever added it. */
WEFT_API weft_status weft_registry_find(const weft_registry *registry, const char *name,
                                        const weft_module_type **type);

/* Gives the types in the order in which they were added, from index 0, and null after the last.
 * Pointers: the type belongs to whoever added it. */
WEFT_API const weft_module_type *weft_registry_at(const weft_registry *registry, uint32_t index);

#endif
