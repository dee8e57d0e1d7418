/* The files that a configuration names, which must be in reach before the job starts. */
#include "reader.h"

#include <errno.h>
#include <stdio.h>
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
  glob_t found;
  bool matched = reader_glob(self, value, &found);
  for (size_t i = 0; matched && i < found.gl_pathc; i++)
    add_file(self, value, found.gl_pathv[i], NULL, resolved);
  globfree(&found);
}

typedef struct {
  dev_t device;
  ino_t inode;
  uint32_t index;
} listed_file;

static int compare_files(const void *first, const void *second) {
  const listed_file *a = first, *b = second;
  if (a->device != b->device) return a->device < b->device ? -1 : 1;
  if (a->inode != b->inode) return a->inode < b->inode ? -1 : 1;
  return a->index < b->index ? -1 : 1;
}

void reader_check_distinct(reader *self, const entry *value, weft_texts paths) {
  listed_file *files = arena_alloc(self->memory, paths.count, sizeof *files);
  if (!files) return;
  uint32_t count = 0, repeats = 0;
  struct stat status;
  for (uint32_t i = 0; i < paths.count; i++)
    if (stat(paths.items[i], &status) == 0)
      files[count++] = (listed_file){status.st_dev, status.st_ino, i};
  qsort(files, count, sizeof *files, compare_files);

  const listed_file *first = NULL;
  for (const listed_file *each = files + 1; each < files + count; each++) {
    if (each->device != each[-1].device || each->inode != each[-1].inode) continue;
    repeats++;
    if (!first || each->index < first->index) first = each;
  }
  if (!first) return;
  char more[48] = "";
  if (repeats > 1) snprintf(more, sizeof more, "; the list has %u such repeats", repeats);
  reader_warn(self, value, "'%s' is the same file as '%s', and is read again%s",
              paths.items[first->index], paths.items[first[-1].index], more);
}
