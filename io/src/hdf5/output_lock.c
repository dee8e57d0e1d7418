#include "output_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/internal/paths.h>

#define PART ".part"
#define SCRATCH ".part.new"
#define CHECKPOINT ".part.acc"
#define CHECKPOINT_SCRATCH ".acc.new"
#define LOCK ".lock"

/* Files with these endings are replaced or removed without asking. */
#define RESERVED_ENDINGS SCRATCH, CHECKPOINT, CHECKPOINT_SCRATCH, LOCK
static const char *const reserved[] = {RESERVED_ENDINGS};

static bool same_inode(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_exists(const char *path) {
  return access(path, F_OK) == 0 || errno != ENOENT;
}

bool same_file(const char *a, const char *b) {
  struct stat first, second;
  return stat(a, &first) == 0 && stat(b, &second) == 0 && same_inode(&first, &second);
}

/* Leaves the lock unheld if the lock's last holder removed it meanwhile. */
static weft_status try_lock(output_lock *self) {
  self->descriptor = open(self->lock_file, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (self->descriptor < 0) return weft_fail_errno(WEFT_ERROR_IO, "cannot write %s", self->name);
  weft_status status = WEFT_OK;
  struct stat locked, named;
  if (flock(self->descriptor, LOCK_EX | LOCK_NB) != 0)
    status = errno == EWOULDBLOCK
                 ? weft_fail(WEFT_ERROR_IO,
                             "%s is being written by a running job, or another output", self->name)
                 : weft_fail_errno(WEFT_ERROR_IO, "cannot lock %s", self->lock_file);
  else
    self->held = fstat(self->descriptor, &locked) == 0 && stat(self->lock_file, &named) == 0 &&
                 same_inode(&locked, &named);
  if (!self->held) close(self->descriptor);
  return status;
}

static bool ends_with(const char *text, size_t length, const char *end) {
  return length >= strlen(end) && memcmp(text + length - strlen(end), end, strlen(end)) == 0;
}

weft_status output_lock_check(const char *name) {
  char path[PATH_MAX];
  WEFT_TRY(weft_follow_links(name, path));
  for (size_t i = 0; i < WEFT_COUNT_OF(reserved); i++)
    if (ends_with(path, strlen(path), reserved[i]))
      return weft_fail(WEFT_ERROR_CONFIG, "cannot write %s: Weft's temporary files end in %s", path,
                       reserved[i]);
  struct stat facts;
  if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode))
    return weft_fail(WEFT_ERROR_CONFIG, "cannot write %s: it is not a regular file", name);
  return weft_check_folder_of(path);
}

weft_status output_lock_will_write(weft_context *ctx, const char *name) {
  static const char *const endings[] = {"", PART, RESERVED_ENDINGS};
  char path[PATH_MAX + sizeof SCRATCH];
  WEFT_TRY(weft_follow_links(name, path));
  char *end = path + strlen(path);
  for (size_t i = 0; i < WEFT_COUNT_OF(endings); i++) {
    stpcpy(end, endings[i]);
    WEFT_TRY(weft_will_write(ctx, path));
  }
  return WEFT_OK;
}

weft_status output_lock_check_scratch(const char *name, const char *input) {
  char path[PATH_MAX + sizeof SCRATCH];
  WEFT_TRY(weft_follow_links(name, path));
  char *end = path + strlen(path);
  for (size_t i = 0; i < WEFT_COUNT_OF(reserved); i++) {
    stpcpy(end, reserved[i]);
    if (same_file(path, input)) return weft_fail(WEFT_ERROR_CONFIG, "%s is also an input", path);
  }
  return WEFT_OK;
}

weft_status output_lock_take(output_lock *self, arena *memory, const char *name) {
  char path[PATH_MAX];
  WEFT_TRY(output_lock_check(name));
  WEFT_TRY(weft_follow_links(name, path));
  /* An output that is called "a.part" would collide with one called "a", so they share a lock. */
  size_t stem = strlen(path);
  while (ends_with(path, stem, PART)) stem -= strlen(PART);
  const char *slash = strrchr(path, '/');
  *self = (output_lock){
      .name = arena_print(memory, "%s", path),
      .part = arena_print(memory, "%s" PART, path),
      .scratch = arena_print(memory, "%s" SCRATCH, path),
      .checkpoint = arena_print(memory, "%s" CHECKPOINT, path),
      .checkpoint_scratch = arena_print(memory, "%s" CHECKPOINT_SCRATCH, path),
      .lock_file = arena_print(memory, "%.*s" LOCK, (int)stem, path),
      .folder = slash ? arena_print(memory, "%.*s", (int)(slash - path + 1), path) : ".",
  };
  WEFT_TRY(weft_allocated(!memory->starved));
  while (!self->held) WEFT_TRY(try_lock(self));
  return WEFT_OK;
}

weft_status output_lock_check_free(const output_lock *self, bool force) {
  if (force || !file_exists(self->name)) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "%s exists; --force replaces it", self->name);
}

void output_lock_release(output_lock *self) {
  if (!self->held) return;
  unlink(self->scratch);
  unlink(self->checkpoint_scratch);
  unlink(self->lock_file);
  close(self->descriptor);
  self->held = false;
}

weft_status sync_file(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  /* EINVAL comes from file systems that cannot sync a folder. */
  bool synced = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
  weft_status status = synced ? WEFT_OK : weft_fail_errno(WEFT_ERROR_IO, "cannot sync %s", path);
  if (descriptor >= 0) close(descriptor);
  return status;
}

weft_status rename_file(const char *from, const char *to) {
  if (rename(from, to) == 0) return WEFT_OK;
  return weft_fail_errno(WEFT_ERROR_IO, "cannot rename %s to %s", from, to);
}

weft_status output_lock_publish(const output_lock *self, const char *from) {
  WEFT_TRY(sync_file(from));
  WEFT_TRY(rename_file(from, self->name));
  return sync_file(self->folder);
}
