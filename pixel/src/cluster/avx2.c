/* Calibrates eight digis at a time. It rounds just as pixel_charge() does. */
#include "calibrate.h"

#ifdef __x86_64__
#include "../avx2.h"

enum { BLOCK = 256 };

static inline WEFT_AVX2 f32x8 to_floats(u32x8 values) {
  return _mm256_cvtepi32_ps((__m256i)values);
}

static inline WEFT_AVX2 f32x8 either(i32x8 condition, float yes, float no) {
  return _mm256_blendv_ps(_mm256_set1_ps(no), _mm256_set1_ps(yes), (__m256)condition);
}

static inline WEFT_AVX2 __m128i charges_of(const pixel_cluster_input *input,
                                           const pixel_calibration *calibration, size_t digi,
                                           u32x8 codes) {
  const u32x8 pedestal_code = codes >> 8;
  const i32x8 removed = (codes == PIXEL_NO_CODES) | (pedestal_code == calibration->dead_code) |
                        (pedestal_code == calibration->noisy_code);
  const i32x8 layer1 = (i32x8)load_u16(input->digis.module + digi) < PIXEL_LAYER1_MODULES;
  const f32x8 gain = to_floats(codes & 255) * calibration->gain_step + calibration->min_gain;
  const f32x8 pedestal =
      to_floats(pedestal_code) * calibration->pedestal_step + calibration->min_pedestal;
  const f32x8 signal = to_floats(load_u8(input->digis.adc + digi)) * gain - pedestal * gain;
  const f32x8 electrons = signal * either(layer1, input->layer1.factor, input->outer.factor) +
                          either(layer1, input->layer1.offset, input->outer.offset);
  const f32x8 raised = _mm256_max_ps(electrons, _mm256_set1_ps(PIXEL_MIN_CHARGE));
  const f32x8 clamped = _mm256_min_ps(raised, _mm256_set1_ps(PIXEL_MAX_CHARGE));
  const u32x8 charge = (u32x8)_mm256_cvttps_epi32(clamped) & ~(u32x8)removed;
  return _mm256_castsi256_si128(narrow_pair(charge, charge));
}

/* The codes are rarely in a near cache. In a loop of their own, many are on their way at once. */
WEFT_VARIANT(pixel_calibrate, avx2) {
  const pixel_cluster_input input = args->input;
  const pixel_calibration calibration = pixel_calibration_of(&input.gains);
  const pixel_digis digis = input.digis;
  uint16_t *charges = args->charges;
  size_t digi = args->begin;
  for (; digi + BLOCK <= args->end; digi += BLOCK) {
    uint32_t codes[BLOCK];
    for (size_t i = 0; i < BLOCK; i++) {
      codes[i] = pixel_find_codes(&calibration, digis.module[digi + i], digis.row[digi + i],
                                  digis.col[digi + i]);
      if (codes[i] != PIXEL_NO_CODES) __builtin_prefetch(calibration.codes + codes[i]);
    }
    for (size_t i = 0; i < BLOCK; i++) codes[i] = pixel_read_codes(&calibration, codes[i]);
    for (size_t i = 0; i < BLOCK; i += 8) {
      const u32x8 eight = (u32x8)_mm256_loadu_si256((const __m256i *)(codes + i));
      _mm_storeu_si128((__m128i *)(charges + digi + i),
                       charges_of(&input, &calibration, digi + i, eight));
    }
  }
  for (; digi < args->end; digi++)
    charges[digi] = pixel_charge(&input, &calibration, (uint32_t)digi);
}
#endif
