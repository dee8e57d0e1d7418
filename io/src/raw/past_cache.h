#ifndef WEFT_RAW_PAST_CACHE_H
#define WEFT_RAW_PAST_CACHE_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* An ordinary store first reads its line from memory. For bytes that only a device will fetch,
 * that is wasted, and memory traffic is what limits the reading of files. */
static inline void copy_past_cache(uint8_t *to, const uint8_t *from, size_t bytes) {
  size_t done = 0;
#ifdef __SSE2__
  size_t head = -(uintptr_t)to % 16;
  if (head < bytes) {
    memcpy(to, from, head);
    for (done = head; done + 16 <= bytes; done += 16)
      _mm_stream_si128((__m128i *)(to + done), _mm_loadu_si128((const __m128i *)(from + done)));
    _mm_sfence();
  }
#endif
  memcpy(to + done, from + done, bytes - done);
}

#endif
