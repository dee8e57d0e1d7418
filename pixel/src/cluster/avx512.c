/* Keeps eight clusters at a time. The centres round just as in pixel_centre(). */
#include "sums.h"

#ifdef __x86_64__
#include "../avx2.h"

/* Lanes `first`, `first + 2` and so on of `a`, then of `b`. */
static inline WEFT_AVX512 __m512i every_other(__m512i a, __m512i b, int first) {
  return _mm512_permutex2var_epi64(a, _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14) + first, b);
}

/* Eight pixel_sums, with a vector for each member. */
typedef struct eight_sums {
  __m512i charge, row_moment, col_moment, size;
} eight_sums;

static inline WEFT_AVX512 eight_sums load_sums(const pixel_sums *sums) {
  const __m512i a = _mm512_loadu_si512(sums), b = _mm512_loadu_si512(sums + 2);
  const __m512i c = _mm512_loadu_si512(sums + 4), d = _mm512_loadu_si512(sums + 6);
  const __m512i even[] = {every_other(a, b, 0), every_other(c, d, 0)};
  const __m512i odd[] = {every_other(a, b, 1), every_other(c, d, 1)};
  return (eight_sums){every_other(even[0], even[1], 0), every_other(odd[0], odd[1], 0),
                      every_other(even[0], even[1], 1), every_other(odd[0], odd[1], 1)};
}

static inline WEFT_AVX512 __m256i centres(__mmask8 lanes, __m512i moment, __m512i charge) {
  const __m512d above = _mm512_cvtepi64_pd(moment + moment + charge),
                below = _mm512_cvtepi64_pd(charge + charge);
  return (__m256i)_mm512_cvtpd_ps(_mm512_maskz_div_pd(lanes, above, below));
}

/* Stores these lanes side by side, and up to eight values in all. */
static inline WEFT_AVX512 void store_lanes(void *to, __mmask8 lanes, __m256i values) {
  _mm256_storeu_si256(to, _mm256_maskz_compress_epi32(lanes, values));
}

/* There is room for whole vectors: the table has a row for each digi, and each label but the first
 * has a digi. */
WEFT_VARIANT(pixel_keep, avx512) {
  const pixel_candidates candidates = args->candidates;
  const pixel_clusters_out clusters = args->clusters;
  const u32x8 layer1 = (u32x8){0} + args->input.layer1.threshold,
              outer = (u32x8){0} + args->input.outer.threshold;
  uint32_t at = *args->at;
  size_t label = 0;
  for (; label + 8 < candidates.count; label += 8) {
    const eight_sums sums = load_sums(candidates.sums + label);
    const u32x8 module = load_u16(candidates.modules + label);
    const u32x8 threshold = choose(module < PIXEL_LAYER1_MODULES, layer1, outer);
    const __m256i charge = _mm512_cvtusepi64_epi32(sums.charge);
    /* Not a compare into a mask: GCC 12 may spill that as one byte, and count the bits of four. */
    const uint32_t kept = (uint32_t)_mm256_movemask_ps((__m256)((u32x8)charge >= threshold));
    _mm_storeu_si128((__m128i *)(clusters.module + at),
                     _mm256_cvtepi32_epi16(_mm256_maskz_compress_epi32(kept, (__m256i)module)));
    store_lanes(clusters.size + at, kept, _mm512_cvtepi64_epi32(sums.size));
    store_lanes(clusters.charge + at, kept, charge);
    store_lanes(clusters.x + at, kept, centres(kept, sums.row_moment, sums.charge));
    store_lanes(clusters.y + at, kept, centres(kept, sums.col_moment, sums.charge));
    const u32x8 rows = (u32x8){0, 1, 2, 3, 4, 5, 6, 7} + (at - candidates.event_at);
    _mm256_storeu_si256((__m256i *)(candidates.rows + label),
                        _mm256_mask_expand_epi32(_mm256_set1_epi32(-1), kept, (__m256i)rows));
    at += (uint32_t)__builtin_popcount(kept);
  }
  *args->at = pixel_keep_from(&args->input, candidates, label, clusters, at);
}
#endif
