/* Part of <weft/math.h>. Written by scripts/derive_math.py: do not edit. */
#ifndef WEFT_MATH_COEFFICIENTS_H
#define WEFT_MATH_COEFFICIENTS_H

/* Binary fractions. That of 2/pi follows a word of zeros. */
#define WEFT_QUARTER_PI_WORD_ 0xc90fdaa22168c234u
#define WEFT_TWO_OVER_PI_WORDS_                                                                    \
  0x0000000000000000u, 0xa2f9836e4e441529u, 0xfc2757d1f534ddc0u, 0xdb6295993c439041u,              \
      0xfe5163abdebbc561u, 0xb7246e3a424dd2e0u, 0x06492eea09d1921cu, 0xfe1deb1cb129a73eu,          \
      0xe88235f52ebb4484u, 0xe99c7026b45f7e41u, 0x3991d639835339f4u, 0x9c845f8bbdf9283bu,          \
      0x1ff897ffde05980fu, 0xef2f118b5a0a6d1fu, 0x6d367ecf27cb09b7u, 0x4f463f669e5fea2du,          \
      0x7527bac7ebe5f17bu, 0x3d0739f78a5292eau, 0x6bfb5fb11f8d5d08u, 0x56033046fc7b6babu

#define WEFT_LN2_F32_ (0x1.62e43p-1f)
#define WEFT_LOG2_E_F32_ (0x1.715476p+0f)
#define WEFT_TWO_OVER_PI_F32_ (0x1.45f306p-1f)
#define WEFT_SQRT_HALF_F32_ (0x1.6a09e6p-1f)
#define WEFT_EXP_LIMIT_F32_ (0x1.a8p+6f)
#define WEFT_ERF_LIMIT_F32_ (0x1.08p+2f)
#define WEFT_LARGE_ANGLE_F32_ (0x1p+12f)
#define WEFT_LN2_HI_F32_ (0x1.62e4p-1f)
#define WEFT_LN2_LO_F32_ (0x1.7f7d1cp-20f)
#define WEFT_LOG10_2_HI_F32_ (0x1.3442p-2f)
#define WEFT_LOG10_2_LO_F32_ (-0x1.95ec1p-19f)
#define WEFT_LOG2_E_HI_F32_ (0x1.716p+0f)
#define WEFT_LOG2_E_LO_F32_ (-0x1.7135a8p-13f)
#define WEFT_LOG10_E_HI_F32_ (0x1.bccp-2f)
#define WEFT_LOG10_E_LO_F32_ (-0x1.09d5b2p-15f)
#define WEFT_TWO_THIRDS_HI_F32_ (0x1.555556p-1f)
#define WEFT_TWO_THIRDS_LO_F32_ (-0x1.555556p-26f)
#define WEFT_QUARTER_PI_HI_F32_ (0x1.921fb8p-1f)
#define WEFT_QUARTER_PI_LO_F32_ (-0x1.5dde98p-24f)
#define WEFT_HALF_PI_1_F32_ (0x1.922p+0f)
#define WEFT_HALF_PI_2_F32_ (-0x1.2cp-18f)
#define WEFT_HALF_PI_3_F32_ (0x1.11p-26f)
#define WEFT_HALF_PI_4_F32_ (0x1.68c234p-39f)

/* exp(x) = 1 + x + x^2 P(x). P is fitted on [-0.347, 0.347], to 2^-31.0. */
WEFT_MATH_ float weft_exp_polynomial_f32_(float x) {
  const float x2 = x * x, x4 = x2 * x2;
  return 0x1p-1f +
         x * (((0x1.555554p-3f + x * 0x1.5554fp-5f) + x2 * (0x1.111308p-7f + x * 0x1.6d4388p-10f)) +
              x4 * 0x1.9e0812p-13f);
}

/* sinh(x) = x + x^3 P(x^2). P is fitted on [0, 0.12], to 2^-34.1. */
WEFT_MATH_ float weft_sinh_polynomial_f32_(float x) {
  return 0x1.555556p-3f + x * (0x1.110fep-7f + x * 0x1.a293aep-13f);
}

