/* Eight digis at a time. The charges round just as in pixel_charge(). */
#include "calibrate.h"
#include "sums.h"

#ifdef __x86_64__
#include "../avx2.h"

typedef uint16_t u16x8 __attribute__((vector_size(16)));

static inline WEFT_AVX2 bool any(i32x8 condition) {
  return lane_bits(condition) != 0;
}

/* The start and the stride of two modules. */
static inline WEFT_AVX2 __m128i layout_of(const uint32_t *layout, const uint16_t *modules) {
  return _mm_unpacklo_epi64(_mm_loadu_si64(layout + 2 * (size_t)modules[0]),
                            _mm_loadu_si64(layout + 2 * (size_t)modules[1]));
}

/* Returns false unless all eight have codes. */
static inline WEFT_AVX2 bool locate_eight(const pixel_digis *digis,
                                          const pixel_calibration *calibration, size_t digi,
                                          uint32_t *places) {
  const uint16_t *modules = digis->module + digi;
  const u32x8 row = load_u8(digis->row + digi), col = load_u16(digis->col + digi);
  if (any(((i32x8)load_u16(modules) > (int32_t)calibration->modules - 1) |
          ((i32x8)row > PIXEL_ROWS - 1) | ((i32x8)col > PIXEL_COLS - 1)))
    return false;
  const uint32_t *layout = calibration->layout;
  const __m256 low =
      (__m256)_mm256_setr_m128i(layout_of(layout, modules), layout_of(layout, modules + 4));
  const __m256 high =
      (__m256)_mm256_setr_m128i(layout_of(layout, modules + 2), layout_of(layout, modules + 6));
  const u32x8 start = (u32x8)_mm256_shuffle_ps(low, high, 0x88),
              stride = (u32x8)_mm256_shuffle_ps(low, high, 0xDD);
  const u32x8 at = start + col * stride + 2 * (row * calibration->block_scale >> 16);
  memcpy(places, &at, sizeof at);
  return calibration->code_bytes >= 2 && !any(at > calibration->code_bytes - 2);
}

WEFT_VARIANT(pixel_locate, avx2) {
  const pixel_calibration calibration = pixel_calibration_of(&args->input.gains);
  const pixel_digis digis = args->input.digis;
  uint32_t *places = args->places;
  for (size_t i = 0, begin = args->begin, count = args->count; i < count; i += 8) {
    if (i + 8 <= count && locate_eight(&digis, &calibration, begin + i, places + i)) continue;
    for (size_t j = i; j < i + 8 && j < count; j++)
      places[j] = pixel_place_of(&digis, &calibration, begin + j);
  }
}

static inline WEFT_AVX2 f32x8 to_floats(u32x8 values) {
  return _mm256_cvtepi32_ps((__m256i)values);
}

static inline WEFT_AVX2 f32x8 either(i32x8 condition, float yes, float no) {
  return _mm256_blendv_ps(_mm256_set1_ps(no), _mm256_set1_ps(yes), (__m256)condition);
}

static inline WEFT_AVX2 u32x8 charges_of(const pixel_cluster_input *input,
                                         const pixel_calibration *calibration, size_t digi,
                                         u32x8 codes) {
  const u32x8 pedestal_code = codes >> 8;
  const i32x8 removed =
      (pedestal_code == calibration->dead_code) | (pedestal_code == calibration->noisy_code);
  const i32x8 layer1 = (i32x8)load_u16(input->digis.module + digi) < PIXEL_LAYER1_MODULES;
  const f32x8 gain = to_floats(codes & 255) * calibration->gain_step + calibration->min_gain;
  const f32x8 pedestal =
      to_floats(pedestal_code) * calibration->pedestal_step + calibration->min_pedestal;
  const f32x8 signal = to_floats(load_u8(input->digis.adc + digi)) * gain - pedestal * gain;
  const f32x8 electrons = signal * either(layer1, input->layer1.factor, input->outer.factor) +
                          either(layer1, input->layer1.offset, input->outer.offset);
  const f32x8 raised = _mm256_max_ps(electrons, _mm256_set1_ps(PIXEL_MIN_CHARGE));
  const f32x8 clamped = _mm256_min_ps(raised, _mm256_set1_ps(PIXEL_MAX_CHARGE));
  return (u32x8)_mm256_cvttps_epi32(clamped) & ~(u32x8)removed;
}

