/* Unpacks sixteen words at a time, for as long as they are digis. */
#include "serial.h"

#ifdef __x86_64__
#include <immintrin.h>

/* C's operators work on these lane by lane. Conditions are masks. */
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

static inline WEFT_AVX512 u32x16 pick(__mmask16 condition, u32x16 yes, u32x16 no) {
  return (u32x16)_mm512_mask_blend_epi32(condition, (__m512i)no, (__m512i)yes);
}

/* The four bytes at each offset. Other lanes touch no memory and are 0. */
static inline WEFT_AVX512 u32x16 gather_lanes(__mmask16 lanes, const void *bytes, u32x16 offsets) {
  return (u32x16)_mm512_mask_i32gather_epi32(_mm512_setzero_si512(), lanes, (__m512i)offsets, bytes,
                                             1);
}

enum { AHEAD = 1024 }; /* words; the next fragment usually follows */

static WEFT_AVX512 uint32_t take_digis(const uint32_t *words, uint32_t count, const uint32_t *chips,
                                       const pixel_digis_out *digis, uint32_t at) {
  uint16_t *modules = digis->module + at, *cols = digis->col + at;
  uint8_t *rows = digis->row + at, *adcs = digis->adc + at;
  for (uint32_t i = 0;; i += 16) {
    __builtin_prefetch(words + i + AHEAD);
    const u32x16 word = (u32x16)_mm512_maskz_loadu_epi32(first_lanes(count - i), words + i);
    const u32x16 roc = (word >> 21 & 31) - 1;
    const u32x16 chip =
        gather_lanes(below(roc, PIXEL_LINK_ROCS), chips, (word >> 26 << 3 | roc) * 4);
    const __mmask16 layer1 = with_flag(chip, PIXEL_CHIP_LAYER1),
                    upper = with_flag(chip, PIXEL_CHIP_UPPER);
    const u32x16 row = pick(layer1, word >> 8 & 127, PIXEL_ROC_ROWS - (word >> 9 & 127));
    const u32x16 col = pick(layer1, word >> 15 & 63, (word >> 15 & 62) | (word >> 8 & 1));
    const u32x16 origin = chip >> PIXEL_CHIP_ORIGIN_SHIFT & PIXEL_CHIP_ORIGIN_MASK;
    _mm256_storeu_si256((__m256i *)(modules + i), _mm512_cvtepi32_epi16((__m512i)chip));
    _mm256_storeu_si256((__m256i *)(cols + i),
                        _mm512_cvtepi32_epi16((__m512i)pick(upper, origin + col, origin - col)));
    _mm_storeu_si128((__m128i *)(rows + i),
                     _mm512_cvtepi32_epi8((__m512i)pick(upper, PIXEL_ROWS - 1 - row, row)));
    _mm_storeu_si128((__m128i *)(adcs + i), _mm512_cvtepi32_epi8((__m512i)word));
    const uint32_t good =
        with_flag(chip, PIXEL_CHIP_LIVE) & below(row, PIXEL_ROC_ROWS) & below(col, PIXEL_ROC_COLS);
    if (good != 0xFFFF) return i + (uint32_t)__builtin_ctz(~good);
  }
}

WEFT_VARIANT(pixel_unpack_serial, avx512) {
  pixel_unpack_in_order(args->raw, args->chips, args->order, args->digis, args->errors, take_digis);
}
#endif
