#include "codec.h"

#include "../deflate/runs.h"
#include "../deflate/segment.h"
#include "h5.h"

#include <isa-l/igzip_lib.h>
#include <string.h>

enum { SPARE_BYTES = 2 };

struct compressor {
  struct isal_zstream stream;
  uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
  uint8_t planes[];
};

/* With a constant `size` the compiler makes vector code of this. */
static inline void split_values(const uint8_t *restrict values, size_t count, size_t size,
                                uint8_t *restrict planes) {
  for (size_t i = 0; i < count; i++)
    for (size_t byte = 0; byte < size; byte++) planes[byte * count + i] = values[i * size + byte];
}

static void shuffle(const void *values, size_t count, size_t size, uint8_t *planes) {
  switch (size) {
  case 1: memcpy(planes, values, count); break;
  case 2: split_values(values, count, 2, planes); break;
  case 4: split_values(values, count, 4, planes); break;
  case 8: split_values(values, count, 8, planes); break;
  default: split_values(values, count, size, planes);
  }
}

weft_status compressor_create(size_t bytes, compressor **self) {
  return weft_allocated(*self = calloc(1, sizeof **self + bytes));
}

size_t compressed_bound(size_t bytes) {
  return padded_size((uint32_t)deflate_runs_bound(bytes), H5_PAGE) + SPARE_BYTES;
}

static weft_status deflate_smallest(compressor *self, const void *planes, size_t bytes,
                                    void *compressed, size_t *used) {
  struct isal_zstream *stream = &self->stream;
  isal_deflate_stateless_init(stream);
  stream->level = 2;
  stream->level_buf = self->tables;
  stream->level_buf_size = sizeof self->tables;
  stream->gzip_flag = IGZIP_ZLIB;
  stream->end_of_stream = 1;
  stream->next_in = (uint8_t *)planes;
  stream->avail_in = bytes;
  stream->next_out = compressed;
  stream->avail_out = compressed_bound(bytes) - SPARE_BYTES;
  const int result = isal_deflate_stateless(stream);
  *used = stream->total_out;
  return result == COMP_OK ? WEFT_OK
                           : weft_fail(WEFT_ERROR_IO, "deflate failed with code %d", result);
}

weft_status chunk_compress(compressor *self, deflate_level level, const void *values, size_t count,
                           size_t size, void *compressed, size_t *bytes) {
  if (size > 1 || values == compressed) {
    shuffle(values, count, size, self->planes);
    values = self->planes;
  }
  size_t used;
  if (level == DEFLATE_QUICK)
    used = deflate_runs(values, count, size, compressed);
  else
    WEFT_TRY(deflate_smallest(self, values, count * size, compressed, &used));
  /* HDF5 would leave the rest of the last page empty, and note each such gap in memory. */
  *bytes = padded_size((uint32_t)used, H5_PAGE);
  memset((char *)compressed + used, 0, *bytes - used + SPARE_BYTES);
  return WEFT_OK;
}
