/* For LD_PRELOAD: large writes succeed at once and do nothing, as on an endlessly fast disk. HDF5
 * reads its own small structures back, so those are written. */
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_KEPT_BYTES = 16 << 10 };

ssize_t pwrite(int file, const void *data, size_t bytes, off_t offset) {
  if (bytes > MOST_KEPT_BYTES) return (ssize_t)bytes;
  return syscall(SYS_pwrite64, file, data, bytes, offset);
}

ssize_t pwrite64(int file, const void *data, size_t bytes, off64_t offset) {
  return pwrite(file, data, bytes, offset);
}