/* cosh(x) = 1 + x^2 P(x^2). P is fitted on [0, 0.12], to 2^-32.2. */
WEFT_MATH_ float weft_cosh_polynomial_f32_(float x) {
  return 0x1p-1f + x * (0x1.5554e4p-5f + x * 0x1.6d5168p-10f);
}

/* tanh(x) = x + x^3 P(x^2). P is fitted on [0, 0.562], to 2^-29.0. */
WEFT_MATH_ float weft_tanh_polynomial_f32_(float x) {
  const float x2 = x * x, x4 = x2 * x2;
  return -0x1.555548p-2f + x * (((0x1.110d86p-3f + x * -0x1.b97776p-5f) +
                                 x2 * (0x1.5f516ap-6f + x * -0x1.f4e156p-8f)) +
                                x4 * 0x1.c51e5ep-10f);
}

/* log((1 + x) / (1 - x)) = 2x + x^3 P(x^2). P is fitted on [0, 0.0295], to 2^-30.1. */
WEFT_MATH_ float weft_log_polynomial_f32_(float x) {
  return 0x1.55557cp-1f + x * (0x1.995d44p-2f + x * 0x1.320564p-2f);
}

/* log((1 + x) / (1 - x)) = 2x + 2/3 x^3 + x^5 P(x^2). P is fitted on [0, 0.0295], to 2^-29.9. */
WEFT_MATH_ float weft_long_log_polynomial_f32_(float x) {
  return 0x1.999a04p-2f + x * (0x1.24511cp-2f + x * 0x1.dfdce8p-3f);
}

/* sin(x) = x + x^3 P(x^2). P is fitted on [0, 0.619], to 2^-27.8. */
WEFT_MATH_ float weft_sin_polynomial_f32_(float x) {
  return -0x1.555544p-3f + x * (0x1.1106ep-7f + x * -0x1.9929ccp-13f);
}

/* cos(x) = 1 - x^2 / 2 + x^4 P(x^2). P is fitted on [0, 0.619], to 2^-33.0. */
WEFT_MATH_ float weft_cos_polynomial_f32_(float x) {
  return 0x1.55554ap-5f + x * (-0x1.6c0c26p-10f + x * 0x1.99e71cp-16f);
}

/* asin(x) = x + x^3 P(x^2). P is fitted on [0, 0.25], to 2^-27.6. */
WEFT_MATH_ float weft_asin_polynomial_f32_(float x) {
  const float x2 = x * x;
  return 0x1.5555c8p-3f +
         x * ((0x1.330246p-4f + x * 0x1.747212p-5f) + x2 * (0x1.8caecep-6f + x * 0x1.58f46p-5f));
}

/* atan(x) = x + x^3 P(x^2). P is fitted on [0, 0.25], to 2^-27.3. */
WEFT_MATH_ float weft_atan_polynomial_f32_(float x) {
  const float x2 = x * x;
  return -0x1.55550ep-2f +
         x * ((0x1.997a02p-3f + x * -0x1.223ef2p-3f) + x2 * (0x1.9f9fa6p-4f + x * -0x1.a2c702p-5f));
}

/* cbrt(x) = P(x), roughly. P is fitted on [1, 8], to 2^-7.1. */
WEFT_MATH_ float weft_cbrt_polynomial_f32_(float x) {
  const float x2 = x * x;
  return 0x1.62c96ep-1f + x * ((0x1.686ep-2f + x * -0x1.464af8p-5f) + x2 * 0x1.0c10bap-9f);
}

/* erf(x) = x + x P(x^2). P is fitted on [0, 1], to 2^-29.3. */
WEFT_MATH_ float weft_erf_polynomial_f32_(float x) {
  const float x2 = x * x, x4 = x2 * x2;
  return 0x1.06eba8p-3f + x * (((-0x1.81273ep-2f + x * 0x1.ce2cfp-4f) +
                                x2 * (-0x1.b7f858p-6f + x * 0x1.53ff92p-8f)) +
                               x4 * (-0x1.a3c95cp-11f + x * 0x1.48edeep-14f));
}

