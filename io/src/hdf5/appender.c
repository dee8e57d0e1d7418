#include "chunk_queue.h"

#include "checksums.h"

#include <string.h>

static weft_status open_datasets(appender *self, const char *path) {
  h5_scope scope;
  h5_enter(&scope);
  self->file = h5_open_to_append(&scope, path);
  self->descriptor = h5_descriptor(&scope, self->file);
  const int count = self->plan->dataset_count;
  for (int s = 0; s <= count && scope.status == WEFT_OK; s++) {
    const char *name = s < count ? self->plan->datasets[s].path : COMMIT_CHECKSUMS_PATH;
    self->handles[s] = H5Dopen2(self->file, name, H5P_DEFAULT);
    h5_ok(&scope, self->handles[s]);
  }
  return h5_leave(&scope);
}

static weft_status set_up(appender *self, const char *path, storage options) {
  WEFT_TRY(WEFT_NEW(self->states, self->plan->dataset_count));
  WEFT_TRY(WEFT_NEW(self->handles, self->plan->dataset_count + 1));
  for (int s = 0; s < self->plan->dataset_count; s++) {
    const dataset_spec *it = &self->plan->datasets[s];
    self->states[s] = (dataset_state){dataset_value_size(it), dataset_chunk_rows(it, options)};
    self->largest_chunk =
        WEFT_MAX(self->largest_chunk, dataset_value_size(it) * self->states[s].chunk_rows);
  }
  WEFT_TRY(weft_pool_create(1, &self->writer));
  WEFT_TRY(weft_pool_create(1, &self->flusher));
  return open_datasets(self, path);
}

weft_status appender_open(const char *path, const char *name, const layout *plan, storage options,
                          appender **self) {
  appender *it;
  WEFT_TRY(WEFT_NEW(it, 1));
  it->name = name;
  it->plan = plan;
  it->level = options.level;
  pthread_mutex_init(&it->mutex, NULL);
  pthread_cond_init(&it->encoded, NULL);
  pthread_cond_init(&it->written, NULL);
  weft_error_keep(&it->error, weft_explain(set_up(it, path, options), "cannot write %s", name));
  if (it->error.status != WEFT_OK) return appender_close(it);
  *self = it;
  return WEFT_OK;
}

void appender_work_with(appender *self, weft_context *ctx, weft_pool *helpers) {
  self->ctx = ctx;
  self->helpers = helpers;
}

/* `it` holds the last `rows` rows of its dataset. */
static void submit_chunk(dataset_state *of, queued_chunk *it, uint32_t rows) {
  it->first = of->length - rows;
  it->rows = rows;
  it->bytes = of->chunk_rows * of->size;
  it->extent = of->queued = of->length;
  chunk_submit(it);
}

static void append(appender *self, int s, const char *values, uint64_t count, bool lasting) {
  dataset_state *of = &self->states[s];
  const weft_column *value = &self->plan->datasets[s].value;
  const bool untidy = weft_column_needs_tidying(value);
  while (count > 0) {
    if (!of->tail && !(of->tail = chunk_take(self, s))) return;
    queued_chunk *it = of->tail;
    uint32_t rows = WEFT_MIN(count, of->chunk_rows - it->rows);
    if (lasting && !untidy && rows == of->chunk_rows)
      it->data = values;
    else
      memcpy(it->buffer + it->rows * of->size, values, rows * of->size);
    if (untidy) weft_values_tidy(value, it->buffer + it->rows * of->size, rows);
    it->rows += rows;
    of->length += rows;
    values += rows * of->size;
    count -= rows;
    if (it->rows < of->chunk_rows) return;
    of->tail = NULL;
    submit_chunk(of, it, it->rows);
  }
}

void appender_append(appender *self, int s, const void *values, uint64_t count) {
  append(self, s, values, count, false);
}

void appender_append_from_batch(appender *self, int s, const void *values, uint64_t count) {
  append(self, s, values, count, true);
}

const void *appender_tail(const appender *self, int s, size_t *bytes) {
  const dataset_state *of = &self->states[s];
  *bytes = of->tail ? of->tail->rows * of->size : 0;
  return of->tail ? of->tail->buffer : NULL;
}

void appender_append_chunk(appender *self, int s, finished_chunk chunk) {
  dataset_state *of = &self->states[s];
  queued_chunk *it = of->tail ? of->tail : chunk_take(self, s);
  if (!it) return;
  of->tail = NULL;
  it->first = of->length - it->rows;
  it->rows = of->chunk_rows;
  of->queued = of->length = it->first + it->rows;
  it->extent = of->length + (uint64_t)chunk.following * of->chunk_rows;
  it->stage = ENCODED;
  it->data = chunk.stream;
  it->bytes = chunk.bytes;
  it->given_crc = chunk.crc;
  chunk_submit(it);
}

uint64_t appender_length(const appender *self, int s) {
  return self->states[s].length;
}

size_t appender_value_size(const appender *self, int s) {
  return self->states[s].size;
}

static void submit_step(appender *self, int kind, uint64_t number) {
  queued_chunk *it = chunk_take(self, -1);
  if (!it) return;
  it->kind = kind;
  it->number = number;
  chunk_submit(it);
}

