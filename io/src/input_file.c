#include "input_file.h"

#include <inttypes.h>
#include <isa-l/crc.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/internal/basics.h>
#include <weft/internal/paths.h>

enum { BLOCK_BYTES = 1 << 20, SAMPLE_BYTES = 128 };

weft_status input_checksum(int descriptor, uint64_t size, uint64_t sample_bytes, uint32_t *crc) {
  const unsigned ranges = sample_bytes < size ? INPUT_SAMPLES : 1;
  const uint64_t length = WEFT_MIN(sample_bytes, size), step = WEFT_MIN(length, BLOCK_BYTES);
  uint8_t *block = malloc(step + 1);
  weft_status status = weft_allocated(block);
  uint32_t running = ~0u;
  for (unsigned i = 0; i < ranges && status == WEFT_OK; i++) {
    uint64_t from = (size - length) * i / (INPUT_SAMPLES - 1), end = from + length;
    for (ssize_t got; from < end; from += got) {
      got = pread(descriptor, block, WEFT_MIN(end - from, step), (off_t)from);
      if (got < 0) status = weft_fail_errno(WEFT_ERROR_IO, "it cannot be read");
      if (got <= 0) break;
      running = crc32_iscsi(block, (int)got, running);
    }
  }
  free(block);
  *crc = ~running;
  return status;
}

weft_status input_file_look(const char *path, input_file *file) {
  struct stat facts;
  if (stat(path, &facts) != 0) return weft_fail_errno(WEFT_ERROR_CONFIG, "%s", path);
  if (!S_ISREG(facts.st_mode))
    return weft_fail(WEFT_ERROR_CONFIG, "%s is %s, not a file", path,
                     S_ISDIR(facts.st_mode) ? "a directory" : "a pipe or device");
  weft_file_stamp now = weft_stamp_of(&facts);
  *file = (input_file){path, now.size, now.inode, now.modified};
  return WEFT_OK;
}

static weft_status changed(const char *how) {
  return weft_fail(WEFT_ERROR_IO, "the file has %s since the job began", how);
}

weft_status input_file_check(input_file *file, int descriptor) {
  struct stat facts;
  if (fstat(descriptor, &facts) != 0) return weft_fail_errno(WEFT_ERROR_IO, "cannot be read");
  weft_file_stamp now = weft_stamp_of(&facts);
  if (now.inode != file->inode) return changed("been replaced");
  if (now.size < file->size) return changed("shrunk");
  if (now.size == file->size && now.modified != file->modified) return changed("been modified");
  if (!file->opened) {
    WEFT_TRY(input_checksum(descriptor, file->size, SAMPLE_BYTES, &file->crc32c));
    file->opened = true;
  } else if (now.size > file->size) {
    /* A longer file that was copied over this one has the same inode. */
    uint32_t crc;
    WEFT_TRY(input_checksum(descriptor, file->size, SAMPLE_BYTES, &crc));
    if (crc != file->crc32c) return changed("been rewritten");
  }
  return WEFT_OK;
}

void input_file_warn_if_grown(const input_file *file, weft_context *ctx) {
  if (!file->opened || weft_outcome_of(ctx) != WEFT_FINISHED ||
      weft_stamp_at(file->path).size <= file->size)
    return;
  weft_record_warning(ctx, "%s grew while the job ran; it was taken to end at byte %" PRIu64,
                      file->path, file->size);
}