/* erf(1 + x) = 1 - exp(P(x)). P is fitted on [0, 3.12], to 2^-26.9. */
WEFT_MATH_ float weft_erfc_polynomial_f32_(float x) {
  const float x2 = x * x, x4 = x2 * x2;
  return -0x1.d97fcp+0f + x * (((-0x1.51c99ep+1f + x * -0x1.afaec6p-1f) +
                                x2 * (-0x1.53a856p-5f + x * 0x1.42442ap-7f)) +
                               x4 * (-0x1.d51c98p-10f + x * 0x1.72fd5cp-13f));
}

#define WEFT_LN2_F64_ (0x1.62e42fefa39efp-1)
#define WEFT_LOG2_E_F64_ (0x1.71547652b82fep+0)
#define WEFT_TWO_OVER_PI_F64_ (0x1.45f306dc9c883p-1)
#define WEFT_SQRT_HALF_F64_ (0x1.6a09e667f3bcdp-1)
#define WEFT_EXP_LIMIT_F64_ (0x1.758p+9)
#define WEFT_ERF_LIMIT_F64_ (0x1.8p+2)
#define WEFT_LARGE_ANGLE_F64_ (0x1p+20)
#define WEFT_LN2_HI_F64_ (0x1.62e42fefa38p-1)
#define WEFT_LN2_LO_F64_ (0x1.ef35793c7673p-45)
#define WEFT_LOG10_2_HI_F64_ (0x1.34413509f78p-2)
#define WEFT_LOG10_2_LO_F64_ (0x1.fef311f12b358p-46)
#define WEFT_LOG2_E_HI_F64_ (0x1.7154768p+0)
#define WEFT_LOG2_E_LO_F64_ (-0x1.6a3e80f444178p-27)
#define WEFT_LOG10_E_HI_F64_ (0x1.bcb7b18p-2)
#define WEFT_LOG10_E_LO_F64_ (-0x1.6c8d78e6acaa4p-29)
#define WEFT_TWO_THIRDS_HI_F64_ (0x1.5555555555555p-1)
#define WEFT_TWO_THIRDS_LO_F64_ (0x1.5555555555555p-55)
#define WEFT_QUARTER_PI_HI_F64_ (0x1.921fb54442d18p-1)
#define WEFT_QUARTER_PI_LO_F64_ (0x1.1a62633145c07p-55)
#define WEFT_HALF_PI_1_F64_ (0x1.921fb544p+0)
#define WEFT_HALF_PI_2_F64_ (0x1.0b462p-34)
#define WEFT_HALF_PI_3_F64_ (-0x1.cb3b399dp-55)
#define WEFT_HALF_PI_4_F64_ (-0x1.d1fc8f8cbb5bfp-89)

/* exp(x) = 1 + x + x^2 P(x). P is fitted on [-0.347, 0.347], to 2^-55.5. */
WEFT_MATH_ double weft_exp_polynomial_f64_(double x) {
  const double x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
  return 0x1.0000000000005p-1 +
         x * ((((0x1.555555555553dp-3 + x * 0x1.55555555520f4p-5) +
                x2 * (0x1.1111111118213p-7 + x * 0x1.6c16c17f39981p-10)) +
               x4 * ((0x1.a01a01798ab29p-13 + x * 0x1.a019a677bf8e8p-16) +
                     x2 * (0x1.71de7e3f1bf17p-19 + x * 0x1.28a2c0e91cee8p-22))) +
              x8 * 0x1.ae7b03344ef6ap-26);
}

/* sinh(x) = x + x^3 P(x^2). P is fitted on [0, 0.12], to 2^-61.7. */
WEFT_MATH_ double weft_sinh_polynomial_f64_(double x) {
  const double x2 = x * x;
  return 0x1.5555555555559p-3 + x * ((0x1.111111110f647p-7 + x * 0x1.a01a01b00cbfdp-13) +
                                     x2 * (0x1.71ddf7f0c88d4p-19 + x * 0x1.af5f6c388f97ap-26));
}

/* cosh(x) = 1 + x^2 P(x^2). P is fitted on [0, 0.12], to 2^-57.0. */
WEFT_MATH_ double weft_cosh_polynomial_f64_(double x) {
  const double x2 = x * x;
  return 0x1.000000000000cp-1 + x * ((0x1.555555554fdd8p-5 + x * 0x1.6c16c18616ed7p-10) +
                                     x2 * (0x1.a0199584f4af5p-16 + x * 0x1.28b12fe550e4bp-22));
}

