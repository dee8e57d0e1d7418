/* What the kernels that deflate are given, and what they hand on to each other. */
#ifndef WEFT_IO_DEFLATE_PLAN_H
#define WEFT_IO_DEFLATE_PLAN_H

#include "segment.h"

/* Streams begin at multiples of this, and at least so many zeros follow each. */
enum { STREAM_ALIGNMENT = 16 };

/* The items of a chunk, as they are before the shuffle. They may lie in two pieces. */
typedef struct plain_chunk {
  const uint8_t *earlier, *later;
  uint32_t earlier_bytes, items, item_size;
  uint32_t first_segment, end_segment;
  uint32_t crc_of_zeros; /* as many */
} plain_chunk;

typedef struct plain_segment {
  uint32_t chunk, first, size; /* in the chunk's bytes after the shuffle */
  uint32_t *stream;            /* has segment_room() */
} plain_segment;

typedef struct deflated_segment {
  uint32_t size, at; /* in its chunk's stream */
  adler_sums sums;
} deflated_segment;

typedef struct deflated_chunk {
  uint32_t place; /* in units of STREAM_ALIGNMENT */
  uint32_t size;  /* with its padding */
  uint32_t adler;
} deflated_chunk;

typedef struct deflate_plan {
  uint32_t chunk_count, segment_count, page;
  const plain_chunk *chunks;
  const plain_segment *segments;
  deflated_segment *deflated;
  deflated_chunk *results;
  uint32_t *places; /* scratch memory, for each chunk */
  uint8_t *streams;
} deflate_plan;

/* In words. */
static inline size_t segment_room(uint32_t size) {
  return (STORED_HEADER_BYTES + size + 3) / 4;
}

/* What a chunk takes of `streams`, if it has this size with its padding. */
WEFT_FUNCTION uint32_t stream_room(uint32_t size) {
  return (size + 2 * STREAM_ALIGNMENT - 1) / STREAM_ALIGNMENT * STREAM_ALIGNMENT;
}

WEFT_FUNCTION uint32_t plain_byte(plain_chunk chunk, uint32_t at) {
  return *(at < chunk.earlier_bytes ? chunk.earlier + at
                                    : chunk.later + (at - chunk.earlier_bytes));
}

#endif
