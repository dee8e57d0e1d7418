#include "deflation.h"

#include "deflate_kernels.h"

#include <assert.h>

#define FOR_EACH_SERIES(it, of)                                                                    \
  for (deflate_series *it = (of)->series; it < (of)->series + (of)->count; it++)

static uint32_t chunk_bytes(const deflate_series *series) {
  return series->chunk_items * series->item_size;
}

weft_status deflation_reserve(deflation *self, weft_context *ctx, uint32_t page) {
  size_t chunks = 0, segments = 0, words = 0, stream_bytes = 0, earlier_bytes = 0;
  FOR_EACH_SERIES(it, self) {
    const uint32_t size = chunk_bytes(it);
    const size_t most = (it->bytes + size - 1) / size;
    uint32_t longest = ZLIB_HEADER_BYTES + ENDING_BYTES;
    for (uint32_t at = 0, part; at < size; at += part) {
      part = segment_size(it->chunk_items, it->item_size, at);
      segments += most;
      words += most * segment_room(part);
      longest += STORED_HEADER_BYTES + part;
    }
    chunks += most;
    stream_bytes += most * (stream_room(padded_size(longest, page)) + sizeof(uint32_t));
    earlier_bytes += size;
    WEFT_TRY(weft_host_scratch(ctx, size, &it->rest));
  }
  if (segments > INT32_MAX || stream_bytes / STREAM_ALIGNMENT > UINT32_MAX)
    return weft_fail(WEFT_ERROR_MEMORY, "the batch is too large to compress at once");

  deflate_plan *plan = &self->plan;
  plan->page = page;
  self->segments_at = chunks * sizeof(plain_chunk);
  self->staged_bytes = self->segments_at + segments * sizeof(plain_segment);
  WEFT_TRY(weft_host_scratch(ctx, self->staged_bytes + earlier_bytes, &self->staged));
  WEFT_TRY(weft_scratch(ctx, self->staged_bytes + earlier_bytes, &self->sent));
  WEFT_TRY(weft_scratch(ctx, words, &self->segment_streams));
  WEFT_TRY(weft_scratch(ctx, segments, &plan->deflated));
  WEFT_TRY(weft_scratch(ctx, chunks, &plan->places));
  WEFT_TRY(weft_scratch(ctx, chunks, &plan->results));
  WEFT_TRY(weft_host_scratch(ctx, chunks, &self->results));
  WEFT_TRY(weft_scratch(ctx, stream_bytes, &plan->streams));
  return weft_host_scratch(ctx, stream_bytes, &self->streams);
}

void deflation_carry(deflation *self, deflate_series *series, const void *earlier, size_t bytes) {
  assert(bytes < chunk_bytes(series));
  series->earlier_at = self->staged_bytes;
  series->earlier_bytes = bytes;
  if (bytes) memcpy(self->staged + self->staged_bytes, earlier, bytes);
  self->staged_bytes += bytes;
}

/* Adds the series' chunks and segments to the staged lists. Their streams begin at `*room`. */
static void cut(deflation *self, deflate_series *series, uint32_t **room) {
  deflate_plan *plan = &self->plan;
  plain_chunk *chunks = (plain_chunk *)self->staged;
  plain_segment *segments = (plain_segment *)(self->staged + self->segments_at);
  const uint32_t size = chunk_bytes(series);
  series->chunks = self->results + plan->chunk_count;
  series->chunk_count = (uint32_t)((series->earlier_bytes + series->bytes) / size);
  series->rest_bytes = (series->earlier_bytes + series->bytes) % size;
  plain_chunk next = {self->sent + series->earlier_at,
                      series->values,
                      (uint32_t)series->earlier_bytes,
                      series->chunk_items,
                      series->item_size,
                      .crc_of_zeros = crc_of_zeros(size)};
  for (uint32_t c = 0; c < series->chunk_count; c++) {
    next.first_segment = plan->segment_count;
    for (uint32_t at = 0, part; at < size; at += part) {
      part = segment_size(next.items, next.item_size, at);
      segments[plan->segment_count++] = (plain_segment){plan->chunk_count, at, part, *room};
      *room += segment_room(part);
    }
    next.end_segment = plan->segment_count;
    chunks[plan->chunk_count++] = next;
    next.later += size - next.earlier_bytes;
    next.earlier_bytes = 0;
  }
}

weft_status deflation_start(deflation *self, weft_stream *stream) {
  deflate_plan *plan = &self->plan;
  uint32_t *room = self->segment_streams;
  FOR_EACH_SERIES(it, self) cut(self, it, &room);
  plan->chunks = (const plain_chunk *)self->sent;
  plan->segments = (const plain_segment *)(self->sent + self->segments_at);
  WEFT_TRY(weft_copy_to_device(stream, self->sent, self->staged, self->staged_bytes));
  WEFT_TRY(WEFT_LAUNCH(stream, deflate_segments, plan->segment_count, *plan));
  WEFT_TRY(WEFT_LAUNCH(stream, place_chunks, 1, *plan));
  FOR_EACH_SERIES(it, self)
    WEFT_TRY(weft_copy_to_host(stream, it->rest, it->values + it->bytes - it->rest_bytes,
                               it->rest_bytes));
  return weft_copy_to_host(stream, self->results, plan->results,
                           plan->chunk_count * sizeof *self->results);
}

/* The CRCs lie after the streams, so that one copy takes both. */
static size_t place_of_crcs(const deflation *self) {
  const deflated_chunk *last = &self->results[self->plan.chunk_count - 1];
  return (size_t)last->place * STREAM_ALIGNMENT + stream_room(last->size);
}

weft_status deflation_fetch(const deflation *self, weft_stream *stream) {
  const deflate_plan *plan = &self->plan;
  const size_t crcs = place_of_crcs(self);
  WEFT_TRY(WEFT_LAUNCH(stream, join_segments, plan->segment_count, *plan));
  WEFT_TRY(WEFT_LAUNCH(stream, checksum_chunks, plan->chunk_count, *plan, crc_powers_of_x(),
                       (uint32_t *)(plan->streams + crcs)));
  return weft_copy_to_host(stream, self->streams, plan->streams,
                           crcs + plan->chunk_count * sizeof(uint32_t));
}

const uint8_t *deflation_stream(const deflation *self, const deflated_chunk *chunk) {
  return self->streams + (size_t)chunk->place * STREAM_ALIGNMENT;
}

const uint32_t *deflation_crc(const deflation *self, const deflated_chunk *chunk) {
  return (const uint32_t *)(self->streams + place_of_crcs(self)) + (chunk - self->results);
}
