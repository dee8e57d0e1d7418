/* Reading the elements of datasets, by rows of their first dimension. One thread opens them, and
 * then any threads may read at once. HDF5 only finds the bytes, where that is possible; they are
 * read and decoded outside its lock. */
#ifndef WEFT_IO_DATASET_H
#define WEFT_IO_DATASET_H

#include "filters.h"

#include <pthread.h>
#include <stdatomic.h>

/* Rows of a dataset, or events of a file. */
typedef struct span {
  uint64_t first, count;
} span;

/* The ending of a noun that follows this number in a message. */
static inline const char *plural(uint64_t count) {
  return count == 1 ? "" : "s";
}

/* How long decoded chunks are kept, and how far threads work ahead. Zeros suit one reader. */
typedef struct cache_policy {
  _Atomic uint64_t batch; /* counts the batches that have begun */
  uint32_t in_flight;     /* a chunk that was passed is kept for this many batches */
  uint32_t threads;
} cache_policy;

/* An open file, which owns its datasets and all that describes them. */
typedef struct hdf5_file {
  arena memory;
  const char *path;
  hid_t handle, link_options;
  int descriptor; /* HDF5's own */
  bool unclosed;  /* its writer is running, or was killed */
  bool of_weft;   /* so a chunk that was never written is damage, and not a run of fill values */
  cache_policy *policy, own_policy;
  void *by_path; /* a tree of its datasets */
  struct h5_dataset *last_opened;
  const char *_Atomic unwritten; /* the path of a dataset that has given fill values */
} hdf5_file;

/* Why the source refuses another program's file that is `unclosed`. */
#define UNCLOSED_BY_OTHER                                                                          \
  "its writer is running or has died; if it has died, `h5clear -s` makes the file readable"

/* `self` is zeroed, and needs hdf5_file_close() even after a failure. Messages do not name the
 * file. `policy` is borrowed, and may be null. */
weft_status hdf5_file_open(hdf5_file *self, const char *path, cache_policy *policy);

/* The same for a file that is open for reading already. It has no `path`. */
weft_status hdf5_file_share(hdf5_file *self, hid_t file);

void hdf5_file_close(hdf5_file *self);

/* A decoded chunk. */
typedef struct decoded_chunk {
  uint64_t number; /* in C's order */
  chunk_data data;
  bool unwritten;

  /* The cache's. */
  bool ready;
  uint32_t users;
  uint64_t used_in; /* the last batch */
} decoded_chunk;

typedef struct chunk_cache {
  pthread_mutex_t mutex; /* guards the rest; no other lock is taken under it */
  pthread_cond_t changed;
  decoded_chunk **chunks; /* by number */
  size_t count, capacity;
  uint64_t reached; /* the first chunk of the rows that were last read */
} chunk_cache;

typedef struct h5_dataset {
  const char *path; /* first, for the tree */
  hdf5_file *file;
  struct h5_dataset *opened_before;
  hid_t handle, type;
  hobj_ref_t address; /* is the same under all its names */
  size_t element_size;
  int rank;
  hsize_t sizes[H5S_MAX_RANK];
  uint64_t rows, row_elements;

  /* Of a view from dataset_convert(). */
  bool converted;
  uint32_t varying_texts; /* in an element */

  /* From dataset_prepare(). What is not stored in chunks is cut into some if HDF5 must read it. */
  enum { UNPREPARED, CONTIGUOUS, DECODED_HERE, DECODED_BY_HDF5 } method;
  const char *problem; /* why it cannot be read, or null */
  bool lacks_filter;   /* that is all its problem, so a plugin would mend it */
  haddr_t offset;      /* of contiguous elements */
  bool chunked;        /* in the file, with these sizes */
  bool allocated;      /* unless it is chunked: its elements were written */
  hsize_t chunk_sizes[H5S_MAX_RANK];
  uint64_t chunk_elements, chunks_across, chunk_count;
  pipeline filters;
  chunk_cache cache;
} h5_dataset;

/* Opens it once, and gives the same again later. `*found` is null if `path` is a group. */
weft_status dataset_open(hdf5_file *file, const char *path, h5_dataset **found);

/* A view of a dataset whose elements HDF5 converts to `type`. If that is `varying_texts` texts of
 * variable length, each becomes `text_size` bytes, and is cut there. */
weft_status dataset_convert(const h5_dataset *of, hid_t type, uint32_t varying_texts,
                            uint32_t text_size, h5_dataset **view);

/* Comes before reading. What stands in the way is left in `problem`, and fails each read. */
weft_status dataset_prepare(h5_dataset *self);

/* The same bytes of each element, and where they go, end to end. */
typedef struct element_part {
  size_t offset, size;
  void *to;
} element_part;

/* Messages name the dataset. */
weft_status dataset_read(h5_dataset *self, span rows, const element_part *parts, size_t count);

/* Decodes those chunks of the rows that no thread has begun with. Failures are left for whoever
 * reads them. The rows may lie beyond the end. */
void dataset_prefetch(h5_dataset *self, span rows);

/* A chunk as it is stored. */
typedef struct stored_chunk {
  chunk_data data;  /* its size is 0 if it was never written */
  uint32_t skipped; /* HDF5's mask of the filters that the writer left out */
  haddr_t address;
} stored_chunk;

/* For chunks that follow each other: the first gives their sizes, and the second then fills the
 * bytes that the caller has given them. */
weft_status fetch_sizes(const h5_dataset *self, span numbers, stored_chunk *chunks);
weft_status fetch_stored(const h5_dataset *self, span numbers, stored_chunk *chunks);

/* What the files of this module share. */

/* fetch.c */
weft_status fetch_bytes(const hdf5_file *file, uint64_t offset, size_t size, void *to);
weft_status fetch_chunk(const h5_dataset *self, decoded_chunk *wanted);
void chunk_origin(const h5_dataset *self, uint64_t number, hsize_t *origin);

/* chunk_cache.c */
void chunk_cache_init(chunk_cache *self);
void chunk_cache_destroy(chunk_cache *self);
weft_status chunk_acquire(h5_dataset *self, uint64_t number, decoded_chunk **found);
void chunk_release(h5_dataset *self, decoded_chunk *used);

#endif
