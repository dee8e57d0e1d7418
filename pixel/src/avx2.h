/* Vectors of eight numbers, on which C's operators work lane by lane. A comparison gives -1 or 0.
 */
#ifndef PIXEL_AVX2_H
#define PIXEL_AVX2_H

#include <immintrin.h>
#include <weft/kernel.h>

typedef uint32_t u32x8 __attribute__((vector_size(32)));
typedef int32_t i32x8 __attribute__((vector_size(32)));
typedef float f32x8 __attribute__((vector_size(32)));

/* A condition is true in the lanes that are negative. */
static inline WEFT_AVX2 i32x8 has_flag(u32x8 values, uint32_t flag) {
  return (i32x8)(values << __builtin_clz(flag));
}

static inline WEFT_AVX2 u32x8 choose(i32x8 condition, u32x8 yes, u32x8 no) {
  return (u32x8)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)condition);
}

static inline WEFT_AVX2 uint32_t lane_bits(i32x8 condition) {
  return (uint32_t)_mm256_movemask_ps((__m256)condition);
}

/* The four bytes at each offset. On many processors plain loads beat the gather instruction. */
static inline WEFT_AVX2 u32x8 gather(const void *bytes, u32x8 offsets) {
  u32x8 values = {0};
  for (int lane = 0; lane < 8; lane++) {
    uint32_t value;
    memcpy(&value, (const char *)bytes + offsets[lane], sizeof value);
    values[lane] = value;
  }
  return values;
}

static inline WEFT_AVX2 u32x8 load_u8(const uint8_t *from) {
  return (u32x8)_mm256_cvtepu8_epi32(_mm_loadu_si64(from));
}

static inline WEFT_AVX2 u32x8 load_u16(const uint16_t *from) {
  return (u32x8)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)from));
}

/* The eight of `a`, then those of `b`, in 16 bits each. */
static inline WEFT_AVX2 __m256i narrow_pair(u32x8 a, u32x8 b) {
  return _mm256_permute4x64_epi64(_mm256_packus_epi32((__m256i)a, (__m256i)b), 0xD8);
}

static inline WEFT_AVX2 void store_u16_pair(uint16_t *to_a, u32x8 a, uint16_t *to_b, u32x8 b) {
  _mm256_storeu2_m128i((__m128i *)to_b, (__m128i *)to_a, narrow_pair(a, b));
}

static inline WEFT_AVX2 void store_u8_pair(uint8_t *to_a, u32x8 a, uint8_t *to_b, u32x8 b) {
  const __m256i halves = narrow_pair(a, b), bytes = _mm256_packus_epi16(halves, halves);
  _mm_storeu_si64(to_a, _mm256_castsi256_si128(bytes));
  _mm_storeu_si64(to_b, _mm256_extracti128_si256(bytes, 1));
}

#endif
