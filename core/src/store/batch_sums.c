#include "store/batch_sums.h"

#include <weft/internal/histograms.h>

#include "store/accumulators.h"
#include "store/histograms.h"

weft_status batch_sums_clear(const store *self, const product *of, uint32_t slot,
                             weft_stream *stream) {
  const batch_sums *own = &store_entry_of(self, of)->of_batches[slot];
  memset(own->sums->block, 0, own->sums->block_bytes);
  if (!own->on_device) return WEFT_OK;
  const table_buffer *part = own->on_device->buffer;
  if (!of->binning) return weft_fill(stream, part->block, 0, part->block_bytes);
  const weft_histogram_out view = histogram_view(self, of, &part->table);
  return weft_fill(stream, view.words_, 0, sizeof *view.words_ * view.copies_ * view.rows_);
}

weft_status batch_sums_fetch(const store *self, const product *of, uint32_t slot,
                             weft_stream *stream) {
  const batch_sums *own = &store_entry_of(self, of)->of_batches[slot];
  if (!own->on_device) return WEFT_OK;
  const table_buffer *part = own->on_device->buffer;
  return weft_copy_to_host(stream, own->fetched->block, part->block, part->block_bytes);
}

table_buffer *batch_sums_collect(store *self, const product *of, uint32_t slot, bool add_to_total) {
  const batch_sums *own = &store_entry_of(self, of)->of_batches[slot];
  weft_table *sums = &own->sums->table, *total = store_table(self, of);
  lock_acquire(&self->lock);
  if (own->on_device) accumulator_add(self, of, sums, &own->fetched->table);
  if (add_to_total && of->binning)
    weft_histograms_add(of->binning, weft_words_of(total), weft_words_of(sums));
  else if (add_to_total)
    accumulator_add(self, of, total, sums);
  lock_release(&self->lock);
  return own->sums;
}
