/* Linkage and compiler attributes shared by all of Weft's headers. */
#ifndef WEFT_EXPORT_H
#define WEFT_EXPORT_H

#include <weft/version.h>

#ifdef __cplusplus
#define WEFT_EXTERN extern "C"
#else
#define WEFT_EXTERN extern
#endif

#define WEFT_API WEFT_EXTERN __attribute__((visibility("default")))
#define WEFT_PRINTF(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#define WEFT_UNUSED __attribute__((unused))

#endif
