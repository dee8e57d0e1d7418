#include "pieces.h"

#include <string.h>

static weft_status open_series(sink *self, const char *path) {
  h5_scope scope;
  h5_enter(&scope);
  self->file = h5_open_to_append(&scope, path);
  self->descriptor = h5_descriptor(&scope, self->file);
  for (int s = 0; s < self->plan->series_count && scope.status == WEFT_OK; s++) {
    self->datasets[s] = H5Dopen2(self->file, self->plan->series[s].path, H5P_DEFAULT);
    h5_ok(&scope, self->datasets[s]);
  }
  return h5_leave(&scope);
}

static weft_status set_up(sink *self, const char *path, storage options) {
  WEFT_TRY(WEFT_NEW(self->tracks, self->plan->series_count));
  WEFT_TRY(WEFT_NEW(self->datasets, self->plan->series_count));
  for (int s = 0; s < self->plan->series_count; s++) {
    const series *it = &self->plan->series[s];
    self->tracks[s] = (track){series_size(it), series_chunk_rows(it, options)};
    self->largest_chunk =
        WEFT_MAX(self->largest_chunk, series_size(it) * self->tracks[s].chunk_rows);
  }
  WEFT_TRY(weft_pool_create(1, &self->writer));
  WEFT_TRY(weft_pool_create(1, &self->flusher));
  return open_series(self, path);
}

weft_status sink_open(const char *path, const char *name, const layout *plan, storage options,
                      sink **self) {
  sink *it;
  WEFT_TRY(WEFT_NEW(it, 1));
  it->name = name;
  it->plan = plan;
  it->compress = options.compress;
  pthread_mutex_init(&it->mutex, NULL);
  pthread_cond_init(&it->packed, NULL);
  pthread_cond_init(&it->written, NULL);
  weft_error_keep(&it->error, weft_explain(set_up(it, path, options), "cannot write %s", name));
  if (it->error.status != WEFT_OK) return sink_close(it);
  *self = it;
  return WEFT_OK;
}

static weft_status close_file(sink *self) {
  h5_scope scope;
  h5_enter(&scope);
  bool whole = h5_try(&scope, weft_error_raise(&self->error));
  h5_end_append(&scope, self->file, self->datasets, self->plan->series_count);
  weft_status status = h5_leave(&scope);
  return whole ? weft_explain(status, "cannot write %s", self->name) : status;
}

weft_status sink_close(sink *self) {
  if (!self) return WEFT_OK;
  weft_pool_destroy(self->writer);
  weft_pool_destroy(self->flusher);
  weft_status status = close_file(self);
  for (int s = 0; self->tracks && s < self->plan->series_count; s++) {
    free(self->tracks[s].tail);
    for (piece *it = self->tracks[s].spare, *next; it; it = next) {
      next = it->next_spare;
      free(it);
    }
  }
  while (self->packer_count) free(self->packers[--self->packer_count]);
  pthread_cond_destroy(&self->written);
  pthread_cond_destroy(&self->packed);
  pthread_mutex_destroy(&self->mutex);
  free(self->datasets);
  free(self->tracks);
  free(self);
  return status;
}

void sink_work_with(sink *self, weft_context *ctx, weft_pool *helpers) {
  self->ctx = ctx;
  self->helpers = helpers;
}

/* `it` holds the last `rows` rows of its series. */
static void submit_chunk(track *of, piece *it, uint32_t rows) {
  it->first = of->length - rows;
  it->rows = rows;
  it->bytes = of->chunk_rows * of->size;
  of->queued = of->length;
  piece_submit(it);
}

static void append(sink *self, int s, const char *values, uint64_t count, bool lasting) {
  track *of = &self->tracks[s];
  while (count > 0) {
    if (!of->tail && !(of->tail = piece_take(self, s))) return;
    piece *it = of->tail;
    uint32_t rows = WEFT_MIN(count, of->chunk_rows - it->rows);
    if (lasting && rows == of->chunk_rows)
      it->data = values;
    else
      memcpy(it->room + it->rows * of->size, values, rows * of->size);
    it->rows += rows;
    of->length += rows;
    values += rows * of->size;
    count -= rows;
    if (it->rows < of->chunk_rows) return;
    of->tail = NULL;
    submit_chunk(of, it, it->rows);
  }
}

void sink_append(sink *self, int s, const void *values, uint64_t count) {
  append(self, s, values, count, false);
}

void sink_append_from_batch(sink *self, int s, const void *values, uint64_t count) {
  append(self, s, values, count, true);
}

uint64_t sink_length(const sink *self, int s) {
  return self->tracks[s].length;
}

void sink_note(sink *self, const weft_commit *commit) {
  const uint64_t row[COMMIT_COLUMNS] = {commit->position, commit->read, commit->written,
                                        commit->rejected, commit->failed};
  for (int c = 0; c < COMMIT_COLUMNS; c++) sink_append(self, SERIES_COMMITS + c, &row[c], 1);
}

static void submit_step(sink *self, int kind, uint64_t events) {
  piece *it = piece_take(self, -1);
  if (!it) return;
  it->kind = kind;
  it->first = events;
  piece_submit(it);
}

/* Writes copies of the unfinished chunks, which go on being filled. */
static void flush_series(sink *self, int first, int end) {
  for (int s = first; s < end; s++) {
    track *of = &self->tracks[s];
    piece *copy = of->queued < of->length ? piece_take(self, s) : NULL;
    if (!copy) continue;
    size_t used = of->tail->rows * of->size;
    memcpy(copy->room, of->tail->room, used);
    memset(copy->room + used, 0, of->chunk_rows * of->size - used);
    submit_chunk(of, copy, of->tail->rows);
  }
  submit_step(self, PIECE_FLUSH, 0);
}

/* In this order, whatever a kill leaves of one step is backed by all of the step before. */
void sink_commit(sink *self, const weft_commit *commit) {
  flush_series(self, COMMIT_COLUMNS, self->plan->series_count);
  sink_note(self, commit);
  flush_series(self, SERIES_COMMITS, COMMIT_COLUMNS);
  submit_step(self, PIECE_COMMITTED, commit->written);
}

weft_status sink_status(sink *self) {
  pthread_mutex_lock(&self->mutex);
  weft_status status = weft_error_raise(&self->error);
  pthread_mutex_unlock(&self->mutex);
  return status;
}

weft_status sink_wait(sink *self) {
  pthread_mutex_lock(&self->mutex);
  while (self->pending > 0) pthread_cond_wait(&self->written, &self->mutex);
  pthread_mutex_unlock(&self->mutex);
  return sink_status(self);
}
