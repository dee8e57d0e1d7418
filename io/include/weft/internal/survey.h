/* What any HDF5 file holds, and how the source `hdf5` can read it. Messages name the file. */
#ifndef WEFT_INTERNAL_SURVEY_H
#define WEFT_INTERNAL_SURVEY_H

#include <stdio.h>
#include <weft/schema.h>
#include <weft/status.h>

/* Whether it has the layout of Weft's own files. */
WEFT_API weft_status weft_survey_is_own(const char *path, bool *own);

/* A dataset, a field of one, or a vector of vectors. */
typedef struct weft_survey_entry {
  const char *reference;
  const char *problem; /* why it cannot be read as a column, or null */

  /* These are all zero if it is no array, or has a type that Weft does not know. */
  const weft_column *value;
  uint64_t rows;
  unsigned lists;      /* how many are around each value */
  const char *storage; /* such as "contiguous" or "chunks of 512, shuffle, deflate" */
} weft_survey_entry;

WEFT_API weft_status weft_survey_list(const char *path,
                                      void (*take)(void *data, const weft_survey_entry *entry),
                                      void *data);

/* Prints a `source:` section that reads the file, with a comment on each choice. It reads all that
 * may tie rows to events, and prints only what has worked. */
WEFT_API weft_status weft_survey_print_source(const char *path, FILE *to);

#endif
