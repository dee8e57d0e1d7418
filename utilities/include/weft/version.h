/* The version of these headers. weft_version() gives that of the library. The build reads it from
 * here. Release 0.1.0 has none of these macros, so test `#ifdef WEFT_VERSION_AT_LEAST` first. */
#ifndef WEFT_VERSION_H
#define WEFT_VERSION_H

#define WEFT_VERSION_MAJOR 0
#define WEFT_VERSION_MINOR 2
#define WEFT_VERSION_PATCH 0

#define WEFT_VERSION_AT_LEAST(major, minor)                                                        \
  (WEFT_VERSION_MAJOR > (major) || (WEFT_VERSION_MAJOR == (major) && WEFT_VERSION_MINOR >= (minor)))

#endif
