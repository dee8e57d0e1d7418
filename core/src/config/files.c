/* The files that a configuration names, which must be in reach before the job starts. */
#include "reader.h"

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/internal/basics.h>

static weft_status check_readable(const char *path) {
  struct stat status;
  if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
    errno = EISDIR;
  else if (access(path, R_OK) == 0)
    return WEFT_OK;
  return weft_fail_errno(WEFT_ERROR_CONFIG, "cannot read '%s'", path);
}

static void add_file(reader *self, const entry *at, const char *path, const char *key,
                     entry *resolved) {
  if (reader_check(self, at, check_readable(path)))
    reader_note(self, resolved, key, ENTRY_TEXT, path);
}

void reader_file(reader *self, const entry *value, const char *key, entry *resolved) {
  add_file(self, value, value->text, key, resolved);
}

void reader_pattern(reader *self, const entry *value, entry *resolved) {
  /* A file of just this name wins, so that expanding twice changes nothing. */
  if (!strpbrk(value->text, "*?[") || access(value->text, F_OK) == 0) {
    reader_file(self, value, NULL, resolved);
    return;
  }
  glob_t found = {0};
  int result = glob(value->text, GLOB_NOESCAPE, NULL, &found);
  self->memory->starved |= result == GLOB_NOSPACE;
  if (result != 0) reader_complain(self, value, "no file matches '%s'", value->text);
  for (size_t i = 0; result == 0 && i < found.gl_pathc; i++)
    add_file(self, value, found.gl_pathv[i], NULL, resolved);
  globfree(&found);
}
