/* From chunks, or straight from the file, to the arrays of a reader. */
#include "dataset.h"

#include <assert.h>
#include <inttypes.h>

/* Contiguous records are read in blocks that stay in the processor's cache. */
enum { BLOCK_BYTES = 128 << 10 };

/* With a constant `size`, each copy is one move. */
static inline void pick(const uint8_t *restrict from, size_t stride, size_t count, size_t size,
                        uint8_t *restrict to) {
  for (size_t i = 0; i < count; i++) memcpy(to + i * size, from + i * stride, size);
}

/* Copies a part of `count` elements, from element `first` of the data to element `at` of the part.
 */
static void copy_run(const h5_dataset *self, const chunk_data *data, size_t first, size_t count,
                     const element_part *part, size_t at) {
  uint8_t *to = (uint8_t *)part->to + at * part->size;
  if (data->shuffled) {
    const size_t plane = self->chunk_elements;
    unshuffle(data->bytes + part->offset * plane + first, plane, count, part->size, to);
    return;
  }
  const size_t stride = self->element_size;
  const uint8_t *from = data->bytes + first * stride + part->offset;
  if (part->size == stride) {
    memcpy(to, from, count * stride);
    return;
  }
  switch (part->size) {
  case 1: pick(from, stride, count, 1, to); break;
  case 2: pick(from, stride, count, 2, to); break;
  case 4: pick(from, stride, count, 4, to); break;
  case 8: pick(from, stride, count, 8, to); break;
  default: pick(from, stride, count, part->size, to);
  }
}

static weft_status read_contiguous(const h5_dataset *self, span rows, const element_part *parts,
                                   size_t part_count) {
  const size_t size = self->element_size, count = rows.count * self->row_elements;
  const uint64_t offset = self->offset + rows.first * self->row_elements * size;
  if (part_count == 1 && parts->size == size)
    return fetch_bytes(self->file, offset, count * size, parts->to);

  const size_t most = WEFT_MIN(WEFT_MAX(BLOCK_BYTES / size, 1), count);
  chunk_data block = {malloc(most * size)};
  weft_status status = weft_allocated(block.bytes);
  for (size_t done = 0; done < count && status == WEFT_OK; done += most) {
    const size_t step = WEFT_MIN(most, count - done);
    status = fetch_bytes(self->file, offset + done * size, step * size, block.bytes);
    for (size_t p = 0; p < part_count && status == WEFT_OK; p++)
      copy_run(self, &block, 0, step, &parts[p], done);
  }
  free(block.bytes);
  return status;
}

/* Copies the box in which the chunk and the rows overlap, as runs of elements that follow each
 * other in both. */
static void copy_box(const h5_dataset *self, const decoded_chunk *from, span rows,
                     const element_part *part) {
  hsize_t origin[H5S_MAX_RANK], low[H5S_MAX_RANK] = {0}, high[H5S_MAX_RANK] = {0};
  hsize_t at[H5S_MAX_RANK] = {0};
  chunk_origin(self, from->number, origin);
  for (int d = 0; d < self->rank; d++) {
    at[d] = low[d] = d ? origin[d] : WEFT_MAX(origin[0], rows.first);
    high[d] =
        WEFT_MIN(origin[d] + self->chunk_sizes[d], d ? self->sizes[d] : rows.first + rows.count);
  }
  int outer = self->rank - 1; /* a run covers the dimensions from this one on */
  size_t run = high[outer] - low[outer];
  while (outer > 0 && self->chunk_sizes[outer] == self->sizes[outer]) {
    outer--;
    run *= high[outer] - low[outer];
  }

  for (int carried = 0; carried >= 0;) {
    size_t in_chunk = at[0] - origin[0], in_rows = at[0] - rows.first;
    for (int d = 1; d < self->rank; d++) {
      in_chunk = in_chunk * self->chunk_sizes[d] + at[d] - origin[d];
      in_rows = in_rows * self->sizes[d] + at[d];
    }
    copy_run(self, &from->data, in_chunk, run, part, in_rows);
    for (carried = outer - 1; carried >= 0 && ++at[carried] == high[carried]; carried--)
      at[carried] = low[carried];
  }
}

static weft_status read_chunks(h5_dataset *self, span rows, const element_part *parts,
                               size_t count) {
  const uint64_t height = self->chunk_sizes[0], across = self->chunks_across;
  const uint64_t end = ((rows.first + rows.count - 1) / height + 1) * across;
  for (uint64_t number = rows.first / height * across; number < end; number++) {
    decoded_chunk *found;
    WEFT_TRY(weft_explain(chunk_acquire(self, number, &found), "from row %" PRIu64,
                          number / across * height));
    for (size_t p = 0; p < count; p++) copy_box(self, found, rows, &parts[p]);
    chunk_release(self, found);
  }
  return WEFT_OK;
}

weft_status dataset_read(h5_dataset *self, span rows, const element_part *parts, size_t count) {
  if (rows.count == 0) return WEFT_OK;
  if (self->problem) return weft_fail(WEFT_ERROR_DATA, "%s", self->problem);
  assert(self->method != UNPREPARED && self->rank > 0);
  if (rows.first > self->rows || rows.count > self->rows - rows.first)
    return weft_fail(WEFT_ERROR_DATA, "%s: it ends at row %" PRIu64 ", before row %" PRIu64,
                     self->path, self->rows, rows.first + rows.count);
  return weft_explain(self->method == CONTIGUOUS ? read_contiguous(self, rows, parts, count)
                                                 : read_chunks(self, rows, parts, count),
                      "%s", self->path);
}
