/* Vectors of sixteen numbers, on which C's operators work lane by lane. Conditions are masks. */
#ifndef PIXEL_AVX512_H
#define PIXEL_AVX512_H

#include <immintrin.h>
#include <weft/kernel.h>

typedef uint32_t u32x16 __attribute__((vector_size(64)));

static inline __mmask16 first_lanes(size_t count) {
  return count < 16 ? (__mmask16)((1u << count) - 1) : 0xFFFF;
}

static inline WEFT_AVX512 __mmask16 with_flag(u32x16 values, uint32_t flag) {
  return _mm512_test_epi32_mask((__m512i)values, _mm512_set1_epi32((int)flag));
}

static inline WEFT_AVX512 __mmask16 below(u32x16 values, uint32_t limit) {
  return _mm512_cmplt_epu32_mask((__m512i)values, _mm512_set1_epi32((int)limit));
}

static inline WEFT_AVX512 __mmask16 other_than(u32x16 values, uint32_t value) {
  return _mm512_cmpneq_epu32_mask((__m512i)values, _mm512_set1_epi32((int)value));
}

static inline WEFT_AVX512 u32x16 pick(__mmask16 condition, u32x16 yes, u32x16 no) {
  return (u32x16)_mm512_mask_blend_epi32(condition, (__m512i)no, (__m512i)yes);
}

/* The four bytes at each offset. Other lanes touch no memory and are 0, as in the loads below. */
static inline WEFT_AVX512 u32x16 gather_lanes(__mmask16 lanes, const void *bytes, u32x16 offsets) {
  return (u32x16)_mm512_mask_i32gather_epi32(_mm512_setzero_si512(), lanes, (__m512i)offsets, bytes,
                                             1);
}

static inline WEFT_AVX512 u32x16 load_u8_lanes(__mmask16 lanes, const uint8_t *from) {
  return (u32x16)_mm512_cvtepu8_epi32(_mm_maskz_loadu_epi8(lanes, from));
}

static inline WEFT_AVX512 u32x16 load_u16_lanes(__mmask16 lanes, const uint16_t *from) {
  return (u32x16)_mm512_cvtepu16_epi32(_mm256_maskz_loadu_epi16(lanes, from));
}

#endif
