/* Undoing HDF5's common filters outside HDF5, so that many threads can at once. */
#ifndef WEFT_IO_FILTERS_H
#define WEFT_IO_FILTERS_H

#include "../h5.h"

typedef struct pipeline {
  unsigned count;
  H5Z_filter_t filters[H5Z_MAX_NFILTERS]; /* in the order that the writer applied them */
  size_t shuffle_size;                    /* of the elements whose bytes were shuffled */
  unsigned deflate_level;
  bool known; /* pipeline_undo() can undo them all */
} pipeline;

/* From a dataset's creation properties, within a scope. */
void pipeline_read(h5_scope *scope, hid_t creation, pipeline *self);

/* Fails, saying how to get it, if HDF5 lacks one of the filters. Within a scope. */
weft_status pipeline_check_available(const pipeline *self);

/* Such as "shuffle", or null for a filter that is known only by its number. */
const char *filter_name(H5Z_filter_t filter);

#define WRONG_CHUNK_SIZE "its chunk has the wrong size"
#define DAMAGED_CHUNK "its compressed data is damaged"

typedef struct chunk_data {
  uint8_t *bytes; /* from malloc() */
  size_t size;
  bool shuffled; /* still, so that a reader joins only the bytes that it needs */
} chunk_data;

/* Turns a stored chunk into `count` elements of `size` bytes. `skipped` is HDF5's mask of the
 * filters that the writer left out. The caller frees the chunk, even after a failure. */
weft_status pipeline_undo(const pipeline *self, uint32_t skipped, size_t count, size_t size,
                          chunk_data *chunk);

/* Checks the checksum at the end of a chunk, and takes it off. */
weft_status undo_fletcher32(chunk_data *chunk);

/* Joins `count` values of `size` bytes, whose byte b lies in the plane at `planes + b * stride`. */
void unshuffle(const uint8_t *planes, size_t stride, size_t count, size_t size, void *values);

#endif
