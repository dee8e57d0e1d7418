#include "chunk_queue.h"

#include "checksums.h"

#include <fcntl.h>

enum { WRITE_BACK_BYTES = 8 << 20, MOST_QUEUED_FOR_HELPERS = 64 };

/* HDF5's mask for a chunk that went through neither shuffle nor deflate. */
enum { SKIP_BOTH_FILTERS = 3 };

static void keep_failure(appender *self, weft_status status) {
  if (status == WEFT_OK) return;
  weft_explain(status, "cannot write %s", self->name);
  pthread_mutex_lock(&self->mutex);
  weft_error_keep(&self->error, status);
  pthread_mutex_unlock(&self->mutex);
}

queued_chunk *chunk_take(appender *self, int s) {
  queued_chunk *it = NULL;
  size_t capacity = 0;
  if (s >= 0) {
    dataset_state *of = &self->states[s];
    capacity = compressed_bound(of->chunk_rows * of->size);
    pthread_mutex_lock(&self->mutex);
    if ((it = of->spare)) of->spare = it->next_spare;
    pthread_mutex_unlock(&self->mutex);
  }
  if (!it) it = malloc(sizeof *it + capacity);
  keep_failure(self, weft_allocated(it));
  if (it) *it = (queued_chunk){.owner = self, .dataset = s, .data = it->buffer};
  return it;
}

uint32_t chunk_crc(queued_chunk *it) {
  size_t size = it->owner->states[it->dataset].size;
  it->crc = crc32c(it->crc, (const char *)it->data + it->crc_rows * size,
                   (it->rows - it->crc_rows) * size);
  it->crc_rows = it->rows;
  return it->crc;
}

static void compress(queued_chunk *it) {
  appender *self = it->owner;
  const dataset_state *of = &self->states[it->dataset];
  pthread_mutex_lock(&self->mutex);
  compressor *tools = self->compressor_count ? self->compressors[--self->compressor_count] : NULL;
  pthread_mutex_unlock(&self->mutex);

  weft_status status = tools ? WEFT_OK : compressor_create(self->largest_chunk, &tools);
  const weft_column *value = &self->plan->datasets[it->dataset].value;
  if (status == WEFT_OK)
    status = chunk_compress(tools, self->level, it->data, of->chunk_rows * weft_value_items(value),
                            weft_item_size(value), it->buffer, &it->bytes);
  keep_failure(self, status);
  it->data = it->buffer;

  pthread_mutex_lock(&self->mutex);
  if (tools && self->compressor_count < MOST_SPARE_COMPRESSORS)
    self->compressors[self->compressor_count++] = tools;
  else
    free(tools);
  pthread_mutex_unlock(&self->mutex);
}

static bool is_checksummed(const queued_chunk *it) {
  return it->dataset >= COMMIT_COLUMNS && it->dataset < it->owner->plan->first_of_blocks &&
         it->rows == it->owner->states[it->dataset].chunk_rows;
}

static weft_status encode(void *data) {
  queued_chunk *it = data;
  appender *self = it->owner;
  if (is_checksummed(it)) chunk_crc(it);
  if (self->level != NOT_DEFLATED) compress(it);
  pthread_mutex_lock(&self->mutex);
  it->stage = ENCODED;
  pthread_cond_signal(&self->encoded);
  pthread_mutex_unlock(&self->mutex);
  return WEFT_OK;
}

static void run_encode(weft_pool_task *task) {
  encode(WEFT_CONTAINER_OF(task, queued_chunk, encode));
}

