#include "device_tables.h"

#include <inttypes.h>
#include <string.h>
#include <weft/ports.h>

static const deflate_level level_of_choice[] = {DEFLATE_QUICK, DEFLATE_SMALLEST, NOT_DEFLATED};

/* The end of a block is worth a commit, but a job may have thousands of blocks a second. */
static const double block_commit_seconds = 0.1;

static weft_status check_product(const weft_product *product) {
  if (product->extent == WEFT_OPAQUE || product->schema->column_count == 0)
    return weft_fail(WEFT_ERROR_CONFIG, "it is not a table, and cannot be stored");
  WEFT_TRY(layout_check_name(product->name));
  for (uint32_t c = 0; c < product->schema->column_count; c++)
    WEFT_TRY(layout_check_name(product->schema->columns[c].name));
  const char *name = product->name;
  if (product->role == WEFT_OF_EVENTS &&
      (strcmp(name, "run") == 0 || strcmp(name, "lumi") == 0 || strcmp(name, "event") == 0))
    return weft_fail(WEFT_ERROR_CONFIG, "the name '%s' is taken by the events' ids", name);
  return WEFT_OK;
}

static bool stores(const hdf5_output *self, const char *name) {
  for (uint32_t i = 0; i < self->products.count; i++)
    if (strcmp(self->products.items[i].name, name) == 0) return true;
  return false;
}

/* In the file, a link names its target as that is stored. If it is not, the link keeps the name
 * that it was declared with, unless a reader would take another table for it. */
static weft_status describe_table(hdf5_output *self, const weft_product *product,
                                  weft_stored_table *table) {
  weft_column *columns;
  WEFT_TRY(ARENA_NEW(&self->memory, columns, product->schema->column_count));
  *table = (weft_stored_table){product->name, *product->schema, product->extent};
  table->schema.columns = columns;
  for (uint32_t c = 0; c < product->schema->column_count; c++) {
    columns[c] = product->schema->columns[c];
    if (!columns[c].row_of) continue;
    const char *target = weft_link_target(product->port, c);
    if (target || stores(self, columns[c].row_of)) columns[c].row_of = target;
  }
  return WEFT_OK;
}

static weft_status create(weft_context *ctx) {
  hdf5_output *self = weft_self(ctx);
  pthread_mutex_init(&self->mutex, NULL);
  if (!*self->file) return weft_fail(WEFT_ERROR_CONFIG, "'file' is empty");
  WEFT_TRY(output_choose_name(self, ctx));
  weft_limit_batches(ctx, self->commit_events); /* a commit falls between batches */
  self->keeps_events = weft_given(ctx, "products");
  if (self->events == EVENTS_FAILED) WEFT_TRY(output_check_failed_products(self));
  self->part = (new_file){
      .lock = &self->lock,
      .plan = &self->plan,
      .options = {level_of_choice[self->compression], self->chunk_rows},
      .record = &self->record,
  };
  weft_stored_table *tables;
  uint32_t count = 0;
  WEFT_TRY(ARENA_NEW(&self->memory, tables, self->products.count));
  WEFT_TRY(ARENA_NEW(&self->memory, self->ports, self->products.count));
  WEFT_TRY(ARENA_NEW(&self->memory, self->tables, self->products.count));
  for (uint32_t i = 0; i < self->products.count; i++) {
    const weft_product *product = &self->products.items[i];
    WEFT_TRY(weft_explain(check_product(product), "product %s", product->origin));
    self->accumulator_count += product->role == WEFT_OF_ACCUMULATOR;
    if (product->role != WEFT_OF_EVENTS) continue;
    self->ports[count] = product->port;
    WEFT_TRY(describe_table(self, product, &tables[count++]));
  }
  WEFT_TRY(ARENA_NEW(&self->memory, self->checkpoint.items, self->accumulator_count));
  WEFT_TRY(layout_create(&self->memory, tables, count, &self->plan));
  WEFT_TRY(device_tables_offer(self, ctx));
  WEFT_TRY(ARENA_NEW(&self->memory, self->block_ports, self->accumulator_count));
  WEFT_TRY(ARENA_NEW(&self->memory, self->sums, self->accumulator_count));
  return blocks_plan(&self->memory, self->products, &self->plan, self->block_ports);
}

