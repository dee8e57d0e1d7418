#include "output_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/internal/paths.h>

static bool same_inode(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_exists(const char *path) {
  return access(path, F_OK) == 0;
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

weft_status output_lock_check(const char *name) {
  struct stat facts;
  if (stat(name, &facts) == 0 && !S_ISREG(facts.st_mode))
    return weft_fail(WEFT_ERROR_CONFIG, "cannot write %s: it is not a regular file", name);
  return weft_check_folder_of(name);
}

weft_status output_lock_take(output_lock *self, arena *memory, const char *name) {
  WEFT_TRY(output_lock_check(name));
  const char *slash = strrchr(name, '/');
  *self = (output_lock){
      .name = name,
      .part = arena_print(memory, "%s.part", name),
      .scratch = arena_print(memory, "%s.part.new", name),
      .lock_file = arena_print(memory, "%s.lock", name),
      .folder = slash ? arena_print(memory, "%.*s", (int)(slash - name + 1), name) : ".",
  };
  WEFT_TRY(weft_allocated(self->part && self->scratch && self->lock_file && self->folder));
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
  unlink(self->lock_file);
  close(self->descriptor);
  self->held = false;
}

static weft_status sync_path(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  /* EINVAL comes from file systems that cannot sync a folder. */
  bool synced = descriptor >= 0 && (fsync(descriptor) == 0 || errno == EINVAL);
  weft_status status = synced ? WEFT_OK : weft_fail_errno(WEFT_ERROR_IO, "cannot sync %s", path);
  if (descriptor >= 0) close(descriptor);
  return status;
}

static weft_status move(const output_lock *self, const char *from, const char *to, bool durable) {
  if (durable) WEFT_TRY(sync_path(from));
  if (rename(from, to) != 0)
    return weft_fail_errno(WEFT_ERROR_IO, "cannot rename %s to %s", from, to);
  return durable ? sync_path(self->folder) : WEFT_OK;
}

weft_status output_lock_publish(const output_lock *self, const char *from) {
  return move(self, from, self->name, true);
}

weft_status output_lock_begin_part(const output_lock *self, bool durable) {
  return move(self, self->scratch, self->part, durable);
}
