/* For LD_PRELOAD: large writes succeed at once and do nothing, as on an endlessly fast disk. HDF5
 * reads its own small structures back, so those are written. */
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_KEPT_BYTES = 16 << 10, GROWTH = 1 << 30 };

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc has reserved ones
ssize_t pwrite(int file, const void *data, size_t bytes, off_t offset) {
  static off_t
      size; /* HDF5 refuses a file that is too short, and writes with one thread at a time */
  if (bytes <= MOST_KEPT_BYTES) return syscall(SYS_pwrite64, file, data, bytes, offset);
  if (offset + (off_t)bytes > size && ftruncate(file, size = offset + (off_t)bytes + GROWTH) != 0)
    return -1;
  return (ssize_t)bytes;
}

ssize_t pwrite64(int file, const void *data, size_t bytes, off64_t offset) {
  return pwrite(file, data, bytes, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
