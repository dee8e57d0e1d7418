#include "compressed_table.h"

#include "../../deflate/inflation.h"

#include <inttypes.h>
#include <weft/internal/tables.h>
#include <weft/ports.h>

/* One group of a GPU's threads inflates a chunk, so a huge one is done sooner on the host. */
enum { MOST_CHUNK_BYTES = 8 << 20 };

/* It holds nothing of the file, which may be closed before the batch ends. */
typedef struct {
  char *path;
  uint64_t height, first_chunk; /* the rows of a chunk, and the number of the first */
  uint32_t row_bytes, planes, count;
  stored_chunk *chunks; /* whose bytes follow each other, in whole words */

  /* The chunks that compressed_table_put() has sent, counted in the file. */
  span sent;
} compressed_column;

struct compressed_table {
  uint64_t first_row; /* in the file */
  uint32_t *offsets;  /* null with one row per event */
  uint8_t *verdicts;  /* on the chunks that were sent, column by column */
  uint32_t column_count;
  compressed_column *columns;
};

static size_t words_of(const stored_chunk *chunk) {
  return (chunk->data.size + 3) / 4;
}

static span chunks_with(span rows, uint64_t height) {
  const uint64_t first = rows.first / height;
  return (span){first, rows.count ? (rows.first + rows.count - 1) / height + 1 - first : 0};
}

/* Deflate, with no more than a shuffle of whole elements before it and a checksum after. */
static bool has_plain_filters(const h5_dataset *in) {
  const pipeline *of = &in->filters;
  unsigned i = of->filters[0] == H5Z_FILTER_SHUFFLE && of->shuffle_size == in->element_size;
  if (i >= of->count || of->filters[i++] != H5Z_FILTER_DEFLATE) return false;
  return i == of->count || (i + 1 == of->count && of->filters[i] == H5Z_FILTER_FLETCHER32);
}

static bool needs_only_inflating(const file_column *column, span rows) {
  const field *values = column->levels;
  const h5_dataset *in = values->in;
  const weft_column *offered = &column->mapped->value;
  if (offered->list || values != column_items(&column->stored) || values->swapped ||
      file_column_is_converted(column) || weft_column_needs_tidying(offered))
    return false;
  return !in->problem && !in->file->unclosed && in->method == DECODED_HERE &&
         has_plain_filters(in) && values->size == in->element_size && in->chunks_across == 1 &&
         in->chunk_elements == in->chunk_sizes[0] * in->row_elements &&
         in->chunk_elements * in->element_size <= MOST_CHUNK_BYTES &&
         rows.count >= in->chunk_sizes[0] && rows.first + rows.count <= in->rows;
}

/* Fails with WEFT_ERROR_DATA for whatever the host should have a look at. */
static weft_status read_column(weft_context *ctx, const file_column *column, span rows,
                               compressed_column *self) {
  const h5_dataset *in = column->levels->in;
  const span chunks = chunks_with(rows, in->chunk_sizes[0]);
  *self = (compressed_column){
      .height = in->chunk_sizes[0],
      .first_chunk = chunks.first,
      .row_bytes = (uint32_t)(in->row_elements * in->element_size),
      .planes = in->filters.filters[0] == H5Z_FILTER_SHUFFLE ? (uint32_t)in->element_size : 1,
      .count = (uint32_t)chunks.count};
  WEFT_TRY(weft_host_scratch(ctx, strlen(in->path) + 1, &self->path));
  stpcpy(self->path, in->path);

  WEFT_TRY(weft_host_scratch(ctx, self->count, &self->chunks));
  WEFT_TRY(fetch_sizes(in, chunks, self->chunks));
  const stored_chunk *end = self->chunks + self->count;
  size_t words = 0;
  for (const stored_chunk *it = self->chunks; it < end; it++) {
    if (it->data.size == 0) return WEFT_ERROR_DATA;
    words += words_of(it);
  }
  uint32_t *next;
  WEFT_TRY(weft_host_scratch(ctx, words, &next));
  for (stored_chunk *it = self->chunks; it < end; next += words_of(it++))
    it->data.bytes = (uint8_t *)next;
  WEFT_TRY(fetch_stored(in, chunks, self->chunks));
  for (stored_chunk *it = self->chunks; it < end; it++) {
    if (it->skipped) return WEFT_ERROR_DATA;
    if (in->filters.filters[in->filters.count - 1] == H5Z_FILTER_FLETCHER32)
      WEFT_TRY(undo_fletcher32(&it->data));
  }
  return WEFT_OK;
}

static weft_status read_table(weft_context *ctx, const located *at, span events,
                              compressed_table *self) {
  const file_table *table = at->table;
  *self = (compressed_table){at->rows.first, .column_count = table->mapped->column_count};
  WEFT_TRY(file_table_check_rows(table, events));
  if (at->ends) {
    WEFT_TRY(weft_host_scratch(ctx, events.count + 1, &self->offsets));
    located_offsets(at, events.count, self->offsets);
    if (self->offsets[events.count] != at->rows.count) return WEFT_ERROR_DATA; /* it has gaps */
  }
  WEFT_TRY(weft_host_scratch(ctx, self->column_count, &self->columns));
  for (uint32_t c = 0; c < self->column_count; c++)
    WEFT_TRY(read_column(ctx, &table->columns[c], at->rows, &self->columns[c]));
  return WEFT_OK;
}

