/* Saving an output's accumulators while the job runs, and restoring them.
 *
 * A checkpoint is a small HDF5 file of its own, with /job and /checksums. A rename replaces it all
 * at once and frees the one before, neither of which could be done within a .part. Losing it costs
 * only time: the analyzers then start from the beginning. */
#include "checksums.h"
#include "output.h"
#include "results.h"

#include <math.h>
#include <unistd.h>
#include <weft/internal/histograms.h>

/* After a checkpoint, none is asked for until this many times as long as it took to write. That is
 * 2% of the job's time, which leaves more for summing the accumulators. */
enum { PAUSE_FACTOR = 50 };

/* Until one has been timed. */
static const double guessed_seconds_per_byte = 2e-9;

static weft_status write_checkpoint(const hdf5_output *self, weft_results results) {
  const char *path = self->lock.checkpoint_scratch;
  unlink(path);
  h5_scope scope;
  h5_enter(&scope);
  hid_t file = h5_create_file(&scope, path);
  if (scope.status == WEFT_OK && h5_try(&scope, results_create(file)) &&
      h5_try(&scope, h5_write_number(file, FILE_ID_PATH, self->part.id)))
    h5_try(&scope, results_write(file, results, self->part.options.level != NOT_DEFLATED));
  h5_end_append(&scope, file, NULL, 0);
  return weft_explain(h5_leave(&scope), "cannot write %s", self->lock.checkpoint);
}

/* Fills `checkpoint`, unless the analyzers have counted different events or more than this output
 * has. On resuming, each starts at a place of its own. */
static weft_status get_accumulators(hdf5_output *self, weft_context *ctx) {
  weft_results *sums = &self->checkpoint;
  sums->count = 0;
  for (uint32_t i = 0; i < self->products.count; i++) {
    const weft_product *product = &self->products.items[i];
    if (product->role != WEFT_OF_ACCUMULATOR) continue;
    const weft_table *table;
    WEFT_TRY(weft_get_table(ctx, product->port, &table));
    weft_progress until = weft_accumulated_until(ctx, product->port);
    if (!table || until.events > self->appended.read ||
        (sums->count > 0 && until.events != sums->items[0].until.events)) {
      sums->count = 0;
      break;
    }
    sums->items[sums->count++] =
        (weft_result){product->name, product->origin, ROLE_ACCUMULATOR,
                      until,         *table,          weft_binning_of(product->port)};
  }
  return WEFT_OK;
}

static weft_status replace_checkpoint(hdf5_output *self) {
  WEFT_TRY(write_checkpoint(self, self->checkpoint));
  return rename_file(self->lock.checkpoint_scratch, self->lock.checkpoint);
}

static weft_status save_and_time(hid_t part WEFT_UNUSED, void *data) {
  hdf5_output *self = data;
  const double start = weft_seconds();
  WEFT_TRY(replace_checkpoint(self));
  self->next_checkpoint_time = start + PAUSE_FACTOR * (weft_seconds() - start);
  return WEFT_OK;
}

static double guess_seconds(weft_results sums) {
  double bytes = 0;
  for (const weft_result *it = sums.items; it < sums.items + sums.count; it++)
    for (uint32_t c = 0; c < it->table.schema->column_count; c++)
      bytes += (double)it->table.capacity * weft_value_size(&it->table.schema->columns[c]);
  return bytes * guessed_seconds_per_byte;
}

weft_status output_save_checkpoint(hdf5_output *self, weft_context *ctx) {
  WEFT_TRY(get_accumulators(self, ctx));
  self->next_checkpoint_time = self->start_time + PAUSE_FACTOR * guess_seconds(self->checkpoint);
  if (self->checkpoint.count == 0 || weft_seconds() < self->next_checkpoint_time) return WEFT_OK;
  self->next_checkpoint_time = INFINITY;
  appender_call(self->appender, save_and_time, self);
  return WEFT_OK;
}

