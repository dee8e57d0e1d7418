/* Shuffles and deflates chunks on a module's device. The bytes are those that deflate_runs() gives.
 * The calls come in this order, each in a hook that follows the work of the one before. */
#ifndef WEFT_IO_DEFLATION_H
#define WEFT_IO_DEFLATION_H

#include "plan.h"

#include <weft/context.h>

/* Items that follow each other, and are to be cut into chunks. */
typedef struct deflate_series {
  const uint8_t *values; /* on the device; at least a chunk's */
  size_t bytes;
  uint32_t chunk_items, item_size;

  /* From deflation_carry(). */
  size_t earlier_at, earlier_bytes;

  /* Once the work of deflation_start() is done. */
  uint32_t chunk_count;
  const deflated_chunk *chunks;
  uint8_t *rest; /* on the host: the bytes after the last whole chunk */
  size_t rest_bytes;
} deflate_series;

typedef struct deflation {
  deflate_series *series;
  uint32_t count;

  deflate_plan plan;
  uint8_t *staged, *sent; /* the plan's lists and all earlier bytes, on the host and the device */
  size_t segments_at, staged_bytes;
  uint32_t *segment_streams;
  deflated_chunk *results;
  uint8_t *streams;
} deflation;

/* Takes all the scratch memory that `series` may need. Streams are padded to pages of this size. */
weft_status deflation_reserve(deflation *self, weft_context *ctx, uint32_t page);

/* Copies less than a chunk from the host, to come before the values of a series. */
void deflation_carry(deflation *self, deflate_series *series, const void *earlier, size_t bytes);

/* Compresses, and fetches the chunks' sizes and each series' rest. */
weft_status deflation_start(deflation *self, weft_stream *stream);

/* Fetches the streams. */
weft_status deflation_fetch(const deflation *self, weft_stream *stream);

/* Where a chunk's stream, and the CRC-32C of its values, are on the host once that work is done. */
const uint8_t *deflation_stream(const deflation *self, const deflated_chunk *chunk);
const uint32_t *deflation_crc(const deflation *self, const deflated_chunk *chunk);

#endif
