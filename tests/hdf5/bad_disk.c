/* Stands between a program and its files, and goes wrong at one of the calls that change or
 * sync them.
 *
 *   BAD_DISK_LOG    a file that gets a line for each call: offset, bytes, and their value if 8
 *   BAD_DISK_AT     the call that goes wrong, from 0
 *   BAD_DISK_FAULT  kill: the process dies before it
 *                   tear: the process dies after BAD_DISK_PAGES page boundaries of it
 *                   cut: the same as kill, but BAD_DISK_PAGES pages that were not synced go back to
 *                        an earlier state, as in a power cut. BAD_DISK_AT seeds the choice.
 *                   full: from it on, a write that needs a new block fails
 *                   signal: the process gets BAD_DISK_SIGNAL
 *                   read: it is reads that are counted and logged, and that one fails */
#undef _FORTIFY_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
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

/* A page as it was before a write that has not been synced since. */
typedef struct old_page {
  int descriptor;
  ino_t inode;
  off_t offset;
  char bytes[PAGE];
} old_page;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* guards the next two */
static old_page *old_pages;
static size_t old_count;

static bool fault_is(const char *name) {
  const char *fault = getenv("BAD_DISK_FAULT");
  return fault && strcmp(fault, name) == 0;
}

static long number(const char *name, long otherwise) {
  const char *text = getenv(name);
  return text ? strtol(text, NULL, 10) : otherwise;
}

static void note(const void *data, size_t bytes, off_t offset) {
  const char *path = getenv("BAD_DISK_LOG");
  if (!path) return;
  int64_t value = 0;
  if (data && bytes == sizeof value) memcpy(&value, data, bytes);
  char line[80];
  int length = snprintf(line, sizeof line, "%ld %zu %ld\n", (long)offset, bytes, (long)value);
  long log = syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_APPEND | O_CREAT, 0666);
  syscall(SYS_write, log, line, length);
  syscall(SYS_close, log);
}

/* The program may have closed or renamed the file by the time that its pages are put back. */
static int lasting_descriptor(int descriptor, ino_t inode) {
  for (size_t i = old_count; i-- > 0;)
    if (old_pages[i].inode == inode) return old_pages[i].descriptor;
  return dup(descriptor);
}

static void remember_pages(int descriptor, size_t bytes, off_t offset) {
  struct stat facts;
  if (fstat(descriptor, &facts) != 0) return;
  pthread_mutex_lock(&mutex);
  for (off_t at = offset - offset % PAGE; at < offset + (off_t)bytes; at += PAGE) {
    old_page page = {lasting_descriptor(descriptor, facts.st_ino), facts.st_ino, at};
    syscall(SYS_pread64, descriptor, page.bytes, PAGE, at);
    old_page *more = reallocarray(old_pages, old_count + 1, sizeof page);
    if (!more) abort();
    old_pages = more;
    old_pages[old_count++] = page;
  }
  pthread_mutex_unlock(&mutex);
}

static void forget_pages(int descriptor) {
  struct stat facts;
  if (fstat(descriptor, &facts) != 0) return;
  pthread_mutex_lock(&mutex);
  size_t kept = 0;
  for (size_t i = 0; i < old_count; i++)
    if (old_pages[i].inode != facts.st_ino) old_pages[kept++] = old_pages[i];
  old_count = kept;
  pthread_mutex_unlock(&mutex);
}

/* Mostly recent writes are lost. The mutex stays locked, so that no other write begins. */
static void lose_pages(unsigned seed) {
  pthread_mutex_lock(&mutex);
  for (long n = number("BAD_DISK_PAGES", 1); n > 0 && old_count > 0; n--) {
    size_t recent = 1 + rand_r(&seed) % old_count;
    const old_page *page = &old_pages[old_count - 1 - rand_r(&seed) % recent];
    syscall(SYS_pwrite64, page->descriptor, page->bytes, PAGE, page->offset);
  }
}

/* Returns whether the disk is full. */
static bool count_call(int descriptor, const void *data, size_t bytes, off_t offset) {
  if (fault_is("read")) return false;
  long call = calls++, at = number("BAD_DISK_AT", -1);
  if (call == at && fault_is("signal")) kill(getpid(), (int)number("BAD_DISK_SIGNAL", SIGTERM));
  if (call >= at && (fault_is("kill") || fault_is("tear") || fault_is("cut"))) {
    size_t head = (offset / PAGE + number("BAD_DISK_PAGES", 1)) * PAGE - offset;
    if (call == at && fault_is("tear") && head < bytes)
      syscall(SYS_pwrite64, descriptor, data, head, offset);
    if (fault_is("cut")) lose_pages((unsigned)at);
    kill(getpid(), SIGKILL);
    for (;;) pause();
  }
  if (bytes > 0 && fault_is("cut")) remember_pages(descriptor, bytes, offset);
  note(data, bytes, offset);
  return call >= at && fault_is("full");
}

static bool read_fails(size_t bytes, off_t offset) {
  if (!fault_is("read")) return false;
  note(NULL, bytes, offset);
  if (calls++ != number("BAD_DISK_AT", -1)) return false;
  errno = EIO;
  return true;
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

int fsync(int descriptor) {
  count_call(-1, NULL, 0, -1);
  forget_pages(descriptor);
  return (int)syscall(SYS_fsync, descriptor);
}

ssize_t pread(int descriptor, void *data, size_t bytes, off_t offset) {
  return read_fails(bytes, offset) ? -1 : syscall(SYS_pread64, descriptor, data, bytes, offset);
}

ssize_t pread64(int descriptor, void *data, size_t bytes, off64_t offset) {
  return pread(descriptor, data, bytes, offset);
}

int access(const char *path, int mode) {
  return read_fails(0, -1) ? -1 : faccessat(AT_FDCWD, path, mode, 0);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