static weft_status begin_job(weft_context *ctx) {
  hdf5_output *self = weft_self(ctx);
  WEFT_TRY(output_start(self, ctx));
  self->committed = self->appended;
  self->start_time = self->request_time = self->commit_time = weft_seconds();
  return WEFT_OK;
}

static uint64_t uncommitted(const hdf5_output *self) {
  return self->appended.read - self->committed.read;
}

static bool commit_is_due(const hdf5_output *self) {
  const double pause = self->block_has_ended ? block_commit_seconds : self->commit_seconds;
  return uncommitted(self) >= self->commit_events ||
         (uncommitted(self) > 0 && weft_seconds() - self->commit_time >= pause);
}

static void commit(hdf5_output *self, const weft_context *ctx) {
  output_queue_warnings(self, ctx);
  block_writer_flush(&self->part.blocks, self->appender, false);
  appender_commit(self->appender, &self->appended);
  self->block_has_ended = false;
  self->committed = self->appended;
  self->commit_time = weft_seconds();
}

/* A checkpoint takes a batch or so to arrive and ends in a commit. So it is asked for just before a
 * commit falls due, which it then stands in for. The job drops a request if memory is short. */
static void plan_checkpoint(hdf5_output *self, weft_context *ctx, uint64_t batch_events) {
  if (self->accumulator_count == 0) return;
  const double now = weft_seconds();
  bool commit_is_near = uncommitted(self) + 2 * batch_events > self->commit_events ||
                        now - self->commit_time >= 0.9 * self->commit_seconds;
  /* Commits at the ends of blocks may leave none to fall due. */
  commit_is_near |=
      self->plan.block_table_count > 0 && now - self->request_time >= self->commit_seconds;
  bool may_ask = self->wants_checkpoint ? now - self->request_time >= self->commit_seconds
                                        : now >= self->next_checkpoint_time;
  if (!commit_is_near || !may_ask) return;
  self->wants_checkpoint = true;
  self->request_time = now;
  weft_request_checkpoint(ctx);
}

/* A block is known to have ended only when the next begins. A commit right then splits neither. */
static void enter_block(hdf5_output *self, const weft_context *ctx) {
  if (self->plan.block_table_count == 0 ||
      !block_writer_enter(&self->part.blocks, self->appender, weft_run_of(ctx), weft_lumi_of(ctx)))
    return;
  self->block_has_ended = true;
  if (commit_is_due(self)) commit(self, ctx);
}

static weft_status store_batch(hdf5_output *self, weft_context *ctx) {
  const uint32_t events = weft_events_without_ids(ctx).count;
  WEFT_TRY(output_take_over(self));
  enter_block(self, ctx);
  if (uncommitted(self) > 0 && uncommitted(self) + events > self->commit_events) commit(self, ctx);
  output_append(self, ctx);
  block_writer_add_batch(&self->part.blocks, self->sums, events, self->appended.read);
  if (self->wants_checkpoint && weft_is_checkpoint(ctx)) {
    self->wants_checkpoint = false;
    commit(self, ctx);
    WEFT_TRY(output_save_checkpoint(self, ctx));
  }
  plan_checkpoint(self, ctx, events);
  if (commit_is_due(self)) commit(self, ctx);
  return appender_status(self->appender);
}

static weft_status consume(weft_context *ctx) {
  hdf5_output *self = weft_self(ctx);
  const device_tables *on_device = weft_state(ctx);
  if (on_device->work.count) WEFT_TRY(deflation_fetch(&on_device->work, weft_stream_of(ctx)));
  for (uint32_t t = 0; t < self->plan.table_count; t++) {
    WEFT_TRY(weft_get_table(ctx, self->ports[t], &self->tables[t]));
    if (weft_is_on_device(ctx, self->ports[t])) self->tables[t] = &on_device->tables[t];
  }
  for (uint32_t b = 0; b < self->plan.block_table_count; b++)
    WEFT_TRY(weft_get_batch_sums(ctx, self->block_ports[b], &self->sums[b]));
  pthread_mutex_lock(&self->mutex);
  appender_work_with(self->appender, ctx, NULL);
  weft_status status = store_batch(self, ctx);
  appender_work_with(self->appender, NULL, NULL);
  pthread_mutex_unlock(&self->mutex);
  return status;
}

static weft_status compress_and_consume(weft_context *ctx) {
  hdf5_output *self = weft_self(ctx);
  device_tables *on_device = weft_state(ctx);
  if (on_device->work.count == 0) return consume(ctx);
  weft_then(ctx, consume);
  pthread_mutex_lock(&self->mutex);
  weft_status status = device_tables_compress(on_device, self->appender, weft_stream_of(ctx));
  pthread_mutex_unlock(&self->mutex);
  return status;
}

