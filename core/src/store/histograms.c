#include "store/histograms.h"

#include <weft/internal/histograms.h>

/* A GPU's atomics on one address take turns. The copies of a large histogram would fall out of its
 * cache, and that has enough addresses anyway. One that goes by blocks is fetched for each batch.
 */
enum { MOST_COPIES = 128, MOST_BYTES_OF_COPIES = 4 << 20, MOST_BYTES_FOR_BLOCKS = 64 << 10 };

static uint32_t copies_on_device(const product *of) {
  const size_t most = of->per ? MOST_BYTES_FOR_BLOCKS : MOST_BYTES_OF_COPIES;
  uint32_t copies = MOST_COPIES;
  while (copies > 1 && copies * sizeof(uint64_t) * of->accumulator_rows > most) copies /= 2;
  return copies;
}

static size_t lookup_length(const weft_axis_view_ *axis) {
  if (axis->has_categories) return 2 * (size_t)axis->bins;
  return axis->lookup ? axis->bins + 1 : 0;
}

static int compare_doubles(const void *a, const void *b) {
  const double *x = a, *y = b;
  return (*x > *y) - (*x < *y);
}

static weft_status sort_categories(arena *memory, const weft_axis *axis, weft_axis_view_ *view) {
  double *lookup;
  WEFT_TRY(ARENA_NEW(memory, lookup, lookup_length(view)));
  for (uint32_t i = 0; i < axis->bins; i++) lookup[i] = (double)axis->categories[i];
  qsort(lookup, axis->bins, sizeof *lookup, compare_doubles);
  for (uint32_t i = 0; i < axis->bins; i++)
    lookup[axis->bins + weft_count_up_to_(lookup, axis->bins, (double)axis->categories[i]) - 1] = i;
  view->lookup = lookup;
  return WEFT_OK;
}

weft_status histogram_begin(store *self, const product *of) {
  store_entry *entry = store_entry_of(self, of);
  WEFT_TRY(ARENA_NEW(&self->env->memory, entry->histogram, 1));
  weft_histogram_out *view = entry->histogram;
  *view =
      (weft_histogram_out){.axis_count = weft_axis_count(of->binning),
                           .weighted = of->binning->weighted,
                           .copies_ = of->producer->space == SPACE_HOST ? 1 : copies_on_device(of),
                           .rows_ = of->accumulator_rows};
  WEFT_TRY(ARENA_NEW(&self->env->memory, view->misused_, 1));
  for (uint32_t a = 0; a < view->axis_count; a++) {
    const weft_axis *axis = &of->binning->axes[a];
    view->axes_[a] = (weft_axis_view_){axis->bins, axis->categories != NULL, axis->low,
                                       axis->high - axis->low, axis->edges};
    if (axis->categories) WEFT_TRY(sort_categories(&self->env->memory, axis, &view->axes_[a]));
  }
  return WEFT_OK;
}

static weft_histogram_out view_on_device(const weft_histogram_out *on_host,
                                         const weft_table *part) {
  weft_histogram_out view = *on_host;
  view.on_device_ = true;
  view.words_ = weft_words_of(part);
  view.misused_ = view.words_ + (size_t)view.copies_ * view.rows_;
  const double *lookup = (const double *)(view.misused_ + 1);
  for (weft_axis_view_ *axis = view.axes_; axis < view.axes_ + view.axis_count; axis++) {
    if (axis->lookup) axis->lookup = lookup;
    lookup += lookup_length(axis);
  }
  return view;
}

weft_status histogram_make_part(const store_entry *entry, device_table *part,
                                const scoped_allocator *in, weft_stream *stream) {
  const weft_histogram_out *on_host = entry->histogram;
  weft_table shape = entry->host->table;
  shape.capacity = on_host->copies_ * on_host->rows_ + 1;
  for (uint32_t a = 0; a < on_host->axis_count; a++)
    shape.capacity += lookup_length(&on_host->axes_[a]);
  WEFT_TRY(table_buffer_create(in, &shape, NULL, &part->buffer));
  WEFT_TRY(weft_fill(stream, part->buffer->block, 0, part->buffer->block_bytes));
  const weft_histogram_out view = view_on_device(on_host, &part->buffer->table);
  for (uint32_t a = 0; a < view.axis_count; a++)
    WEFT_TRY(weft_copy_to_device(stream, (void *)view.axes_[a].lookup, on_host->axes_[a].lookup,
                                 lookup_length(&view.axes_[a]) * sizeof(double)));
  return weft_stream_finish(stream);
}

weft_histogram_out histogram_view(const store *self, const product *of, const weft_table *part) {
  weft_histogram_out view = *store_entry_of(self, of)->histogram;
  view.words_ = weft_words_of(part);
  return of->producer->space == SPACE_HOST ? view : view_on_device(&view, part);
}

void histogram_add_part(store *self, const product *of, weft_table *sum, const weft_table *part) {
  const weft_histogram_out view = histogram_view(self, of, part);
  for (uint32_t copy = 0; copy < view.copies_; copy++)
    weft_histograms_add(of->binning, weft_words_of(sum), view.words_ + (size_t)copy * view.rows_);
  *store_entry_of(self, of)->histogram->misused_ |= *view.misused_;
}

weft_status histogram_check_fills(const store *self, const product *of) {
  const weft_histogram_out *view = store_entry_of(self, of)->histogram;
  if (!*view->misused_) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "a fill did not suit its histogram '%s', which takes %u %s%s",
                   of->name, view->axis_count, view->axis_count == 1 ? "number" : "numbers",
                   view->weighted ? " besides the weight" : " and no weight");
}
