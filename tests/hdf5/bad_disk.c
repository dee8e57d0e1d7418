/* Stands between a program and its files, and goes wrong at one of the calls that change them.
 *
 *   BAD_DISK_LOG    a file that gets a line for each call: offset, bytes, and their value if 8
 *   BAD_DISK_AT     the call that goes wrong, from 0
 *   BAD_DISK_FAULT  kill: the process dies before it
 *                   tear: the process dies after BAD_DISK_PAGES page boundaries of it
 *                   full: from it on, a write that needs a new block fails */
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096 };

static atomic_long calls;

static long number(const char *name, long otherwise) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : otherwise;
}

static void note(const void *data, size_t bytes, off_t offset) {
  const char *path = getenv("BAD_DISK_LOG");
  if (!path) return;
  int64_t value = 0;
  if (bytes == sizeof value) memcpy(&value, data, bytes);
  char line[80];
  int length = snprintf(line, sizeof line, "%ld %zu %ld\n", (long)offset, bytes, (long)value);
  long log = syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_APPEND | O_CREAT, 0666);
  syscall(SYS_write, log, line, length);
  syscall(SYS_close, log);
}

/* Returns whether the disk is full. */
static bool count_call(int descriptor, const void *data, size_t bytes, off_t offset) {
  long call = calls++, at = number("BAD_DISK_AT", -1);
  const char *fault = getenv("BAD_DISK_FAULT");
  if (fault && call >= at && strcmp(fault, "full") != 0) {
    size_t head = (offset / PAGE + number("BAD_DISK_PAGES", 1)) * PAGE - offset;
    if (call == at && strcmp(fault, "tear") == 0 && head < bytes)
      syscall(SYS_pwrite64, descriptor, data, head, offset);
    kill(getpid(), SIGKILL);
    for (;;) pause();
  }
  note(data, bytes, offset);
  return fault && call >= at;
}

/* How many of the bytes lie in blocks that the file has. */
static size_t room_for(int descriptor, size_t bytes, off_t offset) {
  struct stat facts;
  if (fstat(descriptor, &facts) != 0 || !S_ISREG(facts.st_mode)) return bytes;
  off_t hole = lseek(descriptor, offset, SEEK_HOLE);
  if (hole <= offset) return 0;
  return (size_t)(hole - offset) < bytes ? (size_t)(hole - offset) : bytes;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
ssize_t pwrite(int descriptor, const void *data, size_t bytes, off_t offset) {
  if (count_call(descriptor, data, bytes, offset) &&
      !(bytes = room_for(descriptor, bytes, offset))) {
    errno = ENOSPC;
    return -1;
  }
  return syscall(SYS_pwrite64, descriptor, data, bytes, offset);
}

ssize_t pwrite64(int descriptor, const void *data, size_t bytes, off64_t offset) {
  return pwrite(descriptor, data, bytes, offset);
}

int ftruncate(int descriptor, off_t length) {
  count_call(descriptor, NULL, 0, length);
  return (int)syscall(SYS_ftruncate, descriptor, length);
}

int ftruncate64(int descriptor, off64_t length) {
  return ftruncate(descriptor, length);
}

int rename(const char *from, const char *to) {
  count_call(-1, NULL, 0, -1);
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
