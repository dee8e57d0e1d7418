/* Calibrates sixteen digis at a time. It rounds just as pixel_charge() does. */
#include "calibrate.h"

#ifdef __x86_64__
#include "../avx512.h"

static inline WEFT_AVX512 __m512 to_floats(u32x16 values) {
  return _mm512_cvtepi32_ps((__m512i)values);
}

static inline WEFT_AVX512 __m512 either(__mmask16 condition, float yes, float no) {
  return _mm512_mask_blend_ps(condition, _mm512_set1_ps(no), _mm512_set1_ps(yes));
}

/* As pixel_find_codes() and pixel_read_codes(). Clears the lanes that have no codes. */
static inline WEFT_AVX512 u32x16 codes_of(const pixel_calibration *calibration, u32x16 module,
                                          u32x16 row, u32x16 col, __mmask16 *lanes) {
  *lanes &= below(module, calibration->modules) & below(row, PIXEL_ROWS) & below(col, PIXEL_COLS);
  const u32x16 at = gather_lanes(*lanes, calibration->layout, module * 8) +
                    col * gather_lanes(*lanes, calibration->layout + 1, module * 8) +
                    2 * (row * calibration->block_scale >> 16);
  *lanes &= below(at, calibration->code_bytes - 1);
  /* A gather reads four bytes, so the last codes are read from a little before. */
  const u32x16 from = pick(below(at, calibration->code_bytes - 3), at, at - 2);
  return gather_lanes(*lanes, calibration->codes, from) >> (at - from) * 8 & 0xFFFF;
}

static inline WEFT_AVX512 void calibrate(const pixel_cluster_input *input,
                                         const pixel_calibration *calibration, size_t digi,
                                         __mmask16 present, uint16_t *charges) {
  const pixel_digis *digis = &input->digis;
  const u32x16 module = load_u16_lanes(present, digis->module + digi);
  __mmask16 live = present;
  const u32x16 codes = codes_of(calibration, module, load_u8_lanes(present, digis->row + digi),
                                load_u16_lanes(present, digis->col + digi), &live);
  live &= other_than(codes >> 8, calibration->dead_code) &
          other_than(codes >> 8, calibration->noisy_code);
  const __mmask16 layer1 = below(module, PIXEL_LAYER1_MODULES);
  const __m512 gain = to_floats(codes & 255) * calibration->gain_step + calibration->min_gain;
  const __m512 pedestal =
      to_floats(codes >> 8) * calibration->pedestal_step + calibration->min_pedestal;
  const __m512 signal =
      to_floats(load_u8_lanes(present, digis->adc + digi)) * gain - pedestal * gain;
  const __m512 electrons = signal * either(layer1, input->layer1.factor, input->outer.factor) +
                           either(layer1, input->layer1.offset, input->outer.offset);
  const __m512 raised = _mm512_max_ps(electrons, _mm512_set1_ps(PIXEL_MIN_CHARGE));
  const __m512 clamped = _mm512_min_ps(raised, _mm512_set1_ps(PIXEL_MAX_CHARGE));
  _mm256_mask_storeu_epi16(charges + digi, present,
                           _mm512_cvtepi32_epi16(_mm512_maskz_cvttps_epi32(live, clamped)));
}

WEFT_VARIANT(pixel_calibrate, avx512) {
  const pixel_cluster_input input = args->input;
  const pixel_calibration calibration = pixel_calibration_of(&input.gains);
  enum { LEAST_CODE_BYTES = 5 }; /* for codes_of() to stay within them */
  size_t digi = args->begin;
  for (; digi < args->end && calibration.code_bytes >= LEAST_CODE_BYTES; digi += 16)
    calibrate(&input, &calibration, digi, first_lanes(args->end - digi), args->charges);
  for (; digi < args->end; digi++)
    args->charges[digi] = pixel_charge(&input, &calibration, (uint32_t)digi);
}
#endif