/* The watchdog shares this thread, so it must not wait for a batch that hangs in a write. */
static weft_status tick(weft_context *ctx) {
  hdf5_output *self = weft_self(ctx);
  if (pthread_mutex_trylock(&self->mutex) != 0) return WEFT_OK;
  weft_status status = self->appender ? output_take_over(self) : WEFT_OK;
  if (self->appender && status == WEFT_OK) {
    plan_checkpoint(self, ctx, 0);
    if (commit_is_due(self)) commit(self, ctx);
  }
  pthread_mutex_unlock(&self->mutex);
  return status;
}

/* A job logs only the events that it skips itself. The total is not recorded, since it would go
 * stale if the job were resumed again, and /failed has it. */
static void warn_of_all_skipped(const hdf5_output *self, weft_context *ctx) {
  if (self->appended.failed > 0)
    weft_log(ctx, WEFT_LOG_WARNING,
             "skipped events, with those of earlier runs: %" PRIu64 "; /failed in %s lists them",
             self->appended.failed, self->lock.name);
}

static weft_status end_job(weft_context *ctx) {
  hdf5_output *self = weft_self(ctx);
  const weft_outcome outcome = weft_outcome_of(ctx);
  weft_error error = {0};
  pthread_mutex_lock(&self->mutex);
  appender *out = self->appender;
  /* A job that was refused ends as broken too, before any batch or tick. */
  if (out && outcome != WEFT_BROKEN) weft_error_keep(&error, output_take_over(self));
  if (self->taken_over) {
    output_queue_warnings(self, ctx);
    if (outcome == WEFT_FINISHED && uncommitted(self) > 0)
      block_writer_flush(&self->part.blocks, out, true);
    if (uncommitted(self) > 0 || (outcome == WEFT_FINISHED && self->appended.read == 0))
      commit(self, ctx);
  }
  self->appender = NULL;
  pthread_mutex_unlock(&self->mutex);

  if (self->taken_over)
    weft_error_keep(&error, output_finish(self, ctx, out));
  else
    appender_close(out);
  if (outcome == WEFT_FINISHED && (self->resumed || !out)) warn_of_all_skipped(self, ctx);
  output_lock_release(&self->lock);
  return weft_error_raise(&error);
}

static void destroy(void *data) {
  hdf5_output *self = data;
  pthread_mutex_destroy(&self->mutex);
  block_writer_clear(&self->part.blocks);
  arena_clear(&self->memory);
}

const weft_module_type hdf5_output_type = {
    .name = "hdf5",
    .help = "Stores products in an HDF5 file, which can be recovered or resumed after a kill.",
    .kind = WEFT_WRITER,
    .size = sizeof(hdf5_output),
    .fields =
        (const weft_field[]){
            WEFT_PARAM(hdf5_output, file,
                       "the file to write; it is FILE.part until it is complete"),
            WEFT_PRODUCTS(
                hdf5_output, products,
                "what to store, by its name in the file; if left out, the job's results alone",
                .optional = true),
            WEFT_CHOICE(hdf5_output, events, "passed|failed",
                        "which to store: those that pass its filters, or those that were skipped",
                        .fallback = "passed"),
            WEFT_CHOICE(hdf5_output, compression, "deflate|smallest|none",
                        "`smallest` is a slower deflate, which also finds repeated patterns",
                        .fallback = "deflate"),
            WEFT_PARAM(hdf5_output, commit_events,
                       "the most events read between commits; it also bounds `batch`",
                       .fallback = "100000", .min = 1),
            WEFT_PARAM(hdf5_output, commit_seconds, "the most seconds between commits",
                       .fallback = "3", .min = 0.1),
            WEFT_PARAM(hdf5_output, chunk_rows,
                       "the values in a chunk of a column; at most 8192 if it has one per event",
                       .fallback = "131072", .min = 1, .max = 1 << 22),
            {0},
        },
    .state_size = sizeof(device_tables),
    .host.consume = consume,
    .device = {.prepare = device_tables_prepare, .consume = compress_and_consume},
    .create = create,
    .begin_job = begin_job,
    .tick = tick,
    .end_job = end_job,
    .destroy = destroy,
    .any_columns = true,
};
