/* An input file as a source first saw it, to tell whether it is still the same. A source owns one
 * for each of its files. The first check must be over before others begin; those may run at once.
 */
#ifndef WEFT_IO_INPUT_FILE_H
#define WEFT_IO_INPUT_FILE_H

#include <weft/context.h>

typedef struct input_file {
  const char *path;
  uint64_t size; /* a source reads no further */
  uint64_t inode;
  int64_t modified; /* nanoseconds since 1970 */
  bool opened;
  uint32_t crc32c; /* of a few samples, once it has been opened */
} input_file;

enum { INPUT_SAMPLES = 3 };

/* The CRC-32C of samples at the start, middle and end of a file's first `size` bytes, or of all of
 * those if `sample_bytes` is no less. The message does not name the file. */
weft_status input_checksum(int descriptor, uint64_t size, uint64_t sample_bytes, uint32_t *crc);

/* Takes the first look, which does not open the file. It must be a regular one. Borrows `path`. */
weft_status input_file_look(const char *path, input_file *file);

/* Fails unless `descriptor` is of that file, with the same contents up to `size`. Bytes read before
 * a check that passes are sound. The message does not name the file. */
weft_status input_file_check(input_file *file, int descriptor);

/* In `end_job`: records a warning if the file was opened, and has grown. */
void input_file_warn_if_grown(const input_file *file, weft_context *ctx);

#endif
