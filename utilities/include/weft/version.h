/* The version of these headers, which the build reads from here. weft_version() gives that of the
 * library. Release 0.1.0 has none of these macros, so test `#ifdef WEFT_VERSION_AT_LEAST` first.
 *
 * Since: 0.2. */
#ifndef WEFT_VERSION_H
#define WEFT_VERSION_H

/* The first of the version's three numbers. */
#define WEFT_VERSION_MAJOR 0

/* The second. */
#define WEFT_VERSION_MINOR 2

/* The third. */
#define WEFT_VERSION_PATCH 0

/* Tells whether the headers are of this release or a later one. It works in `#if`. */
#define WEFT_VERSION_AT_LEAST(major, minor)                                                        \
  (WEFT_VERSION_MAJOR > (major) || (WEFT_VERSION_MAJOR == (major) && WEFT_VERSION_MINOR >= (minor)))

#endif
