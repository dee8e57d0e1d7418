/* Whether two files may hold the same events, judged by what their jobs read. Merging and the
 * source `hdf5` warn of that. */
#ifndef WEFT_IO_OVERLAP_H
#define WEFT_IO_OVERLAP_H

#include "record.h"

/* Starts zeroed. It has no lock. */
typedef struct overlap_finder {
  size_t count, capacity;
  struct claim *claims;
} overlap_finder;

/* `path` is borrowed, and the record, which may be brief, is not kept. */
weft_status overlap_add(overlap_finder *self, const weft_record *record, const char *path);

/* Gives the paths of two files that overlap, if any do. */
bool overlap_find(overlap_finder *self, const char *paths[2]);

void overlap_clear(overlap_finder *self);

#endif
