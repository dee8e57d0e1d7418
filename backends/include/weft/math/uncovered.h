/* Part of <weft/kernel.h>: GCC names each call that may give other bits on a GPU. It only warns,
 * even under -Werror. Clang refuses this attribute on its built-in functions. */
#ifndef WEFT_MATH_UNCOVERED_H
#define WEFT_MATH_UNCOVERED_H

#ifndef __clang__
#pragma GCC diagnostic warning "-Wattribute-warning"

#define WEFT_DIFFERS_                                                                              \
  __THROW __attribute__((warning("in a kernel, this gives other bits on each backend")))
#define WEFT_UNCOVERED_(name, ...)                                                                 \
  WEFT_EXTERN float name##f(__VA_ARGS__ float) WEFT_DIFFERS_;                                      \
  WEFT_EXTERN double name(__VA_ARGS__ double) WEFT_DIFFERS_;

WEFT_UNCOVERED_(erfc, )
WEFT_UNCOVERED_(lgamma, )
WEFT_UNCOVERED_(tgamma, )
#ifdef __USE_MISC
WEFT_UNCOVERED_(j0, )
WEFT_UNCOVERED_(j1, )
WEFT_UNCOVERED_(jn, int, )
WEFT_UNCOVERED_(y0, )
WEFT_UNCOVERED_(y1, )
WEFT_UNCOVERED_(yn, int, )
#endif
#ifdef __USE_GNU
WEFT_UNCOVERED_(exp10, )
#endif

/* <cmath> calls the built-in functions, which the declarations above do not reach. */
#ifdef __cplusplus
#define __builtin_erfcf ::erfcf
#define __builtin_lgammaf ::lgammaf
#define __builtin_tgammaf ::tgammaf
#define __builtin_erfc ::erfc
#define __builtin_lgamma ::lgamma
#define __builtin_tgamma ::tgamma
#endif

#endif
#endif