/* tanh(x) = x + x^3 P(x^2). P is fitted on [0, 0.562], to 2^-59.2. */
WEFT_MATH_ double weft_tanh_polynomial_f64_(double x) {
  const double x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
  return -0x1.5555555555549p-2 +
         x * ((((0x1.111111111039ap-3 + x * -0x1.ba1ba1b9765c2p-5) +
                x2 * (0x1.664f4862b1b1p-6 + x * -0x1.226e31af7826fp-7)) +
               x4 * ((0x1.d6d344ff1d30ap-9 + x * -0x1.7d9c57910f23bp-10) +
                     x2 * (0x1.3518724e5d4fp-11 + x * -0x1.f24ac44afc94ep-13))) +
              x8 * ((0x1.87d1c64cf2729p-14 + x * -0x1.19c58fdfefa76p-15) +
                    x2 * (0x1.3df3f0683f26bp-17 + x * -0x1.8d97f3471a3dcp-20)));
}

/* log((1 + x) / (1 - x)) = 2x + x^3 P(x^2). P is fitted on [0, 0.0295], to 2^-59.4. */
WEFT_MATH_ double weft_log_polynomial_f64_(double x) {
  const double x2 = x * x, x4 = x2 * x2;
  return 0x1.5555555555595p-1 + x * (((0x1.999999997f1bp-2 + x * 0x1.249249428d962p-2) +
                                      x2 * (0x1.c71c51900ef42p-3 + x * 0x1.7466572ea15f4p-3)) +
                                     x4 * (0x1.399f4f767d634p-3 + x * 0x1.2f1db2c574a16p-3));
}

/* log((1 + x) / (1 - x)) = 2x + 2/3 x^3 + x^5 P(x^2). P is fitted on [0, 0.0295], to 2^-56.6. */
WEFT_MATH_ double weft_long_log_polynomial_f64_(double x) {
  const double x2 = x * x, x4 = x2 * x2;
  return 0x1.9999999999b4bp-2 + x * (((0x1.249249245509ep-2 + x * 0x1.c71c7230f727p-3) +
                                      x2 * (0x1.745ce8c036953p-3 + x * 0x1.3b1f1da23c5cdp-3)) +
                                     x4 * (0x1.0f7b991f64ec3p-3 + x * 0x1.0e6945c71b394p-3));
}

/* sin(x) = x + x^3 P(x^2). P is fitted on [0, 0.619], to 2^-57.9. */
WEFT_MATH_ double weft_sin_polynomial_f64_(double x) {
  const double x2 = x * x, x4 = x2 * x2;
  return -0x1.5555555555548p-3 + x * (((0x1.111111110f738p-7 + x * -0x1.a01a019beac0ep-13) +
                                       x2 * (0x1.71de3556f60a7p-19 + x * -0x1.ae5e4d2677d99p-26)) +
                                      x4 * 0x1.5d8bdce7577cap-33);
}

/* cos(x) = 1 - x^2 / 2 + x^4 P(x^2). P is fitted on [0, 0.619], to 2^-63.8. */
WEFT_MATH_ double weft_cos_polynomial_f64_(double x) {
  const double x2 = x * x, x4 = x2 * x2;
  return 0x1.555555555554ap-5 + x * (((-0x1.6c16c16c14e2fp-10 + x * 0x1.a01a019c6416ep-16) +
                                      x2 * (-0x1.27e4f7d4ae6ccp-22 + x * 0x1.1ee9c9470646ap-29)) +
                                     x4 * -0x1.8f9d5aea6c81bp-37);
}

