/* Linkage and compiler attributes shared by all of Weft's headers.
 *
 * Since: 0.1. */
#ifndef WEFT_EXPORT_H
#define WEFT_EXPORT_H

#include <weft/version.h>

#ifdef __cplusplus
/* Gives a declaration C's linkage, in C++ too. */
#define WEFT_EXTERN extern "C"
#else
#define WEFT_EXTERN extern
#endif

/* Marks a function or variable that a shared library exports, with C's linkage. */
#define WEFT_API WEFT_EXTERN __attribute__((visibility("default")))

/* Has the compiler check a function's format as that of printf(). `format_index` counts the
 * parameters from 1. */
#define WEFT_PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))

/* Keeps the compiler from warning of something that may go unused. */
#define WEFT_UNUSED __attribute__((unused))

#endif