/* The writer adds the CRCs of the full chunks, which other threads are still computing. */
static void submit_checksum(appender *self, const weft_commit *commit) {
  uint64_t sum = crc32c(0, commit, sizeof *commit);
  for (int s = COMMIT_COLUMNS; s < self->plan->first_of_blocks; s++)
    if (self->states[s].tail) sum += chunk_crc(self->states[s].tail);
  submit_step(self, WRITE_CHECKSUM, sum);
}

static void append_commit_row(appender *self, const weft_commit *commit) {
  const uint64_t row[COMMIT_COLUMNS] = {commit->position, commit->read, commit->written,
                                        commit->rejected, commit->failed};
  for (int c = 0; c < COMMIT_COLUMNS; c++) appender_append(self, DATASET_COMMITS + c, &row[c], 1);
}

void appender_note(appender *self, const weft_commit *commit) {
  submit_checksum(self, commit);
  append_commit_row(self, commit);
}

/* Writes a copy of an unfinished chunk, which goes on being filled. */
static void submit_tail(appender *self, int s, bool growing) {
  dataset_state *of = &self->states[s];
  queued_chunk *copy = chunk_take(self, s);
  if (!copy) return;
  size_t used = of->tail->rows * of->size;
  memcpy(copy->buffer, of->tail->buffer, used);
  memset(copy->buffer + used, 0, of->chunk_rows * of->size - used);
  copy->growing = growing;
  submit_chunk(of, copy, of->tail->rows);
}

static void flush_datasets(appender *self, int first, int end) {
  for (int s = first; s < end; s++) {
    const dataset_state *of = &self->states[s];
    if (of->tail && of->queued < of->length)
      submit_tail(self, s, of->queued > of->length - of->tail->rows);
  }
  submit_step(self, FLUSH_FILE, 0);
}

void appender_flush(appender *self) {
  flush_datasets(self, COMMIT_COLUMNS, self->plan->dataset_count);
}

/* In this order, whatever a kill leaves of one step is backed by all of the step before. */
void appender_commit(appender *self, const weft_commit *commit) {
  submit_checksum(self, commit);
  appender_flush(self);
  append_commit_row(self, commit);
  flush_datasets(self, DATASET_COMMITS, COMMIT_COLUMNS);
  submit_step(self, WRITE_COMMITTED, commit->written);
}

void appender_call(appender *self, weft_status (*call)(hid_t file, void *data), void *data) {
  queued_chunk *it = chunk_take(self, -1);
  if (!it) return;
  it->kind = CALL;
  it->call = call;
  it->call_data = data;
  chunk_submit(it);
}

weft_status appender_status(appender *self) {
  pthread_mutex_lock(&self->mutex);
  weft_status status = weft_error_raise(&self->error);
  pthread_mutex_unlock(&self->mutex);
  return status;
}

weft_status appender_wait(appender *self) {
  pthread_mutex_lock(&self->mutex);
  while (self->pending > 0) pthread_cond_wait(&self->written, &self->mutex);
  pthread_mutex_unlock(&self->mutex);
  return appender_status(self);
}

uint64_t appender_garbage(appender *self) {
  appender_wait(self);
  uint64_t bytes = self->garbage;
  bytes += self->states[DATASET_COMMITS].length * (sizeof(weft_commit) + sizeof(uint64_t));
  for (int s = 0; s < self->plan->dataset_count; s++)
    if (self->states[s].uncompressed) bytes += self->states[s].last_bytes;
  return bytes;
}

/* A closed file has deflate's own checksum on every chunk. */
static void compress_last_chunks(appender *self) {
  for (int s = 0; s < self->plan->dataset_count; s++)
    if (self->states[s].uncompressed && self->states[s].queued == self->states[s].length)
      submit_tail(self, s, false);
}

static weft_status close_file(appender *self) {
  h5_scope scope;
  h5_enter(&scope);
  bool whole = h5_try(&scope, weft_error_raise(&self->error));
  h5_end_append(&scope, self->file, self->handles, self->plan->dataset_count + 1);
  weft_status status = h5_leave(&scope);
  return whole ? weft_explain(status, "cannot write %s", self->name) : status;
}

weft_status appender_close(appender *self) {
  if (!self) return WEFT_OK;
  if (appender_wait(self) == WEFT_OK) compress_last_chunks(self);
  weft_pool_destroy(self->writer);
  weft_pool_destroy(self->flusher);
  weft_status status = close_file(self);
  for (int s = 0; self->states && s < self->plan->dataset_count; s++) {
    free(self->states[s].tail);
    for (queued_chunk *it = self->states[s].spare, *next; it; it = next) {
      next = it->next_spare;
      free(it);
    }
  }
  while (self->compressor_count) free(self->compressors[--self->compressor_count]);
  pthread_cond_destroy(&self->written);
  pthread_cond_destroy(&self->encoded);
  pthread_mutex_destroy(&self->mutex);
  free(self->handles);
  free(self->states);
  free(self);
  return status;
}
