/* The source's files and their events. A position counts bytes over all files and passes. Each
 * file takes one more than its size, so that damage at its very end lies in exactly one shard. */
#ifndef WEFT_RAW_INPUT_H
#define WEFT_RAW_INPUT_H

#include "format.h"
#include "input_file.h"

#include <inttypes.h>
#include <weft/context.h>

/* How every message about a file begins. */
#define RAW_LOCATION "%s, byte %" PRIu64

typedef struct raw_input_file {
  input_file identity;
  uint64_t position;
} raw_input_file;

/* Where the number of an FRD event comes from, in the order of the parameter's choices. */
typedef enum raw_numbering { RAW_NUMBER_AUTO, RAW_NUMBER_TCDS, RAW_NUMBER_HEADER } raw_numbering;

typedef struct raw_input {
  raw_input_file *files;
  uint32_t file_count, passes;
  uint64_t pass_length;     /* in positions */
  const raw_format *format; /* null to tell by each file's contents */
  uint32_t run;             /* for formats without ids */
  raw_numbering numbering;
} raw_input;

typedef struct raw_event {
  weft_event_id id;
  raw_input_file *file;
  const raw_format *format;
  uint64_t offset; /* in the file */
  uint32_t bytes;
  /* Once it is loaded: */
  uint32_t rows;
  size_t first_row;
  size_t block_offset;
  char *damage; /* why it is corrupt, or null */
} raw_event;

typedef struct raw_events {
  raw_event *items;
  size_t count, capacity;
} raw_events;

#endif
