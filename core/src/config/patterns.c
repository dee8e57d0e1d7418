#include "reader.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

/* glob() passes in silence over what it cannot read, so it gets these in place of the system's
 * calls. They take no argument of ours. */
static _Thread_local struct expansion {
  reader *reader;
  const entry *pattern;
  const char *missed;    /* the last path that could not be read, with the cause */
  char folder[PATH_MAX]; /* that was opened last */
} * expansion;

static void note_failure(const char *path) {
  int cause = errno;
  struct stat link;
  /* A link that leads nowhere may stand for a disk that is not mounted. */
  bool absent = cause == ENOTDIR || (cause == ENOENT && lstat(path, &link) != 0);
  errno = cause;
  if (absent) return;
  weft_message_set_errno("cannot read '%s'", path);
  expansion->missed = reader_keep(expansion->reader, weft_message());
  reader_warn(expansion->reader, expansion->pattern, "'%s' may miss files: %s",
              expansion->pattern->text, expansion->missed);
  errno = cause;
}

static void *open_folder(const char *path) {
  snprintf(expansion->folder, sizeof expansion->folder, "%s", path);
  DIR *folder = opendir(path);
  if (!folder) note_failure(path);
  return folder;
}

static struct dirent *read_folder(void *folder) {
  errno = 0;
  struct dirent *next = readdir(folder);
  if (!next && errno) note_failure(expansion->folder);
  return next;
}

static void close_folder(void *folder) {
  closedir(folder);
}

static int stat_file(const char *path, struct stat *status) {
  int result = stat(path, status);
  if (result != 0) note_failure(path);
  return result;
}

static int stat_link(const char *path, struct stat *status) {
  int result = lstat(path, status);
  if (result != 0) note_failure(path);
  return result;
}

bool reader_glob(reader *self, const entry *value, glob_t *found) {
  *found = (glob_t){.gl_opendir = open_folder,
                    .gl_readdir = read_folder,
                    .gl_closedir = close_folder,
                    .gl_stat = stat_file,
                    .gl_lstat = stat_link};
  struct expansion state = {self, value};
  expansion = &state;
  int result = glob(value->text, GLOB_NOESCAPE | GLOB_ALTDIRFUNC, NULL, found);
  expansion = NULL;
  self->memory->starved |= result == GLOB_NOSPACE;
  if (result != 0)
    reader_complain(self, value, "no file matches '%s'%s%s", value->text, state.missed ? ": " : "",
                    state.missed ? state.missed : "");
  return result == 0;
}
