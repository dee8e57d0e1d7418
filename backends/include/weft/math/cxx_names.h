/* Part of <weft/kernel.h>: in a C++ kernel header, the plain names mean <weft/math.h>.
 *
 * The macros take no arguments, so that they rename every mention alike. That covers `std::sin`,
 * and libraries such as Eigen that declare a sin() of their own and call the standard one in it. */
#ifndef WEFT_MATH_CXX_NAMES_H
#define WEFT_MATH_CXX_NAMES_H

#include <weft/math/overloads.h>

#define sin weft_plain_sin_
#define cos weft_plain_cos_
#define tan weft_plain_tan_
#define asin weft_plain_asin_
#define acos weft_plain_acos_
#define atan weft_plain_atan_
#define exp weft_plain_exp_
#define exp2 weft_plain_exp2_
#define expm1 weft_plain_expm1_
#define log weft_plain_log_
#define log2 weft_plain_log2_
#define log10 weft_plain_log10_
#define log1p weft_plain_log1p_
#define sinh weft_plain_sinh_
#define cosh weft_plain_cosh_
#define tanh weft_plain_tanh_
#define asinh weft_plain_asinh_
#define acosh weft_plain_acosh_
#define atanh weft_plain_atanh_
#define cbrt weft_plain_cbrt_
#define erf weft_plain_erf_
#define atan2 weft_plain_atan2_
#define pow weft_plain_pow_
#define hypot weft_plain_hypot_
#define fmin weft_plain_fmin_
#define fmax weft_plain_fmax_
#define sincos weft_plain_sincos_

#define sinf weft_sinf
#define cosf weft_cosf
#define tanf weft_tanf
#define asinf weft_asinf
#define acosf weft_acosf
#define atanf weft_atanf
#define expf weft_expf
#define exp2f weft_exp2f
#define expm1f weft_expm1f
#define logf weft_logf
#define log2f weft_log2f
#define log10f weft_log10f
#define log1pf weft_log1pf
#define sinhf weft_sinhf
#define coshf weft_coshf
#define tanhf weft_tanhf
#define asinhf weft_asinhf
#define acoshf weft_acoshf
#define atanhf weft_atanhf
#define cbrtf weft_cbrtf
#define erff weft_erff
#define atan2f weft_atan2f
#define powf weft_powf
#define hypotf weft_hypotf
#define fminf weft_fminf
#define fmaxf weft_fmaxf
#define sincosf weft_sincosf

#endif
