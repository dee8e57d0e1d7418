/* Reading a file, beyond what the commands need. Any threads may call these at once. */
#ifndef WEFT_IO_STORE_H
#define WEFT_IO_STORE_H

#include "reader.h"

struct weft_store {
  arena memory, last_rows;
  const char *path;
  hid_t file;
  int descriptor; /* HDF5's own */
  bool unclosed;
  int32_t format;
  uint64_t events;
  layout plan;
  reader *readers; /* of each dataset */
  weft_record *record;
};

/* weft_store_open(), with a `max_text` as for layout_read(). */
weft_status store_open(const char *path, uint32_t max_text, weft_store **store);

/* Checks a file's format, and gives its committed events. */
weft_status store_read_header(hid_t file, uint64_t *events);

/* How the file stores its datasets. */
storage store_storage(const weft_store *self);

/* The first row in dataset `s` of an event; of a failure or commit, if that is what it is per. */
weft_status store_start(weft_store *self, int s, uint64_t event, uint64_t *row);

/* The rows of dataset `s` that belong to the events from `first` to before `end`. */
typedef struct span {
  uint64_t first, count;
} span;
weft_status store_span(weft_store *self, int s, uint64_t first, uint64_t end, span *rows);

weft_status store_read(weft_store *self, int s, span rows, void *values);

/* Reads offsets, and checks that they rise from `base`, which it subtracts. */
weft_status store_read_offsets(weft_store *self, int s, span rows, uint64_t base, int64_t *ends);

uint64_t store_commit_count(const weft_store *self);
weft_status store_commit(weft_store *self, uint64_t index, weft_commit *commit);

/* The bytes that some events of a table take in memory. */
weft_status store_bytes(weft_store *self, uint32_t t, uint64_t first, uint64_t end,
                        uint64_t *bytes);

/* Whoever owns the memory of a table. `table` makes one like weft_put_table(), and `values` gives
 * a list column memory for its values. */
typedef struct table_maker {
  weft_status (*table)(void *data, uint32_t t, uint32_t events, uint32_t rows, weft_table **table);
  weft_status (*values)(void *data, uint32_t column, uint32_t count);
  void *data;
  bool (*wants)(void *data, uint32_t column); /* null for all; others' values stay undefined */
} table_maker;

weft_status store_load(weft_store *self, uint32_t t, uint64_t first, uint32_t events,
                       const table_maker *maker);

#endif
