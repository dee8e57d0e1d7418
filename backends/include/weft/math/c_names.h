/* Part of <weft/kernel.h>: in a C kernel header, the plain names mean <weft/math.h>. The macros
 * take arguments, as those of <tgmath.h> do, so a kernel or a column may have one of the names. */
#ifndef WEFT_MATH_C_NAMES_H
#define WEFT_MATH_C_NAMES_H

#ifdef __cplusplus
#include <weft/math/overloads.h>
#define WEFT_UNARY_(name, domain, ...) weft_plain_##name##_(__VA_ARGS__)
#define WEFT_BINARY_(name, domain, ...) weft_plain_##name##_(__VA_ARGS__)
#define sincos(...) weft_plain_sincos_(__VA_ARGS__)
#else
/* The rules of <tgmath.h>: an integer counts as a double, and the widest argument chooses. */
/* clang-format off */
#define WEFT_REAL_(name) float: weft_##name##f, long double: name##l, default: WEFT_DOUBLE_(name)
#define WEFT_COMPLEX_(name)                                                                        \
  float _Complex: c##name##f, double _Complex: c##name, long double _Complex: c##name##l,          \
  WEFT_REAL_(name)
#define WEFT_ZERO_LIKE_(x) _Generic((x), float: 0.0f, float _Complex: 0.0f, default: 0.0)
#define sincos(x, s, c) _Generic(*(s), float: weft_sincosf, default: weft_sincos)(x, s, c)
/* clang-format on */
#define WEFT_UNARY_(name, domain, x) _Generic((x), domain(name))(x)
#define WEFT_BINARY_(name, domain, x, y)                                                           \
  _Generic(WEFT_ZERO_LIKE_(x) + WEFT_ZERO_LIKE_(y) + (x) + (y), domain(name))(x, y)
#endif

#undef sin
#undef cos
#undef tan
#undef asin
#undef acos
#undef atan
#undef exp
#undef exp2
#undef expm1
#undef log
#undef log2
#undef log10
#undef log1p
#undef sinh
#undef cosh
#undef tanh
#undef asinh
#undef acosh
#undef atanh
#undef cbrt
#undef erf
#undef atan2
#undef pow
#undef hypot
#undef fmin
#undef fmax

#define sin(...) WEFT_UNARY_(sin, WEFT_COMPLEX_, __VA_ARGS__)
#define cos(...) WEFT_UNARY_(cos, WEFT_COMPLEX_, __VA_ARGS__)
#define tan(...) WEFT_UNARY_(tan, WEFT_COMPLEX_, __VA_ARGS__)
#define asin(...) WEFT_UNARY_(asin, WEFT_COMPLEX_, __VA_ARGS__)
#define acos(...) WEFT_UNARY_(acos, WEFT_COMPLEX_, __VA_ARGS__)
#define atan(...) WEFT_UNARY_(atan, WEFT_COMPLEX_, __VA_ARGS__)
#define exp(...) WEFT_UNARY_(exp, WEFT_COMPLEX_, __VA_ARGS__)
#define exp2(...) WEFT_UNARY_(exp2, WEFT_REAL_, __VA_ARGS__)
#define expm1(...) WEFT_UNARY_(expm1, WEFT_REAL_, __VA_ARGS__)
#define log(...) WEFT_UNARY_(log, WEFT_COMPLEX_, __VA_ARGS__)
#define log2(...) WEFT_UNARY_(log2, WEFT_REAL_, __VA_ARGS__)
#define log10(...) WEFT_UNARY_(log10, WEFT_REAL_, __VA_ARGS__)
#define log1p(...) WEFT_UNARY_(log1p, WEFT_REAL_, __VA_ARGS__)
#define sinh(...) WEFT_UNARY_(sinh, WEFT_COMPLEX_, __VA_ARGS__)
#define cosh(...) WEFT_UNARY_(cosh, WEFT_COMPLEX_, __VA_ARGS__)
#define tanh(...) WEFT_UNARY_(tanh, WEFT_COMPLEX_, __VA_ARGS__)
#define asinh(...) WEFT_UNARY_(asinh, WEFT_COMPLEX_, __VA_ARGS__)
#define acosh(...) WEFT_UNARY_(acosh, WEFT_COMPLEX_, __VA_ARGS__)
#define atanh(...) WEFT_UNARY_(atanh, WEFT_COMPLEX_, __VA_ARGS__)
#define cbrt(...) WEFT_UNARY_(cbrt, WEFT_REAL_, __VA_ARGS__)
#define erf(...) WEFT_UNARY_(erf, WEFT_REAL_, __VA_ARGS__)
#define atan2(...) WEFT_BINARY_(atan2, WEFT_REAL_, __VA_ARGS__)
#define pow(...) WEFT_BINARY_(pow, WEFT_COMPLEX_, __VA_ARGS__)
#define hypot(...) WEFT_BINARY_(hypot, WEFT_REAL_, __VA_ARGS__)
#define fmin(...) WEFT_BINARY_(fmin, WEFT_REAL_, __VA_ARGS__)
#define fmax(...) WEFT_BINARY_(fmax, WEFT_REAL_, __VA_ARGS__)

#define sinf(...) weft_sinf(__VA_ARGS__)
#define cosf(...) weft_cosf(__VA_ARGS__)
#define tanf(...) weft_tanf(__VA_ARGS__)
#define asinf(...) weft_asinf(__VA_ARGS__)
#define acosf(...) weft_acosf(__VA_ARGS__)
#define atanf(...) weft_atanf(__VA_ARGS__)
#define expf(...) weft_expf(__VA_ARGS__)
#define exp2f(...) weft_exp2f(__VA_ARGS__)
#define expm1f(...) weft_expm1f(__VA_ARGS__)
#define logf(...) weft_logf(__VA_ARGS__)
#define log2f(...) weft_log2f(__VA_ARGS__)
#define log10f(...) weft_log10f(__VA_ARGS__)
#define log1pf(...) weft_log1pf(__VA_ARGS__)
#define sinhf(...) weft_sinhf(__VA_ARGS__)
#define coshf(...) weft_coshf(__VA_ARGS__)
#define tanhf(...) weft_tanhf(__VA_ARGS__)
#define asinhf(...) weft_asinhf(__VA_ARGS__)
#define acoshf(...) weft_acoshf(__VA_ARGS__)
#define atanhf(...) weft_atanhf(__VA_ARGS__)
#define cbrtf(...) weft_cbrtf(__VA_ARGS__)
#define erff(...) weft_erff(__VA_ARGS__)
#define atan2f(...) weft_atan2f(__VA_ARGS__)
#define powf(...) weft_powf(__VA_ARGS__)
#define hypotf(...) weft_hypotf(__VA_ARGS__)
#define fminf(...) weft_fminf(__VA_ARGS__)
#define fmaxf(...) weft_fmaxf(__VA_ARGS__)
#define sincosf(...) weft_sincosf(__VA_ARGS__)

#endif
