#include "environment/files.h"

#include <sys/stat.h>
#include <weft/internal/paths.h>

/* A file that does not exist yet is known by its folder's inode and its name. */
typedef struct job_file {
  dev_t device;
  ino_t inode;
  const char *name;   /* empty if the inode is the file's own */
  const node *writer; /* null for an input */
  const char *use;    /* such as "an input of 'source'" */
  struct job_file *next;
} job_file;

static weft_status add(job_files *self, job_file file) {
  WEFT_TRY(weft_allocated(file.use));
  file.next = self->first;
  job_file *added;
  WEFT_TRY(ARENA_NEW(&self->memory, added, 1));
  *added = file;
  self->first = added;
  return WEFT_OK;
}

static weft_status add_read(job_files *self, weft_texts paths, const char *use) {
  struct stat status;
  for (uint32_t i = 0; i < paths.count; i++)
    if (stat(paths.items[i], &status) == 0)
      WEFT_TRY(add(self, (job_file){status.st_dev, status.st_ino, "", .use = use}));
  return WEFT_OK;
}

static weft_status add_inputs(job_files *self, const job_spec *spec) {
  self->has_inputs = true;
  WEFT_TRY(
      add_read(self, (weft_texts){spec->path != NULL, &spec->path}, "an input, the configuration"));
  WEFT_TRY(add_read(self, spec->plugins, "an input, a plugin"));
  for (const spec_module *it = spec->modules; it < spec->modules + spec->module_count; it++) {
    const char *use = arena_print(&self->memory, "an input of '%s'", it->label);
    FOR_EACH_FIELD(field, it->type->fields) WEFT_TRY(add_read(self, spec_files(it, field), use));
  }
  return WEFT_OK;
}

/* Leaves `file->name` null for a device or pipe, which any number may write to. */
static weft_status identify(job_files *self, const char *path, job_file *file) {
  struct stat status;
  if (stat(path, &status) == 0) {
    file->name = S_ISREG(status.st_mode) ? "" : NULL;
  } else {
    char target[PATH_MAX];
    WEFT_TRY(weft_follow_links(path, target));
    char *name = basename(target);
    WEFT_TRY(weft_allocated(file->name = arena_print(&self->memory, "%s", name)));
    *name = '\0';
    if (stat(*target ? target : ".", &status) != 0)
      return weft_fail_errno(WEFT_ERROR_CONFIG, "cannot write %s: its folder", path);
  }
  file->device = status.st_dev;
  file->inode = status.st_ino;
  return WEFT_OK;
}

weft_status files_add_written(job_files *self, const job_spec *spec, const node *writer,
                              const char *path) {
  if (!self->has_inputs) WEFT_TRY(add_inputs(self, spec));
  job_file file = {.writer = writer};
  WEFT_TRY(identify(self, path, &file));
  if (!file.name) return WEFT_OK;
  for (const job_file *other = self->first; other; other = other->next) {
    /* Validation and sharding may create a module twice. */
    if (other->writer && strcmp(other->writer->label, writer->label) == 0) continue;
    if (other->device == file.device && other->inode == file.inode &&
        strcmp(other->name, file.name) == 0)
      return weft_fail(WEFT_ERROR_CONFIG, "%s is also %s", path, other->use);
  }
  file.use = arena_print(&self->memory, "written by %s '%s'", node_role(writer), writer->label);
  return add(self, file);
}

typedef struct watched_file {
  const spec_module *of; /* null for a plugin */
  const char *path;
  weft_file_stamp stamp;
  struct watched_file *next;
} watched_file;

static weft_status watch(job_files *self, const spec_module *of, weft_texts paths) {
  for (uint32_t i = 0; i < paths.count; i++) {
    watched_file *added;
    WEFT_TRY(ARENA_NEW(&self->memory, added, 1));
    *added = (watched_file){of, paths.items[i], weft_stamp_at(paths.items[i]), self->watched};
    self->watched = added;
  }
  return WEFT_OK;
}

weft_status files_watch(job_files *self, const job_spec *spec) {
  for (const spec_module *it = spec->modules; it < spec->modules + spec->module_count; it++) {
    if (it->type->kind == WEFT_SOURCE || it->type->kind == WEFT_WRITER ||
        it->type->kind == WEFT_SERVICE)
      continue;
    FOR_EACH_FIELD(field, it->type->fields) WEFT_TRY(watch(self, it, spec_files(it, field)));
  }
  return watch(self, NULL, spec->plugins);
}

weft_status files_check_watched(const job_files *self) {
  for (const watched_file *it = self->watched; it; it = it->next)
    if (weft_file_has_changed(it->path, it->stamp))
      return weft_fail(WEFT_ERROR_IO, "%s changed while the job was starting; run the job again",
                       it->path);
  return WEFT_OK;
}

weft_status files_check_module(const job_files *self, const spec_module *module) {
  for (const watched_file *it = self->watched; it; it = it->next)
    if (it->of == module && weft_file_has_changed(it->path, it->stamp))
      return weft_fail(WEFT_ERROR_IO, "%s has changed since the job began", it->path);
  return WEFT_OK;
}
