/* Copies of any table between the host and a device, from its schema alone. */
#ifndef WEFT_CORE_TRANSFER_H
#define WEFT_CORE_TRANSFER_H

#include "memory/table_buffer.h"

/* Queues the whole copy of a trimmed table. */
weft_status table_upload(const scoped_allocator *device, weft_stream *stream,
                         const table_buffer *from, table_buffer **to);

/* The host learns a table's size in parts: offsets, then rows, then the values of its lists. */
typedef struct download {
  const weft_table *from;
  enum { DOWNLOAD_NEW, DOWNLOAD_OFFSETS, DOWNLOAD_ROWS, DOWNLOAD_LAST } stage; /* what is queued */
  uint32_t *offsets;
  table_buffer *copy;
} download;

/* Queues the next part. Call it again when the stream has finished, until the last is queued.
 * `device` is needed only for a table with lists. */
weft_status download_advance(download *self, const scoped_allocator *host,
                             const scoped_allocator *device, weft_stream *stream);

#endif
