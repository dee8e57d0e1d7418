/* Ending an output's file. */
#include "output.h"
#include "record.h"
#include "results.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

/* A finished file is at most 10% and 1 MB larger than one commit would have made it. Half of that
 * is allowed for here; the rest is for the gaps in HDF5's pages. */
static bool needs_compacting(const char *path, uint64_t garbage) {
  struct stat facts;
  return stat(path, &facts) == 0 && garbage > (uint64_t)facts.st_size / 20 + 400000;
}

/* Copies NAME.part to the scratch file, which then has only the last version of each chunk. */
static weft_status compact(hdf5_output *self, weft_context *ctx) {
  WEFT_TRY(warnings_of_job(ctx, &self->memory, &self->record.warnings));
  weft_store *part;
  WEFT_TRY(weft_store_open(self->lock.part, &part));
  appender *out = NULL;
  weft_recovery recovery;
  weft_status status = copy_verified(part, &self->part, &out, &recovery);
  weft_store_close(part);
  WEFT_TRY(status);
  WEFT_TRY(new_file_close(&self->part, out, true));
  return *recovery.damage ? weft_fail(WEFT_ERROR_DATA, "%s", recovery.damage) : WEFT_OK;
}

static weft_status get_results(hdf5_output *self, weft_context *ctx, weft_results *results) {
  static const char *const roles[] = {[WEFT_OF_CONDITIONS] = ROLE_CONDITIONS,
                                      [WEFT_OF_ACCUMULATOR] = ROLE_ACCUMULATOR,
                                      [WEFT_OF_SUMMARY] = ROLE_SUMMARY};
  WEFT_TRY(ARENA_NEW(&self->memory, results->items, self->products.count));
  for (uint32_t i = 0; i < self->products.count; i++) {
    const weft_product *product = &self->products.items[i];
    const weft_table *table = NULL;
    if (product->role != WEFT_OF_EVENTS) WEFT_TRY(weft_get_table(ctx, product->port, &table));
    if (!table) continue;
    weft_result *result = &results->items[results->count++];
    *result = (weft_result){product->name, product->origin, roles[product->role], .table = *table,
                            .binning = weft_binning_of(product->port)};
    if (product->role != WEFT_OF_ACCUMULATOR) continue;
    result->until = weft_accumulated_until(ctx, product->port);
    if (result->until.events != self->appended.read)
      return weft_fail(WEFT_ERROR_DATA,
                       "'%s' has counted %" PRIu64 " events, but %s covers %" PRIu64
                       "; raise max_events, or start again with --force",
                       product->origin, result->until.events, self->lock.part, self->appended.read);
  }
  return WEFT_OK;
}

static weft_status publish(hdf5_output *self, const char *from) {
  WEFT_TRY(output_lock_publish(&self->lock, from));
  unlink(self->lock.part);
  unlink(self->lock.checkpoint);
  return WEFT_OK;
}

weft_status output_finish(hdf5_output *self, weft_context *ctx, appender *out) {
  const weft_outcome outcome = weft_outcome_of(ctx);
  const bool finished = outcome == WEFT_FINISHED;
  uint64_t garbage = appender_garbage(out);
  const char *path = self->lock.part;
  weft_status status = appender_close(out);
  /* An empty file of a job that never got going would only stand in the way of the next. */
  if (outcome == WEFT_BROKEN && !self->resumed && self->appended.read == 0) {
    unlink(path);
    return status;
  }
  WEFT_TRY(status);

  weft_results results = {0};
  if (finished)
    WEFT_TRY(get_results(self, ctx, &results));
  else if (outcome != WEFT_BROKEN)
    WEFT_TRY(output_stop_accumulating(self, ctx, &results));
  if (finished && self->part.blocks.has_split_block) WEFT_TRY(blocks_add_bytes(path, &garbage));
  if (finished && needs_compacting(path, garbage)) {
    status = compact(self, ctx);
    if (status == WEFT_ERROR_DATA) return status;
    if (status == WEFT_OK) {
      path = self->lock.scratch;
    } else { /* on a full disk, say: the .part is as good, only larger */
      weft_log(ctx, WEFT_LOG_WARNING, "%s is not compacted: %s", self->lock.name, weft_message());
      unlink(self->lock.scratch);
    }
  }
  if (finished) WEFT_TRY(blocks_sort(path, &self->part, true));
  WEFT_TRY(weft_explain(
      results_append(path, results, self->part.options.level != NOT_DEFLATED, finished),
      "cannot write %s", self->lock.part));
  if (finished) return publish(self, path);
  if (results.count > 0) unlink(self->lock.checkpoint); /* /job is newer */
  return WEFT_OK;
}
