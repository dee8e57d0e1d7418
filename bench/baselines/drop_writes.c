/* For LD_PRELOAD: large writes succeed at once and do nothing, as on an endlessly fast disk. HDF5
 * reads its own small structures back, so those are written. */
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_KEPT_BYTES = 16 << 10, GROWTH = 1 << 30 };

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc has reserved ones
ssize_t pwrite(int file, const void *data, size_t bytes, off_t offset) {
  if (bytes <= MOST_KEPT_BYTES) return syscall(SYS_pwrite64, file, data, bytes, offset);
  /* HDF5 refuses a file that is too short, and may shorten it at each checkpoint. */
  const off_t end = offset + (off_t)bytes;
  struct stat now;
  if (fstat(file, &now) != 0 || (end > now.st_size && ftruncate(file, end + GROWTH) != 0))
    return -1;
  return (ssize_t)bytes;
}

ssize_t pwrite64(int file, const void *data, size_t bytes, off64_t offset) {
  return pwrite(file, data, bytes, offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
