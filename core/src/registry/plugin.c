#include "registry/registry.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <weft/internal/paths.h>

/* Kept for the process, since dlopen() gives the first library of a path for as long as that runs.
 */
typedef struct loaded_library {
  struct loaded_library *next;
  weft_file_stamp stamp;
  char path[];
} loaded_library;

static loaded_library *libraries;
static pthread_mutex_t libraries_mutex = PTHREAD_MUTEX_INITIALIZER;

static const loaded_library *find_library(const char *path) {
  pthread_mutex_lock(&libraries_mutex);
  const loaded_library *found = libraries;
  while (found && strcmp(found->path, path) != 0) found = found->next;
  pthread_mutex_unlock(&libraries_mutex);
  return found;
}

static weft_status note_library(const char *path, weft_file_stamp stamp) {
  if (find_library(path)) return WEFT_OK;
  loaded_library *added = malloc(sizeof *added + strlen(path) + 1);
  WEFT_TRY(weft_allocated(added));
  added->stamp = stamp;
  stpcpy(added->path, path);
  pthread_mutex_lock(&libraries_mutex);
  added->next = libraries;
  libraries = added;
  pthread_mutex_unlock(&libraries_mutex);
  return WEFT_OK;
}

bool plugin_has_changed(const char *path) {
  const loaded_library *library = find_library(path);
  return library && weft_file_has_changed(path, library->stamp);
}

/* Always gives a path with a slash, so that dlopen() searches nowhere else. */
static weft_status locate(const char *name, char path[PATH_MAX]) {
  bool bare = !strchr(name, '/');
  if (snprintf(path, PATH_MAX, "%s%s", bare ? "./" : "", name) >= PATH_MAX)
    return weft_fail(WEFT_ERROR_CONFIG, "the path is too long");
  if (!bare) return WEFT_OK;

  static const char in_libweft = 0;
  Dl_info library;
  const char *slash = dladdr(&in_libweft, &library) ? strrchr(library.dli_fname, '/') : NULL;
  if (!slash || (strstr(name, ".so") && access(path, F_OK) == 0)) return WEFT_OK;
  if (strstr(name, ".so"))
    return weft_fail(WEFT_ERROR_CONFIG, "no such library in the working directory");
  snprintf(path, PATH_MAX, "%.*s/lib%s.so", (int)(slash - library.dli_fname), library.dli_fname,
           name);
  if (access(path, F_OK) == 0) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "no such library here, nor %s", path);
}

static bool holds(const weft_registry *registry, const weft_module_type *type) {
  for (uint32_t i = 0; i < registry->count; i++)
    if (registry->types[i].type == type) return true;
  return false;
}

/* Adds all of the types or none. Those that an earlier load has added are passed over. */
static weft_status add_types(weft_registry *registry, const weft_plugin *plugin) {
  if (!plugin) return weft_fail(WEFT_ERROR_CONFIG, "it is a library with no WEFT_PLUGIN() in it");
  if (plugin->abi != WEFT_ABI)
    return weft_fail(WEFT_ERROR_CONFIG, "it was built for ABI %u, and this is ABI %d; rebuild it",
                     plugin->abi, WEFT_ABI);
  weft_registry *extended;
  weft_status status = registry_copy(registry, &extended);
  for (const weft_module_type *const *type = plugin->types; *type && status == WEFT_OK; type++)
    if (!holds(registry, *type)) status = weft_registry_add(extended, *type);
  if (status == WEFT_OK) {
    registered_type *before = registry->types;
    registry->types = extended->types;
    registry->count = extended->count;
    extended->types = before;
  }
  weft_registry_destroy(extended);
  return status;
}

static weft_status remember(weft_registry *registry, const char *path) {
  weft_texts known = registry->plugins;
  const char **paths;
  WEFT_TRY(ARENA_NEW(&registry->memory, paths, known.count + 1));
  for (uint32_t i = 0; i < known.count; i++) {
    if (strcmp(known.items[i], path) == 0) return WEFT_OK;
    paths[i] = known.items[i];
  }
  WEFT_TRY(weft_allocated(paths[known.count] = arena_print(&registry->memory, "%s", path)));
  registry->plugins = (weft_texts){known.count + 1, paths};
  return WEFT_OK;
}

void weft_registry_set_loader(weft_registry *registry, const weft_loader *loader) {
  registry->loader = *loader;
}

static bool ends_with(const char *text, const char *suffix) {
  return strlen(text) >= strlen(suffix) && strcmp(strchr(text, 0) - strlen(suffix), suffix) == 0;
}

static weft_status load(weft_registry *registry, const char *name) {
  const weft_loader *loader = &registry->loader;
  if (loader->load && ends_with(name, loader->suffix)) {
    const weft_plugin *plugin;
    WEFT_TRY(loader->load(loader->data, name, &plugin));
    WEFT_TRY(add_types(registry, plugin));
    return remember(registry, name);
  }
  if (ends_with(name, ".py"))
    return weft_fail(WEFT_ERROR_CONFIG, "it needs the `weft` command of the Python package");

  char path[PATH_MAX];
  WEFT_TRY(locate(name, path));
  weft_file_stamp stamp = weft_stamp_at(path);
  /* Never unloaded: its kernels and exit handlers are registered with other libraries. */
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  if (!library) return weft_fail(WEFT_ERROR_CONFIG, "%s", dlerror());
  weft_status status = note_library(path, stamp);
  if (status == WEFT_OK) status = add_types(registry, dlsym(library, "weft_plugin_entry"));
  dlclose(library);
  return status == WEFT_OK ? remember(registry, path) : status;
}

weft_status weft_registry_load(weft_registry *registry, const char *path) {
  return weft_explain(load(registry, path), "plugin '%s'", path);
}
