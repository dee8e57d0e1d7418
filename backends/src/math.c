/* The library's copy of <weft/math.h>, and the vector forms of its reduction of large angles. */
#define WEFT_DEFINE_MATH_
#include <weft/math.h>

#ifdef __x86_64__
#include <immintrin.h>

/* The x86-64 vector function ABI fixes these names: an instruction set's letter, and the lanes. */
#define VECTOR_FORM(prefix, isa, vector, scalar, any_large)                                        \
  WEFT_API __attribute__((target(isa)))                                                            \
  vector prefix##_##scalar(vector a) __asm__("_ZGV" #prefix "v_" #scalar);                         \
  __attribute__((target(isa))) vector prefix##_##scalar(vector a) {                                \
    if (__builtin_expect(!(any_large), 1)) return (vector){0};                                     \
    for (size_t lane = 0; lane < sizeof a / sizeof a[0]; lane++) a[lane] = scalar(a[lane]);        \
    return a;                                                                                      \
  }
#define FLOATS(prefix, isa, vector, any)                                                           \
  VECTOR_FORM(prefix, isa, vector, weft_large_angle_f32_, any)
#define DOUBLES(prefix, isa, vector, any)                                                          \
  VECTOR_FORM(prefix, isa, vector, weft_large_angle_f64_, any)

FLOATS(bN4, "sse2", __m128, _mm_movemask_ps((__m128)(a >= WEFT_LARGE_ANGLE_F32_)))
FLOATS(cN8, "avx", __m256, _mm256_movemask_ps((__m256)(a >= WEFT_LARGE_ANGLE_F32_)))
FLOATS(dN8, "avx2", __m256, _mm256_movemask_ps((__m256)(a >= WEFT_LARGE_ANGLE_F32_)))
FLOATS(eN16, "avx512f", __m512,
       _mm512_cmp_ps_mask(a, _mm512_set1_ps(WEFT_LARGE_ANGLE_F32_), _CMP_GE_OQ))
DOUBLES(bN2, "sse2", __m128d, _mm_movemask_pd((__m128d)(a >= WEFT_LARGE_ANGLE_F64_)))
DOUBLES(cN4, "avx", __m256d, _mm256_movemask_pd((__m256d)(a >= WEFT_LARGE_ANGLE_F64_)))
DOUBLES(dN4, "avx2", __m256d, _mm256_movemask_pd((__m256d)(a >= WEFT_LARGE_ANGLE_F64_)))
DOUBLES(eN8, "avx512f", __m512d,
        _mm512_cmp_pd_mask(a, _mm512_set1_pd(WEFT_LARGE_ANGLE_F64_), _CMP_GE_OQ))
#endif