/* A failure here shows again in the sync that ends the file. */
static void run_write_back(weft_pool_task *task) {
  appender *self = WEFT_CONTAINER_OF(task, appender, write_back);
  sync_file_range(self->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
  self->writing_back = false;
}

static void start_write_back(appender *self, size_t bytes) {
  self->dirty_bytes += bytes;
  if (self->dirty_bytes < WRITE_BACK_BYTES || atomic_exchange(&self->writing_back, true)) return;
  self->dirty_bytes = 0;
  self->write_back.run = run_write_back;
  weft_pool_submit(self->flusher, &self->write_back);
}

/* A commit writes each unfinished chunk again. Compressed, every version must go to a new place: a
 * torn write would else destroy committed rows. SWMR never frees the old places. So once those add
 * up to half the chunk's plain size, it is stored uncompressed until it is full. It can then be
 * written in place, since committed rows are overwritten with themselves. */
static void choose_encoding(appender *self, queued_chunk *it) {
  dataset_state *of = &self->states[it->dataset];
  const size_t plain_bytes = of->chunk_rows * of->size;
  if (it->first != of->last_first) of->last_bytes = of->last_garbage = 0;
  of->last_first = it->first;
  of->uncompressed = it->growing && of->last_garbage + of->last_bytes > plain_bytes / 2;
  if (it->growing && !of->uncompressed) compress(it);
  /* HDF5 writes in place, and keeps the old filter mask, just when the size is the same. */
  while (!of->uncompressed && (it->bytes == of->last_bytes || it->bytes == plain_bytes))
    it->bytes++;
  if (it->bytes == of->last_bytes) return;
  self->garbage += of->last_bytes;
  of->last_garbage += of->last_bytes;
  of->last_bytes = it->bytes;
}

static void write_chunk(h5_scope *scope, appender *self, queued_chunk *it) {
  hid_t dataset = self->handles[it->dataset];
  const weft_column *value = &self->plan->datasets[it->dataset].value;
  const extents first = {{it->first}}, sizes = values_extents(value, it->extent);
  dataset_state *of = &self->states[it->dataset];
  uint32_t mask = of->uncompressed ? SKIP_BOTH_FILTERS : 0;
  if (it->extent > of->extent) h5_ok(scope, H5Dset_extent(dataset, sizes.of));
  of->extent = it->extent;
  if (scope->status == WEFT_OK)
    h5_ok(scope, H5Dwrite_chunk(dataset, H5P_DEFAULT, mask, first.of, it->bytes, it->data));
  if (is_checksummed(it)) self->full_chunks_checksum += it->given_crc ? *it->given_crc : it->crc;
  start_write_back(self, it->bytes);
}

static weft_status write_step(appender *self, queued_chunk *it) {
  switch (it->kind) {
  case CALL: return it->call(self->file, it->call_data);
  case WRITE_COMMITTED: return h5_write_number(self->file, "/committed", (int64_t)it->number);
  case WRITE_CHECKSUM:
    return checksums_append(self->handles[self->plan->dataset_count],
                            self->full_chunks_checksum + it->number);
  default: break;
  }
  h5_scope scope;
  h5_enter(&scope);
  if (it->kind == WRITE_CHUNK)
    write_chunk(&scope, self, it);
  else
    h5_ok(&scope, H5Fflush(self->file, H5F_SCOPE_LOCAL));
  return h5_leave(&scope);
}

static void retire(appender *self, queued_chunk *it) {
  weft_hold *hold = it->hold;
  pthread_mutex_lock(&self->mutex);
  if (it->dataset < 0) {
    free(it);
  } else {
    it->next_spare = self->states[it->dataset].spare;
    self->states[it->dataset].spare = it;
  }
  self->pending--;
  pthread_cond_signal(&self->written);
  weft_status status = weft_error_raise(&self->error);
  pthread_mutex_unlock(&self->mutex);
  if (hold) weft_hold_release(hold, status);
}

static void run_write(weft_pool_task *task) {
  queued_chunk *it = WEFT_CONTAINER_OF(task, queued_chunk, write);
  appender *self = it->owner;
  pthread_mutex_lock(&self->mutex);
  while (it->stage == ENCODING) pthread_cond_wait(&self->encoded, &self->mutex);
  pthread_mutex_unlock(&self->mutex);
  if (it->stage == TO_ENCODE) encode(it);
  if (it->kind == WRITE_CHUNK && self->level != NOT_DEFLATED) choose_encoding(self, it);
  if (appender_status(self) == WEFT_OK) keep_failure(self, write_step(self, it));
  retire(self, it);
}

static void start_encoding(appender *self, queued_chunk *it) {
  it->stage = ENCODING;
  it->encode.run = run_encode;
  if (self->helpers)
    weft_pool_submit(self->helpers, &it->encode);
  else if (!self->ctx || weft_spawn(self->ctx, encode, it) != WEFT_OK)
    it->stage = TO_ENCODE;
}

void chunk_submit(queued_chunk *it) {
  appender *self = it->owner;
  pthread_mutex_lock(&self->mutex);
  while (self->helpers && self->pending >= MOST_QUEUED_FOR_HELPERS)
    pthread_cond_wait(&self->written, &self->mutex);
  self->pending++;
  pthread_mutex_unlock(&self->mutex);
  if (self->ctx) it->hold = weft_hold_take(self->ctx);
  if (it->kind == WRITE_CHUNK && !it->growing && it->stage == TO_ENCODE)
    start_encoding(self, it);
  else
    it->stage = ENCODED;
  it->write.run = run_write;
  weft_pool_submit(self->writer, &it->write);
}
