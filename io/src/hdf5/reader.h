/* Reads one dataset. Chunks as Weft writes them are inflated outside the lock around HDF5, and one
 * that is missing is an error, where HDF5 would give zeros. */
#ifndef WEFT_IO_READER_H
#define WEFT_IO_READER_H

#include "layout.h"

#include <pthread.h>

/* Starts zeroed, and then has no rows. */
typedef struct reader {
  const dataset_spec *spec;
  hid_t dataset;
  uint64_t length;
  uint32_t chunk_rows; /* 0 if HDF5 must do the reading */
  bool compressed;

  pthread_mutex_t mutex; /* guards the last chunk of which only a part was wanted */
  char *cached;
  uint64_t cached_first;
} reader;

weft_status reader_open(reader *self, hid_t file, const dataset_spec *which);
void reader_close(reader *self);

/* Thread-safe. */
weft_status reader_read(reader *self, uint64_t first, uint64_t count, void *values);

/* Refuses a dataset whose values lie in other files, since HDF5 reads a missing one as zeros. */
void check_self_contained(h5_scope *scope, hid_t creation);

#endif
