/* A new file with every group and dataset in place and no events, since SWMR readers cannot see
 * objects that are made later. */
#ifndef WEFT_IO_EMPTY_FILE_H
#define WEFT_IO_EMPTY_FILE_H

#include "layout.h"

/* Replaces what is at `path`. `id` is as in checksums.h. */
weft_status empty_file_write(const char *path, const layout *plan, storage options,
                             const weft_record *record, int64_t id);

#endif
