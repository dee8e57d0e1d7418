#include "pieces.h"

#include <fcntl.h>

enum { WRITE_BACK_BYTES = 8 << 20, MOST_QUEUED_FOR_HELPERS = 64 };

static void keep_failure(sink *self, weft_status status) {
  if (status == WEFT_OK) return;
  weft_explain(status, "cannot write %s", self->name);
  pthread_mutex_lock(&self->mutex);
  weft_error_keep(&self->error, status);
  pthread_mutex_unlock(&self->mutex);
}

piece *piece_take(sink *self, int s) {
  piece *it = NULL;
  size_t room = 0;
  if (s >= 0) {
    track *of = &self->tracks[s];
    room = packed_bound(of->chunk_rows * of->size);
    pthread_mutex_lock(&self->mutex);
    if ((it = of->spare)) of->spare = it->next_spare;
    pthread_mutex_unlock(&self->mutex);
  }
  if (!it) it = malloc(sizeof *it + room);
  keep_failure(self, weft_allocated(it));
  if (it) *it = (piece){.owner = self, .series = s, .data = it->room};
  return it;
}

static weft_status pack(void *data) {
  piece *it = data;
  sink *self = it->owner;
  const track *of = &self->tracks[it->series];
  pthread_mutex_lock(&self->mutex);
  packer *tools = self->packer_count ? self->packers[--self->packer_count] : NULL;
  pthread_mutex_unlock(&self->mutex);

  weft_status status = tools ? WEFT_OK : packer_create(self->largest_chunk, &tools);
  if (status == WEFT_OK)
    status = chunk_pack(tools, it->data, of->chunk_rows, of->size, it->room, &it->bytes);
  keep_failure(self, status);
  it->data = it->room;

  pthread_mutex_lock(&self->mutex);
  if (tools && self->packer_count < MOST_SPARE_PACKERS)
    self->packers[self->packer_count++] = tools;
  else
    free(tools);
  it->stage = PACKED;
  pthread_cond_signal(&self->packed);
  pthread_mutex_unlock(&self->mutex);
  return WEFT_OK;
}

static void run_pack(weft_pool_task *task) {
  pack(WEFT_CONTAINER_OF(task, piece, pack));
}

/* A failure here shows again in the sync that ends the file. */
static void run_write_back(weft_pool_task *task) {
  sink *self = WEFT_CONTAINER_OF(task, sink, write_back);
  sync_file_range(self->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
  self->writing_back = false;
}

static void start_write_back(sink *self, size_t bytes) {
  self->dirty_bytes += bytes;
  if (self->dirty_bytes < WRITE_BACK_BYTES || atomic_exchange(&self->writing_back, true)) return;
  self->dirty_bytes = 0;
  self->write_back.run = run_write_back;
  weft_pool_submit(self->flusher, &self->write_back);
}

static void write_chunk(h5_scope *scope, sink *self, piece *it) {
  track *of = &self->tracks[it->series];
  /* At the same size HDF5 would overwrite the chunk in place, and a torn write would then destroy
   * committed rows. Uncompressed, those rows are overwritten with themselves. */
  if (self->compress && it->first == of->last_first && it->bytes == of->last_bytes) it->bytes++;
  of->last_first = it->first;
  of->last_bytes = it->bytes;
  hid_t dataset = self->datasets[it->series];
  const hsize_t first = it->first, length = first + it->rows;
  if (h5_ok(scope, H5Dset_extent(dataset, &length)))
    h5_ok(scope, H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, &first, it->bytes, it->data));
  start_write_back(self, it->bytes);
}

static weft_status write_piece(sink *self, piece *it) {
  h5_scope scope;
  h5_enter(&scope);
  switch (it->kind) {
  case PIECE_CHUNK: write_chunk(&scope, self, it); break;
  case PIECE_FLUSH: h5_ok(&scope, H5Fflush(self->file, H5F_SCOPE_LOCAL)); break;
  case PIECE_COMMITTED: h5_try(&scope, h5_write_number(self->file, "/committed", it->first)); break;
  }
  return h5_leave(&scope);
}

static void retire(sink *self, piece *it) {
  weft_hold *hold = it->hold;
  pthread_mutex_lock(&self->mutex);
  if (it->series < 0) {
    free(it);
  } else {
    it->next_spare = self->tracks[it->series].spare;
    self->tracks[it->series].spare = it;
  }
  self->pending--;
  pthread_cond_signal(&self->written);
  weft_status status = weft_error_raise(&self->error);
  pthread_mutex_unlock(&self->mutex);
  if (hold) weft_hold_release(hold, status);
}

static void run_write(weft_pool_task *task) {
  piece *it = WEFT_CONTAINER_OF(task, piece, write);
  sink *self = it->owner;
  pthread_mutex_lock(&self->mutex);
  while (it->stage == BEING_PACKED) pthread_cond_wait(&self->packed, &self->mutex);
  pthread_mutex_unlock(&self->mutex);
  if (it->stage == TO_PACK) pack(it);
  if (sink_status(self) == WEFT_OK) keep_failure(self, write_piece(self, it));
  retire(self, it);
}

static void hand_to_packers(sink *self, piece *it) {
  it->stage = BEING_PACKED;
  it->pack.run = run_pack;
  if (self->helpers)
    weft_pool_submit(self->helpers, &it->pack);
  else if (!self->ctx || weft_spawn(self->ctx, pack, it) != WEFT_OK)
    it->stage = TO_PACK;
}

void piece_submit(piece *it) {
  sink *self = it->owner;
  pthread_mutex_lock(&self->mutex);
  while (self->helpers && self->pending >= MOST_QUEUED_FOR_HELPERS)
    pthread_cond_wait(&self->written, &self->mutex);
  self->pending++;
  pthread_mutex_unlock(&self->mutex);
  if (self->ctx) it->hold = weft_hold_take(self->ctx);
  if (self->compress && it->kind == PIECE_CHUNK)
    hand_to_packers(self, it);
  else
    it->stage = PACKED;
  it->write.run = run_write;
  weft_pool_submit(self->writer, &it->write);
}
