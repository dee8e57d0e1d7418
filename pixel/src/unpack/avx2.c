/* Unpacks eight words at a time, for as long as they are digis. */
#include "serial.h"

#ifdef __x86_64__
#include "../avx2.h"

enum { AHEAD = 512 }; /* words; the next fragment usually follows */

/* Lanes beyond `count` read as padding, which is no digi. */
static inline WEFT_AVX2 u32x8 load_words(const uint32_t *words, uint32_t count) {
  if (count >= 8) return (u32x8)_mm256_loadu_si256((const __m256i *)words);
  const i32x8 wanted = (i32x8){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)count;
  return (u32x8)_mm256_maskload_epi32((const int *)words, (__m256i)wanted);
}

static WEFT_AVX2 uint32_t take_digis(const uint32_t *words, uint32_t count, const uint32_t *chips,
                                     const pixel_digis_out *digis, uint32_t at) {
  uint16_t *modules = digis->module + at, *cols = digis->col + at;
  uint8_t *rows = digis->row + at, *adcs = digis->adc + at;
  for (uint32_t i = 0;; i += 8) {
    __builtin_prefetch(words + i + AHEAD);
    const u32x8 word = load_words(words + i, count - i);
    const u32x8 roc = (word >> 21 & 31) - 1;
    const u32x8 chip = gather(chips, (word >> 26 << 3 | (roc & 7)) * 4);
    const i32x8 layer1 = has_flag(chip, PIXEL_CHIP_LAYER1);
    const i32x8 upper = has_flag(chip, PIXEL_CHIP_UPPER);
    const u32x8 row = choose(layer1, word >> 8 & 127, (PIXEL_ROC_ROWS - (word >> 9 & 127)) & 255);
    const u32x8 col = choose(layer1, word >> 15 & 63, (word >> 15 & 62) | (word >> 8 & 1));
    const u32x8 origin = chip >> PIXEL_CHIP_ORIGIN_SHIFT & PIXEL_CHIP_ORIGIN_MASK;
    store_u16_pair(modules + i, chip & 0xFFFF, cols + i, choose(upper, origin + col, origin - col));
    store_u8_pair(rows + i, choose(upper, PIXEL_ROWS - 1 - row, row), adcs + i, word & 255);
    const uint32_t good = lane_bits(has_flag(chip, PIXEL_CHIP_LIVE) & (roc >> 3 == 0) &
                                    ((i32x8)row < PIXEL_ROC_ROWS) & ((i32x8)col < PIXEL_ROC_COLS));
    if (good != 0xFF) return i + (uint32_t)__builtin_ctz(~good);
  }
}

WEFT_VARIANT(pixel_unpack_serial, avx2) {
  pixel_unpack_in_order(args->raw, args->chips, args->order, args->digis, args->errors, take_digis);
}
#endif