weft_status output_stop_accumulating(hdf5_output *self, weft_context *ctx, weft_results *results) {
  WEFT_TRY(get_accumulators(self, ctx));
  if (self->checkpoint.count == 0) return WEFT_OK;
  if (self->checkpoint.items[0].until.events < self->appended.read) return replace_checkpoint(self);
  *results = self->checkpoint;
  return WEFT_OK;
}

/* Leaves in `saved` the output's accumulators, in its order. Fails with WEFT_ERROR_DATA unless all
 * are there and have counted the same events, which the output has too. */
static weft_status select_accumulators(hdf5_output *self, weft_results *saved) {
  const weft_results all = *saved;
  *saved = (weft_results){0};
  WEFT_TRY(ARENA_NEW(&self->memory, saved->items, self->accumulator_count));
  for (uint32_t i = 0; i < self->products.count; i++) {
    if (self->products.items[i].role != WEFT_OF_ACCUMULATOR) continue;
    const weft_result *result = results_find(all, self->products.items[i].name);
    if (!result || !result_is(result, ROLE_ACCUMULATOR))
      return weft_fail(WEFT_ERROR_DATA, "'%s' was not saved", self->products.items[i].name);
    const weft_binning *binning = weft_binning_of(self->products.items[i].port);
    if (!binning != !result->binning ||
        (binning && weft_binnings_match(binning, result->binning) != WEFT_OK))
      return weft_fail(WEFT_ERROR_DATA, "'%s' was saved with other axes", result->name);
    saved->items[saved->count++] = *result;
    if (result->until.events != saved->items[0].until.events ||
        result->until.events > self->appended.read)
      return weft_fail(WEFT_ERROR_DATA, "'%s' has counted other events", result->name);
  }
  return WEFT_OK;
}

static weft_status read_saved(hdf5_output *self, hid_t file, arena *memory, weft_results *saved) {
  WEFT_TRY(results_read(file, memory, saved));
  WEFT_TRY(checksums_verify_results(file, *saved));
  return select_accumulators(self, saved);
}

static weft_status read_checkpoint(hdf5_output *self, arena *memory, weft_results *saved) {
  h5_scope scope;
  h5_enter(&scope);
  bool unclosed;
  int64_t id;
  hid_t file = h5_own(&scope, h5_open_to_read(&scope, self->lock.checkpoint, &unclosed));
  if (scope.status == WEFT_OK && h5_try(&scope, h5_read_number(file, FILE_ID_PATH, &id)))
    h5_try(&scope, id == self->part.id ? read_saved(self, file, memory, saved)
                                       : weft_fail(WEFT_ERROR_DATA, "it is of another job"));
  return weft_explain(h5_leave(&scope), "%s", self->lock.checkpoint);
}

weft_status output_restore(hdf5_output *self, weft_context *ctx, weft_store *old) {
  if (self->accumulator_count == 0) return WEFT_OK;
  const bool complete = !self->appender;
  weft_results saved;
  weft_status status = read_saved(self, old->file, &old->memory, &saved);
  if (status == WEFT_OK && !complete) {
    /* The new .part has no /job until its job ends. */
    WEFT_TRY(write_checkpoint(self, saved));
    self->old_checkpoint = REPLACE_CHECKPOINT;
  } else if (status == WEFT_ERROR_DATA && !complete && file_exists(self->lock.checkpoint)) {
    status = read_checkpoint(self, &old->memory, &saved);
    if (status == WEFT_OK) self->old_checkpoint = KEEP_CHECKPOINT;
  }
  if (status == WEFT_ERROR_DATA) {
    weft_log(ctx, WEFT_LOG_INFO, "%s has no accumulators to go on from: %s", old->path,
             weft_message());
    return WEFT_OK;
  }
  WEFT_TRY(status);
  self->restored_events = saved.items[0].until.events;
  const weft_result *next = saved.items;
  for (uint32_t i = 0; i < self->products.count; i++) {
    const weft_product *product = &self->products.items[i];
    if (product->role != WEFT_OF_ACCUMULATOR) continue;
    WEFT_TRY(weft_restore(ctx, product->port, &next->table, next->until));
    next++;
  }
  return WEFT_OK;
}
