/* Reading a file, beyond what the commands need. Any threads may call these at once. */
#ifndef WEFT_IO_STORE_H
#define WEFT_IO_STORE_H

#include "layout.h"
#include "read/event_file.h"

struct weft_store {
  arena memory, last_rows;
  const char *path;
  hid_t file;
  int descriptor; /* HDF5's own */
  bool unclosed;
  int32_t format;
  uint64_t events;
  layout plan;
  mapping mapping;
  event_file contents; /* which owns `file` */
  field *fields;       /* of each dataset of the plan; empty for those that may be absent */
  weft_record *record;
};

/* The rows in a chunk of dataset `s`; 0 if it is not stored as Weft would store it. */
uint32_t store_chunk_rows(const weft_store *self, int s);

/* How the file stores its datasets. */
storage store_storage(const weft_store *self);

/* The first row in dataset `s` of an event; of a failure or commit, if that is what it is per. */
weft_status store_start(weft_store *self, int s, uint64_t event, uint64_t *row);

/* The rows of dataset `s` that belong to the events from `first` to before `end`. */
weft_status store_span(weft_store *self, int s, uint64_t first, uint64_t end, span *rows);

weft_status store_read(weft_store *self, int s, span rows, void *values);

/* Reads offsets, and checks that they rise from `base`, which it subtracts. */
weft_status store_read_offsets(weft_store *self, int s, span rows, uint64_t base, int64_t *ends);

uint64_t store_commit_count(const weft_store *self);
weft_status store_commit(weft_store *self, uint64_t index, weft_commit *commit);

/* The bytes that some events of a table take in memory. */
weft_status store_bytes(weft_store *self, uint32_t t, uint64_t first, uint64_t end,
                        uint64_t *bytes);

#endif
