/* A file's bytes: all in memory, or seen through a window that moves on demand. */
#ifndef WEFT_RAW_VIEW_H
#define WEFT_RAW_VIEW_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <weft/status.h>

enum { RAW_WINDOW_BYTES = 256 << 10 }; /* stays in a core's own cache */

/* For bytes in memory: `{.size = n, .data = bytes, .count = n}`. */
typedef struct raw_view {
  uint64_t size;       /* of the file */
  const uint8_t *data; /* holds `count` bytes from the file's byte `first` */
  uint64_t first, count;
  int descriptor;
  uint8_t *window; /* of RAW_WINDOW_BYTES */
  bool read_ahead; /* fill the window; otherwise read only what is asked for */
} raw_view;

/* Points at `count` bytes, at most a window's, until the next call. If the file ends before them,
 * it is truncated inside `part`. */
weft_status raw_view_peek(raw_view *view, uint64_t offset, size_t count, const char *part,
                          const uint8_t **bytes);

/* Only checks that the file reaches to `end`. */
weft_status raw_view_require(const raw_view *view, uint64_t end, const char *part);

weft_status raw_open(const char *path, int *descriptor);
weft_status raw_read(int descriptor, uint64_t offset, size_t count, uint8_t *bytes);

/* The files are little-endian, like every machine that Weft runs on. */
#define RAW_NUMBER_(name, type)                                                                    \
  static inline type name(const uint8_t *bytes) {                                                  \
    type value;                                                                                    \
    memcpy(&value, bytes, sizeof value);                                                           \
    return value;                                                                                  \
  }
RAW_NUMBER_(raw_u16, uint16_t)
RAW_NUMBER_(raw_u32, uint32_t)
RAW_NUMBER_(raw_u64, uint64_t)

#endif