/* Returns false unless all eight have codes. */
static inline WEFT_AVX2 bool read_eight(const uint8_t *bytes, const uint32_t *places,
                                        u32x8 *codes) {
  if (any((u32x8)_mm256_loadu_si256((const __m256i *)places) == PIXEL_NO_CODES)) return false;
  u16x8 pairs = {0};
  for (int lane = 0; lane < 8; lane++) {
    uint16_t pair;
    memcpy(&pair, bytes + places[lane], sizeof pair);
    pairs[lane] = pair;
  }
  *codes = (u32x8)_mm256_cvtepu16_epi32((__m128i)pairs);
  return true;
}

WEFT_VARIANT(pixel_calibrate, avx2) {
  const pixel_cluster_input input = args->input;
  const pixel_calibration calibration = pixel_calibration_of(&input.gains);
  const uint32_t *places = args->places;
  uint16_t *charges = args->charges;
  uint32_t *cells = args->cells;
  for (size_t i = 0, begin = args->begin, count = args->count; i < count; i += 8) {
    u32x8 codes;
    if (i + 8 > count || !read_eight(calibration.codes, places + i, &codes)) {
      for (size_t j = i; j < i + 8 && j < count; j++)
        pixel_calibrate_digi(&args->input, &calibration, begin + j, &charges[j], &cells[j]);
      continue;
    }
    const u32x8 charge = charges_of(&input, &calibration, begin + i, codes);
    const u32x8 drawn = pixel_cell(0, 0) + load_u8(input.digis.row + begin + i) +
                        load_u16(input.digis.col + begin + i) * PIXEL_IMAGE_STRIDE;
    const u32x8 cell = choose(charge == 0, (u32x8){0} + PIXEL_NO_CELL, drawn);
    _mm_storeu_si128((__m128i *)(charges + i), _mm256_castsi256_si128(narrow_pair(charge, charge)));
    memcpy(cells + i, &cell, sizeof cell);
  }
}

/* What each of eight digis adds to the four sums. */
static inline WEFT_AVX2 void put_terms(u32x8 charge, u32x8 row, u32x8 col, __m128i *terms) {
  const __m256i by_row = (__m256i)(charge * row), by_col = (__m256i)(charge * col),
                one = _mm256_set1_epi32(1);
  const __m256i a = _mm256_unpacklo_epi32((__m256i)charge, by_row),
                b = _mm256_unpacklo_epi32(by_col, one);
  const __m256i c = _mm256_unpackhi_epi32((__m256i)charge, by_row),
                d = _mm256_unpackhi_epi32(by_col, one);
  _mm256_storeu2_m128i(terms + 4, terms, _mm256_unpacklo_epi64(a, b));
  _mm256_storeu2_m128i(terms + 5, terms + 1, _mm256_unpackhi_epi64(a, b));
  _mm256_storeu2_m128i(terms + 6, terms + 2, _mm256_unpacklo_epi64(c, d));
  _mm256_storeu2_m128i(terms + 7, terms + 3, _mm256_unpackhi_epi64(c, d));
}

WEFT_VARIANT(pixel_sum, avx2) {
  enum { BLOCK = 64 };
  const uint8_t *rows = args->digis.row + args->begin;
  const uint16_t *cols = args->digis.col + args->begin, *charges = args->charges;
  const uint32_t *labels = args->labels;
  pixel_sums *sums = args->sums;
  const size_t count = args->count;
  size_t at = 0;
  for (; at + BLOCK <= count; at += BLOCK) {
    __m128i terms[BLOCK];
    for (size_t i = at; i < at + BLOCK; i += 8)
      put_terms(load_u16(charges + i), load_u8(rows + i), load_u16(cols + i), &terms[i - at]);
    /* In strides, since a digi would often wait for the sums of the one before it. */
    for (size_t first = 0; first < 8; first++)
      for (size_t step = 0; step < BLOCK; step += 8) {
        const size_t i = first + step;
        __m256i *sum = (__m256i *)&sums[labels[at + i]];
        _mm256_storeu_si256(
            sum, _mm256_add_epi64(_mm256_loadu_si256(sum), _mm256_cvtepu32_epi64(terms[i])));
      }
  }
  for (; at < count; at++) pixel_sums_add(&sums[labels[at]], charges[at], rows[at], cols[at]);
}
#endif
