/* From the segments that a device has compressed to whole zlib streams, end to end. */
#ifndef WEFT_IO_DEFLATE_CHUNK_KERNELS_H
#define WEFT_IO_DEFLATE_CHUNK_KERNELS_H

#include "plan.h"

/* A stream ends with an empty stored block, and its checksum. */
enum { ENDING_BYTES = STORED_HEADER_BYTES + ADLER_BYTES };

/* For one group. */
WEFT_KERNEL(place_chunks, (deflate_plan, plan)) {
  WEFT_FOR_GROUPS(only, 1) {
    WEFT_FOR_LANES(c, plan.chunk_count) {
      uint32_t size = ZLIB_HEADER_BYTES, adler = 1;
      for (uint32_t s = plan.chunks[c].first_segment; s < plan.chunks[c].end_segment; s++) {
        const deflated_segment part = plan.deflated[s];
        plan.deflated[s].at = size;
        size += part.size;
        adler = adler_extend(adler, part.sums, plan.segments[s].size);
      }
      size = padded_size(size + ENDING_BYTES, plan.page);
      plan.results[c].size = size;
      plan.results[c].adler = adler;
      plan.places[c] = stream_room(size) / STREAM_ALIGNMENT;
    }
    weft_group_scan(plan.places, plan.chunk_count);
    WEFT_FOR_LANES(c, plan.chunk_count) plan.results[c].place = plan.places[c];
  }
}

WEFT_FUNCTION uint8_t byte_of_ending(uint32_t adler, uint32_t at) {
  if (at < STORED_HEADER_BYTES) return (uint8_t)(stored_header(true, 0) >> 8 * at);
  return at < ENDING_BYTES ? (uint8_t)(adler >> 8 * (ENDING_BYTES - 1 - at)) : 0;
}

WEFT_KERNEL_WITH_LANES(join_segments, 512, (deflate_plan, plan)) {
  WEFT_FOR_GROUPS(s, plan.segment_count) {
    const plain_segment part = plan.segments[s];
    const deflated_chunk whole = plan.results[part.chunk];
    const uint32_t at = plan.deflated[s].at, end = at + plan.deflated[s].size;
    uint8_t *stream = plan.streams + (size_t)whole.place * STREAM_ALIGNMENT;
    WEFT_FOR_LANES(word, (end - at + 3) / 4) {
      const uint32_t bytes = part.stream[word];
      for (uint32_t i = 0; i < 4; i++)
        if (at + 4 * word + i < end) stream[at + 4 * word + i] = (uint8_t)(bytes >> 8 * i);
    }
    if (part.first == 0)
      WEFT_FOR_LANES(i, ZLIB_HEADER_BYTES) stream[i] = (uint8_t)(ZLIB_HEADER >> 8 * i);
    if (s + 1 == plan.chunks[part.chunk].end_segment)
      WEFT_FOR_LANES(i, stream_room(whole.size) - end)
        stream[end + i] = byte_of_ending(whole.adler, i);
  }
}

#endif