/* asin(x) = x + x^3 P(x^2). P is fitted on [0, 0.25], to 2^-55.8. */
WEFT_MATH_ double weft_asin_polynomial_f64_(double x) {
  const double x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
  return 0x1.5555555555399p-3 +
         x * ((((0x1.333333336d0c6p-4 + x * 0x1.6db6db438bf1dp-5) +
                x2 * (0x1.f1c72bdb3836fp-6 + x * 0x1.6e89fd4d337c6p-6)) +
               x4 * ((0x1.1c6b575742861p-6 + x * 0x1.c70876a6feda2p-7) +
                     x2 * (0x1.8e7ce740fc94ep-7 + x * 0x1.ae2946e15bc09p-8))) +
              x8 *
                  ((0x1.3e5cdb40af60fp-6 + x * -0x1.075a90079030dp-6) + x2 * 0x1.04975b2137fa3p-5));
}

/* atan(x) = x + x^3 P(x^2). P is fitted on [0, 0.25], to 2^-57.7. */
WEFT_MATH_ double weft_atan_polynomial_f64_(double x) {
  const double x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
  return -0x1.5555555555511p-2 +
         x * ((((0x1.9999999990934p-3 + x * -0x1.249249213821ep-3) +
                x2 * (0x1.c71c70859f5dcp-4 + x * -0x1.745cf3ccf2c75p-4)) +
               x4 * ((0x1.3b112f911adafp-4 + x * -0x1.10f2999696f6dp-4) +
                     x2 * (0x1.dfe2e9a30978cp-5 + x * -0x1.a37d29c620e8bp-5))) +
              x8 *
                  ((0x1.56adf5bc83a91p-5 + x * -0x1.c0a61dfd8a72ep-6) + x2 * 0x1.4a632653adb79p-7));
}

/* cbrt(x) = P(x), roughly. P is fitted on [1, 8], to 2^-7.1. */
WEFT_MATH_ double weft_cbrt_polynomial_f64_(double x) {
  const double x2 = x * x;
  return 0x1.62c96df950d59p-1 +
         x * ((0x1.686dff2bdd97ep-2 + x * -0x1.464af4d5f7f7p-5) + x2 * 0x1.0c10b59b32ccfp-9);
}

/* erf(x) = x + x P(x^2). P is fitted on [0, 1], to 2^-56.0. */
WEFT_MATH_ double weft_erf_polynomial_f64_(double x) {
  const double x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
  return 0x1.06eba8214db68p-3 +
         x * ((((-0x1.812746b0379b1p-2 + x * 0x1.ce2f21a04082ep-4) +
                x2 * (-0x1.b82ce311eba5fp-6 + x * 0x1.565bccf79918cp-8)) +
               x4 * ((-0x1.c02db00a4932ep-11 + x * 0x1.f9a2b66c1a28p-14) +
                     x2 * (-0x1.f4ca130bd4b37p-17 + x * 0x1.b97dc7cd14904p-20))) +
              x8 * ((-0x1.5bfb9f8386962p-23 + x * 0x1.d6d1129df1c7dp-27) +
                    x2 * -0x1.aadfed8c5cab7p-31));
}

/* erf(1 + x) = 1 - exp(P(x)). P is fitted on [0, 5], to 2^-56.8. */
WEFT_MATH_ double weft_erfc_polynomial_f64_(double x) {
  const double x2 = x * x, x4 = x2 * x2, x8 = x4 * x4, x16 = x8 * x8;
  return -0x1.d97fbf27aa2a1p+0 +
         x * (((((-0x1.51c9b0006c226p+1 + x * -0x1.afabc11a2aaa3p-1) +
                 x2 * (-0x1.5477f099f84c8p-5 + x * 0x1.48c9d386ba1d6p-7)) +
                x4 * ((-0x1.033f5a846b154p-9 + x * 0x1.f1b05ca7639a1p-13) +
                      x2 * (0x1.b92cf0f3ae639p-16 + x * -0x1.c851d1f338f03p-16))) +
               x8 * (((0x1.4483ed59c3b6bp-17 + x * -0x1.1e2847d246157p-19) +
                      x2 * (0x1.b82f48bd1735p-23 + x * 0x1.f13b9571c9441p-25)) +
                     x4 * ((-0x1.1e519fe3ebda7p-25 + x * 0x1.24152a89e77dep-27) +
                           x2 * (-0x1.69a45094fe9a7p-30 + x * 0x1.0590c4a37ae5cp-33)))) +
              x16 * -0x1.5510a3cca9dc6p-38);
}

#endif
