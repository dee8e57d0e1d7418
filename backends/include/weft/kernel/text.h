/* Texts: part of <weft/kernel.h>. A GPU has memcpy() and memset(), but no other function of
 * `<string.h>`. nvcc refuses those in a kernel. GCC warns of the common ones, so that they show
 * without CUDA too, and that stays a warning under `-Werror`.
 *
 * A text is an array of `char`, such as a row of a text column or a string literal. It ends at a
 * zero byte, or else with the array. A pointer has no size, so it does not compile. To give a
 * kernel a text from a parameter, pass a struct that holds an array.
 *
 * Hooks: any, or outside a job; in kernels and in host code.
 * Threads: any.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.2. */
#ifndef WEFT_KERNEL_TEXT_H
#define WEFT_KERNEL_TEXT_H

#include <stddef.h>
#include <weft/kernel/loops.h>

/* Tells whether two texts are the same. */
#define weft_text_equal(a, b) weft_text_equal_(a, WEFT_TEXT_SIZE_(a), b, WEFT_TEXT_SIZE_(b))

/* Copies as many bytes as fit, and fills the rest of `to` with zeros. Tells whether the whole text
 * fitted. */
#define weft_text_set(to, from) weft_text_set_(to, WEFT_TEXT_SIZE_(to), from, WEFT_TEXT_SIZE_(from))

/* clang-format off */
#ifdef __cplusplus
extern "C++" template <size_t N> char (&weft_text_must_be_an_array_(const char (&)[N]))[N];
#define WEFT_TEXT_SIZE_(text) sizeof(weft_text_must_be_an_array_(text))
#else
#define WEFT_TEXT_SIZE_(text)                                                                      \
  _Generic(&(text), char (*)[sizeof(text)]: sizeof(text), const char (*)[sizeof(text)]: sizeof(text))
#endif
/* clang-format on */

WEFT_FUNCTION size_t weft_text_length_(const char *text, size_t size) {
  size_t length = 0;
  while (length < size && text[length]) length++;
  return length;
}

WEFT_FUNCTION bool weft_text_equal_(const char *a, size_t a_size, const char *b, size_t b_size) {
  const size_t length = weft_text_length_(a, a_size);
  if (length != weft_text_length_(b, b_size)) return false;
  for (size_t i = 0; i < length; i++)
    if (a[i] != b[i]) return false;
  return true;
}

WEFT_FUNCTION bool weft_text_set_(char *to, size_t to_size, const char *from, size_t from_size) {
  const size_t length = weft_text_length_(from, from_size);
  for (size_t i = 0; i < to_size; i++) to[i] = i < length ? from[i] : '\0';
  return length <= to_size;
}

/* GCC names each call of a string function in a kernel, so that it shows without nvcc too. It only
 * warns, even under -Werror. WeftKernels.cmake has the same list, to keep the calls from being
 * optimised away. */
#if defined(WEFT_FOR_SIM_) && !defined(__clang__)
#include <string.h>
#pragma GCC diagnostic warning "-Wattribute-warning"

#define WEFT_HOST_ONLY_(name)                                                                      \
  WEFT_EXTERN __typeof__(name) name                                                                \
      __attribute__((warning("a GPU lacks this; see weft_text_equal and weft_text_set")));

WEFT_HOST_ONLY_(memcmp)
WEFT_HOST_ONLY_(memmove)
WEFT_HOST_ONLY_(strcat)
WEFT_HOST_ONLY_(strcmp)
WEFT_HOST_ONLY_(strcpy)
WEFT_HOST_ONLY_(strlen)
WEFT_HOST_ONLY_(strncat)
WEFT_HOST_ONLY_(strncmp)
WEFT_HOST_ONLY_(strncpy)
#ifdef __USE_XOPEN2K8
WEFT_HOST_ONLY_(strnlen)
#endif
#ifndef __cplusplus /* which overloads these */
WEFT_HOST_ONLY_(memchr)
WEFT_HOST_ONLY_(strchr)
WEFT_HOST_ONLY_(strrchr)
WEFT_HOST_ONLY_(strstr)
#endif

#endif
#endif
