#include "input_file.h"

#include <inttypes.h>
#include <isa-l/crc.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/internal/basics.h>

enum { SAMPLES = 3, SAMPLE_BYTES = 128 };

static int64_t modified(const struct stat *facts) {
  return facts->st_mtim.tv_sec * 1000000000 + facts->st_mtim.tv_nsec;
}

weft_status input_file_look(const char *path, input_file *file) {
  struct stat facts;
  if (stat(path, &facts) != 0) return weft_fail_errno(WEFT_ERROR_CONFIG, "%s", path);
  if (!S_ISREG(facts.st_mode))
    return weft_fail(WEFT_ERROR_CONFIG, "%s is %s, not a file", path,
                     S_ISDIR(facts.st_mode) ? "a directory" : "a pipe or device");
  *file = (input_file){path, (uint64_t)facts.st_size, facts.st_ino, modified(&facts)};
  return WEFT_OK;
}

static weft_status sample(const input_file *file, int descriptor, uint32_t *crc) {
  size_t count = WEFT_MIN(file->size, SAMPLE_BYTES);
  *crc = 0;
  for (unsigned i = 0; i < SAMPLES; i++) {
    uint8_t bytes[SAMPLE_BYTES] = {0};
    if (pread(descriptor, bytes, count, (off_t)((file->size - count) * i / (SAMPLES - 1))) < 0)
      return weft_fail_errno(WEFT_ERROR_IO, "cannot be read");
    *crc = crc32_iscsi(bytes, (int)count, *crc);
  }
  return WEFT_OK;
}

static weft_status changed(const char *how) {
  return weft_fail(WEFT_ERROR_IO, "the file has %s since the job began", how);
}

/* The device number is left out: it can change when a network file system is mounted again. */
weft_status input_file_check(input_file *file, int descriptor) {
  struct stat facts;
  if (fstat(descriptor, &facts) != 0) return weft_fail_errno(WEFT_ERROR_IO, "cannot be read");
  uint64_t size = (uint64_t)facts.st_size;
  if (facts.st_ino != file->inode) return changed("been replaced");
  if (size < file->size) return changed("shrunk");
  if (size == file->size && modified(&facts) != file->modified) return changed("been modified");
  if (!file->opened) {
    WEFT_TRY(sample(file, descriptor, &file->crc32c));
    file->opened = true;
  } else if (size > file->size) {
    /* A longer file that was copied over this one has the same inode. */
    uint32_t crc;
    WEFT_TRY(sample(file, descriptor, &crc));
    if (crc != file->crc32c) return changed("been rewritten");
  }
  return WEFT_OK;
}

void input_file_warn_if_grown(const input_file *file, weft_context *ctx) {
  struct stat facts;
  if (!file->opened || weft_outcome_of(ctx) != WEFT_FINISHED || stat(file->path, &facts) != 0 ||
      (uint64_t)facts.st_size <= file->size)
    return;
  weft_record_warning(ctx, "%s grew while the job ran; it was taken to end at byte %" PRIu64,
                      file->path, file->size);
}
