/* A digitiser's file, in little-endian order: a header, then triggers of one size. */
#ifndef DIGITISER_FILE_H
#define DIGITISER_FILE_H

#include "tables.h"

#include <stdio.h>
#include <string.h>
#include <weft/events.h>
#include <weft/status.h>

enum { CHANNELS = 16, SAMPLES = 1000 };

typedef struct {
  char magic[8];
  weft_event_id first; /* the others count up from it */
} file_header;

typedef struct {
  uint64_t timestamp;
  uint64_t fired; /* a bit per channel */
  uint16_t samples[CHANNELS][SAMPLES];
} trigger;

typedef struct {
  const char *path;
  FILE *stream;
  weft_event_id next;
  uint64_t left; /* triggers */
} trigger_file;

static inline void trigger_file_close(trigger_file *self) {
  if (self->stream) fclose(self->stream);
}

static inline weft_status trigger_file_open(trigger_file *self, const char *path) {
  trigger_file_close(self);
  *self = (trigger_file){path, fopen(path, "rb")};
  if (!self->stream || fseek(self->stream, 0, SEEK_END) != 0)
    return weft_fail_errno(WEFT_ERROR_IO, "%s", path);
  size_t bytes = (size_t)ftell(self->stream) - sizeof(file_header);
  rewind(self->stream);
  file_header header;
  if (fread(&header, sizeof header, 1, self->stream) != 1 ||
      memcmp(header.magic, "DIGITISE", 8) != 0)
    return weft_fail(WEFT_ERROR_DATA, "%s: it is not a digitiser's file", path);
  if (bytes % sizeof(trigger))
    return weft_fail(WEFT_ERROR_DATA, "%s: it breaks off after %zu whole triggers", path,
                     bytes / sizeof(trigger));
  self->next = header.first;
  self->left = bytes / sizeof(trigger);
  return WEFT_OK;
}

#endif
