#ifndef WEFT_RAW_PAST_CACHE_H
#define WEFT_RAW_PAST_CACHE_H

#include <stdint.h>
#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>

/* Returns how many bytes it has copied. */
__attribute__((target("avx"))) static inline size_t stream_bytes(uint8_t *to, const uint8_t *from,
                                                                 size_t bytes) {
  size_t done = -(uintptr_t)to % sizeof(__m256i);
  if (done >= bytes) return 0;
  memcpy(to, from, done);
  for (; done + sizeof(__m256i) <= bytes; done += sizeof(__m256i))
    _mm256_stream_si256((__m256i *)(to + done), _mm256_loadu_si256((const __m256i *)(from + done)));
  _mm_sfence();
  return done;
}
#endif

/* An ordinary store first reads its line from memory. For bytes that only a device will fetch,
 * that is wasted, and memory traffic is what limits the reading of files. */
static inline void copy_past_cache(uint8_t *to, const uint8_t *from, size_t bytes) {
  size_t done = 0;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx")) done = stream_bytes(to, from, bytes);
#endif
  memcpy(to + done, from + done, bytes - done);
}

#endif
