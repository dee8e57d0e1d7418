#include "chunk_queue.h"

#include <fcntl.h>

enum { WRITE_BACK_BYTES = 8 << 20, MOST_QUEUED_FOR_HELPERS = 64 };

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

static weft_status compress(void *data) {
  queued_chunk *it = data;
  appender *self = it->owner;
  const dataset_state *of = &self->states[it->dataset];
  pthread_mutex_lock(&self->mutex);
  compressor *tools = self->compressor_count ? self->compressors[--self->compressor_count] : NULL;
  pthread_mutex_unlock(&self->mutex);

  weft_status status = tools ? WEFT_OK : compressor_create(self->largest_chunk, &tools);
  if (status == WEFT_OK)
    status = chunk_compress(tools, it->data, of->chunk_rows, of->size, it->buffer, &it->bytes);
  keep_failure(self, status);
  it->data = it->buffer;

  pthread_mutex_lock(&self->mutex);
  if (tools && self->compressor_count < MOST_SPARE_COMPRESSORS)
    self->compressors[self->compressor_count++] = tools;
  else
    free(tools);
  it->stage = COMPRESSED;
  pthread_cond_signal(&self->compressed);
  pthread_mutex_unlock(&self->mutex);
  return WEFT_OK;
}

static void run_compress(weft_pool_task *task) {
  compress(WEFT_CONTAINER_OF(task, queued_chunk, compress));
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

static void write_chunk(h5_scope *scope, appender *self, queued_chunk *it) {
  dataset_state *of = &self->states[it->dataset];
  /* At the same size HDF5 would overwrite the chunk in place, and a torn write would then destroy
   * committed rows. Uncompressed, those rows are overwritten with themselves. */
  if (self->compress && it->first == of->last_first && it->bytes == of->last_bytes) it->bytes++;
  of->last_first = it->first;
  of->last_bytes = it->bytes;
  hid_t dataset = self->handles[it->dataset];
  const hsize_t first = it->first, length = first + it->rows;
  if (h5_ok(scope, H5Dset_extent(dataset, &length)))
    h5_ok(scope, H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, &first, it->bytes, it->data));
  start_write_back(self, it->bytes);
}

static weft_status write_step(appender *self, queued_chunk *it) {
  h5_scope scope;
  h5_enter(&scope);
  switch (it->kind) {
  case WRITE_CHUNK: write_chunk(&scope, self, it); break;
  case FLUSH_FILE: h5_ok(&scope, H5Fflush(self->file, H5F_SCOPE_LOCAL)); break;
  case WRITE_COMMITTED: h5_try(&scope, h5_write_number(self->file, "/committed", it->first)); break;
  }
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
  while (it->stage == COMPRESSING) pthread_cond_wait(&self->compressed, &self->mutex);
  pthread_mutex_unlock(&self->mutex);
  if (it->stage == TO_COMPRESS) compress(it);
  if (appender_status(self) == WEFT_OK) keep_failure(self, write_step(self, it));
  retire(self, it);
}

static void hand_to_compressors(appender *self, queued_chunk *it) {
  it->stage = COMPRESSING;
  it->compress.run = run_compress;
  if (self->helpers)
    weft_pool_submit(self->helpers, &it->compress);
  else if (!self->ctx || weft_spawn(self->ctx, compress, it) != WEFT_OK)
    it->stage = TO_COMPRESS;
}

void chunk_submit(queued_chunk *it) {
  appender *self = it->owner;
  pthread_mutex_lock(&self->mutex);
  while (self->helpers && self->pending >= MOST_QUEUED_FOR_HELPERS)
    pthread_cond_wait(&self->written, &self->mutex);
  self->pending++;
  pthread_mutex_unlock(&self->mutex);
  if (self->ctx) it->hold = weft_hold_take(self->ctx);
  if (self->compress && it->kind == WRITE_CHUNK)
    hand_to_compressors(self, it);
  else
    it->stage = COMPRESSED;
  it->write.run = run_write;
  weft_pool_submit(self->writer, &it->write);
}
