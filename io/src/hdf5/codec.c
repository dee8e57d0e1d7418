#include "codec.h"

#include "h5.h"

#include <isa-l/igzip_lib.h>
#include <string.h>

enum { SPARE_BYTES = 2 };

struct compressor {
  struct isal_zstream stream;
  uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
  uint8_t planes[];
};

/* With a constant `size` the compiler makes vector code of these. */
static inline void split_values(const uint8_t *restrict values, size_t count, size_t size,
                                uint8_t *restrict planes) {
  for (size_t i = 0; i < count; i++)
    for (size_t byte = 0; byte < size; byte++) planes[byte * count + i] = values[i * size + byte];
}

static inline void join_planes(const uint8_t *restrict planes, size_t count, size_t size,
                               uint8_t *restrict values) {
  for (size_t i = 0; i < count; i++)
    for (size_t byte = 0; byte < size; byte++) values[i * size + byte] = planes[byte * count + i];
}

#define BY_SIZE(function, from, count, size, to)                                                   \
  switch (size) {                                                                                  \
  case 1: memcpy(to, from, count); break;                                                          \
  case 2: function(from, count, 2, to); break;                                                     \
  case 4: function(from, count, 4, to); break;                                                     \
  case 8: function(from, count, 8, to); break;                                                     \
  default: function(from, count, size, to);                                                        \
  }

static size_t whole_pages(size_t bytes) {
  return (bytes + H5_PAGE - 1) / H5_PAGE * H5_PAGE;
}

weft_status compressor_create(size_t bytes, compressor **self) {
  return weft_allocated(*self = calloc(1, sizeof **self + bytes));
}

size_t compressed_bound(size_t bytes) {
  return whole_pages(bytes + bytes / 1024 + 64) + SPARE_BYTES;
}

weft_status chunk_compress(compressor *self, const void *values, size_t count, size_t size,
                           void *compressed, size_t *bytes) {
  if (size > 1 || values == compressed) {
    BY_SIZE(split_values, values, count, size, self->planes)
    values = self->planes;
  }
  struct isal_zstream *stream = &self->stream;
  isal_deflate_stateless_init(stream);
  stream->level = 2;
  stream->level_buf = self->tables;
  stream->level_buf_size = sizeof self->tables;
  stream->gzip_flag = IGZIP_ZLIB;
  stream->end_of_stream = 1;
  stream->next_in = (uint8_t *)values;
  stream->avail_in = count * size;
  stream->next_out = compressed;
  stream->avail_out = compressed_bound(count * size) - SPARE_BYTES;
  int result = isal_deflate_stateless(stream);
  if (result != COMP_OK) return weft_fail(WEFT_ERROR_IO, "deflate failed with code %d", result);
  /* HDF5 would leave the rest of the last page empty, and keep a note of each such gap in memory.
   */
  *bytes = stream->total_out < H5_PAGE ? stream->total_out : whole_pages(stream->total_out);
  memset(stream->next_out, 0, *bytes - stream->total_out + SPARE_BYTES);
  return WEFT_OK;
}

weft_status chunk_decompress(const void *compressed, size_t bytes, size_t count, size_t size,
                             void *values) {
  struct inflate_state *state = malloc(sizeof *state + (size > 1 ? count * size : 0));
  WEFT_TRY(weft_allocated(state));
  uint8_t *planes = size > 1 ? (uint8_t *)(state + 1) : values;
  isal_inflate_init(state);
  state->crc_flag = ISAL_ZLIB;
  state->next_in = (uint8_t *)compressed;
  state->avail_in = bytes;
  state->next_out = planes;
  state->avail_out = count * size;
  bool whole = isal_inflate_stateless(state) == ISAL_DECOMP_OK && state->avail_out == 0;
  if (whole && size > 1) BY_SIZE(join_planes, planes, count, size, values)
  free(state);
  return whole ? WEFT_OK : weft_fail(WEFT_ERROR_DATA, "its compressed data is damaged");
}