weft_status compressed_table_read(weft_context *ctx, const located *at, span events,
                                  compressed_table **read) {
  const uint32_t columns = at->table->mapped->column_count;
  *read = NULL;
  if (columns == 0 || at->rows.count > WEFT_MAX_ROWS) return WEFT_OK;
  for (uint32_t c = 0; c < columns; c++)
    if (!needs_only_inflating(&at->table->columns[c], at->rows)) return WEFT_OK;
  compressed_table *self;
  WEFT_TRY(weft_host_scratch(ctx, 1, &self));
  const weft_status status = read_table(ctx, at, events, self);
  if (status == WEFT_OK) *read = self;
  return status == WEFT_ERROR_DATA ? WEFT_OK : status;
}

/* Uploads the chunks that have these rows of the file, and describes them in `tasks`. */
static weft_status send_column(const compressed_column *self, weft_context *ctx, span rows,
                               uint8_t *values, inflate_task *tasks) {
  const stored_chunk *first = self->chunks + (self->sent.first - self->first_chunk);
  const stored_chunk *last = first + self->sent.count - 1;
  const size_t words = (last->data.bytes - first->data.bytes) / 4 + words_of(last);
  const uint32_t items = self->row_bytes / self->planes;
  uint32_t *streams;
  WEFT_TRY(weft_scratch(ctx, words, &streams));
  for (uint32_t i = 0; i < self->sent.count; i++) {
    const uint64_t origin = (self->sent.first + i) * self->height;
    const uint64_t begin = WEFT_MAX(origin, rows.first);
    const uint64_t end = WEFT_MIN(origin + self->height, rows.first + rows.count);
    tasks[i] = (inflate_task){.stream = streams + (first[i].data.bytes - first->data.bytes) / 4,
                              .stream_bytes = (uint32_t)first[i].data.size,
                              .size = (uint32_t)self->height * self->row_bytes,
                              .planes = self->planes,
                              .first = (uint32_t)(begin - origin) * items,
                              .count = (uint32_t)(end - begin) * items,
                              .to = values + (begin - rows.first) * self->row_bytes};
  }
  return weft_copy_to_device(weft_stream_of(ctx), streams, first->data.bytes, 4 * words);
}

static weft_status send_offsets(const uint32_t *offsets, weft_context *ctx, weft_table *table) {
  uint32_t *moved = NULL;
  if (offsets[0] > 0) WEFT_TRY(weft_host_scratch(ctx, table->events + 1, &moved));
  for (uint32_t e = 0; moved && e <= table->events; e++) moved[e] = offsets[e] - offsets[0];
  return weft_copy_to_device(weft_stream_of(ctx), table->offsets, moved ? moved : offsets,
                             (table->events + 1) * sizeof *offsets);
}

weft_status compressed_table_put(compressed_table *self, weft_context *ctx, weft_port *port,
                                 uint32_t first_event) {
  const uint32_t first = weft_event_begin(self->offsets, first_event);
  const uint32_t end =
      weft_event_begin(self->offsets, first_event + weft_events_without_ids(ctx).count);
  const span rows = {self->first_row + first, end - first};
  weft_table *table;
  WEFT_TRY(weft_put_table(ctx, port, rows.count, &table));
  if (self->offsets) WEFT_TRY(send_offsets(self->offsets + first_event, ctx, table));

  uint32_t count = 0;
  for (compressed_column *it = self->columns; it < self->columns + self->column_count; it++) {
    it->sent = chunks_with(rows, it->height);
    count += (uint32_t)it->sent.count;
  }
  if (count == 0) return WEFT_OK;
  inflate_task *tasks;
  WEFT_TRY(weft_host_scratch(ctx, count, &tasks));
  for (uint32_t c = 0, next = 0; c < self->column_count; next += self->columns[c++].sent.count)
    WEFT_TRY(send_column(&self->columns[c], ctx, rows, table->columns[c].values, tasks + next));
  return inflation_start(ctx, tasks, count, &self->verdicts);
}

weft_status compressed_table_check(const compressed_table *self) {
  const uint8_t *verdict = self->verdicts;
  for (uint32_t c = 0; c < self->column_count; c++) {
    const compressed_column *column = &self->columns[c];
    for (uint64_t i = 0; i < column->sent.count; i++, verdict++)
      if (*verdict != INFLATED)
        return weft_fail(WEFT_ERROR_DATA, "%s: from row %" PRIu64 ": %s", column->path,
                         (column->sent.first + i) * column->height,
                         *verdict == STREAM_IS_SHORT ? WRONG_CHUNK_SIZE : DAMAGED_CHUNK);
  }
  return WEFT_OK;
}
