/* Small helpers for Weft's own packages. Headers under weft/internal/ are not installed. */
#ifndef WEFT_INTERNAL_BASICS_H
#define WEFT_INTERNAL_BASICS_H

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <weft/status.h>

#define WEFT_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define WEFT_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WEFT_MAX(a, b) ((a) > (b) ? (a) : (b))
#define WEFT_CONTAINER_OF(pointer, type, member)                                                   \
  ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* Turns the result of malloc, strdup and the like into a status. */
#define weft_allocated(pointer)                                                                    \
  ((pointer) ? WEFT_OK : weft_fail(WEFT_ERROR_MEMORY, "out of host memory"))

/* Points `pointer` at `count` zeroed elements, to be given to free(). Yields a status. */
#define WEFT_NEW(pointer, count)                                                                   \
  weft_allocated((pointer) = calloc(WEFT_MAX((size_t)(count), 1), sizeof *(pointer)))

/* How much of the text fits in `most` bytes, if it is cut between two characters of UTF-8. */
static inline size_t weft_text_fit(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  while (length && (text[length] & 0xC0) == 0x80) length--;
  return length;
}

/* Seconds on a monotonic clock. */
WEFT_API double weft_seconds(void);

/* Finds the candidate that a mistyped name was meant to be. Starts as `{.name = typed}`. */
typedef struct weft_nearest {
  const char *name;
  size_t distance;
  char hint[160]; /* "; did you mean 'x'?", or empty while no candidate is near */
} weft_nearest;

WEFT_API void weft_nearest_offer(weft_nearest *nearest, const char *candidate);

#endif
