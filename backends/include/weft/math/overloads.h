/* Part of <weft/kernel.h>: what the plain names become where a kernel is compiled as C++. */
#ifndef WEFT_MATH_OVERLOADS_H
#define WEFT_MATH_OVERLOADS_H

#include <type_traits>

/* An integer counts as a double, and the widest argument chooses. */
template <typename T, typename = typename std::enable_if<std::is_arithmetic<T>::value>::type>
using weft_real_ = typename std::conditional<std::is_integral<T>::value, double, T>::type;

#define WEFT_IN_STD_(name)                                                                         \
  namespace std {                                                                                  \
  using ::weft_plain_##name##_;                                                                    \
  using ::weft_##name##f;                                                                          \
  }

#define WEFT_UNARY_OVERLOADS_(name)                                                                \
  WEFT_FUNCTION float weft_plain_##name##_(float x) {                                              \
    return weft_##name##f(x);                                                                      \
  }                                                                                                \
  WEFT_FUNCTION double weft_plain_##name##_(double x) {                                            \
    return WEFT_DOUBLE_(name)(x);                                                                  \
  }                                                                                                \
  static inline WEFT_UNUSED long double weft_plain_##name##_(long double x) {                      \
    return name##l(x);                                                                             \
  }                                                                                                \
  template <typename T> WEFT_FUNCTION weft_real_<T> weft_plain_##name##_(T x) {                    \
    return WEFT_DOUBLE_(name)((double)x);                                                          \
  }                                                                                                \
  WEFT_IN_STD_(name)

#define WEFT_BINARY_OVERLOADS_(name)                                                               \
  WEFT_FUNCTION float weft_plain_##name##_(float x, float y) {                                     \
    return weft_##name##f(x, y);                                                                   \
  }                                                                                                \
  WEFT_FUNCTION double weft_plain_##name##_(double x, double y) {                                  \
    return weft_##name(x, y);                                                                      \
  }                                                                                                \
  static inline WEFT_UNUSED long double weft_plain_##name##_(long double x, long double y) {       \
    return name##l(x, y);                                                                          \
  }                                                                                                \
  template <typename X, typename Y, typename R = decltype(weft_real_<X>() + weft_real_<Y>())>      \
  WEFT_FUNCTION R weft_plain_##name##_(X x, Y y) {                                                 \
    return weft_plain_##name##_((R)x, (R)y);                                                       \
  }                                                                                                \
  WEFT_IN_STD_(name)

WEFT_UNARY_FUNCTIONS_(WEFT_UNARY_OVERLOADS_)
WEFT_BINARY_FUNCTIONS_(WEFT_BINARY_OVERLOADS_)

/* C++17 has a hypot of three. */
template <typename X, typename Y, typename Z,
          typename R = decltype(weft_real_<X>() + weft_real_<Y>() + weft_real_<Z>())>
WEFT_FUNCTION R weft_plain_hypot_(X x, Y y, Z z) {
  return weft_plain_hypot_(weft_plain_hypot_((R)x, (R)y), (R)z);
}
WEFT_IN_STD_(hypot)

WEFT_FUNCTION void weft_plain_sincos_(float x, float *s, float *c) {
  weft_sincosf(x, s, c);
}

WEFT_FUNCTION void weft_plain_sincos_(double x, double *s, double *c) {
  weft_sincos(x, s, c);
}

#endif
