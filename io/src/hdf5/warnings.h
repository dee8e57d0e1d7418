/* Recorded warnings: /provenance/warnings in a file, and a list to gather them in. */
#ifndef WEFT_IO_WARNINGS_H
#define WEFT_IO_WARNINGS_H

#include "h5.h"

#include <weft/fields.h>

enum { MOST_WARNINGS = 200 };

/* Starts as `{memory}`, whose arena owns the texts. It has no lock. */
typedef struct warning_list {
  arena *memory;
  uint32_t count;
  const char *items[MOST_WARNINGS];
} warning_list;

/* A text counts once. The last entry of a full list says that there were more. */
weft_status warning_add(warning_list *list, const char *format, ...) WEFT_PRINTF(2);

/* Makes the dataset, empty. */
weft_status warnings_create(hid_t file);

/* Adds those that the file lacks, and flushes them. The file may be open in SWMR mode. */
weft_status warnings_append(hid_t file, weft_texts warnings);

/* A file of release 0.1.0 has none. */
weft_status warnings_read(hid_t file, arena *memory, weft_texts *warnings);

#endif
