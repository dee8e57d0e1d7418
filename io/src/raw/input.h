/* The source's files and their events. A position counts bytes over all files and passes. Each
 * file takes one more than its size, so that damage at its very end lies in exactly one shard. */
#ifndef WEFT_RAW_INPUT_H
#define WEFT_RAW_INPUT_H

#include "format.h"

#include <inttypes.h>
#include <weft/context.h>

/* How every message about a file begins. */
#define RAW_PLACE "%s, byte %" PRIu64

typedef struct raw_input_file {
  const char *path;
  uint64_t size, position;
  bool warned;
} raw_input_file;

typedef struct raw_input {
  raw_input_file *files;
  uint32_t file_count, passes;
  uint64_t pass_length;     /* in positions */
  const raw_format *format; /* null to tell by each file's contents */
  uint32_t run;             /* for formats without ids */
} raw_input;

typedef struct raw_event {
  weft_event_id id;
  const raw_input_file *file;
  const raw_format *format;
  uint64_t offset; /* in the file */
  uint32_t bytes;
  /* Once it is loaded: */
  uint32_t rows;
  size_t first_row;
  size_t place; /* in the block */
  char *damage; /* why it is corrupt, or null */
} raw_event;

typedef struct raw_events {
  raw_event *items;
  size_t count, room;
} raw_events;

#endif
