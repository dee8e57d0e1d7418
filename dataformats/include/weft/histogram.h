/* Filling a histogram, from a kernel or the host.
 *
 *   weft_histogram_out mass;
 *   WEFT_TRY(weft_get_histogram(ctx, self->mass, &mass));
 *   // in a kernel that was given `mass`, or on the host
 *   weft_histogram_fill_weighted(mass, pairs.weight[r], pairs.mass[r]);
 *
 * A fill with too many or too few numbers, or with a weight for a histogram that has none, fails
 * the job when its histograms are next summed. A GPU holds up to 128 copies of a small histogram,
 * within 4 MiB, so that its threads seldom wait for one another.
 *
 * Hooks: those in which weft_get_histogram() may be called, and their kernels, wherever an atomic
 *   may stand.
 * Threads: in a device implementation, all of a kernel's. In a host one, one at a time.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.2. */
#ifndef WEFT_HISTOGRAM_H
#define WEFT_HISTOGRAM_H

#include <string.h>
#include <weft/bins.h>
#include <weft/kernel/atomics.h>

typedef struct weft_axis_view_ {
  uint32_t bins;
  bool has_categories;
  double low, width;
  const double *lookup; /* the edges; or the categories, sorted, and then the bin of each */
} weft_axis_view_;

/* A view from weft_get_histogram(), for one batch. It is passed to kernels by value. */
typedef struct weft_histogram_out {
  uint32_t axis_count; /* how many numbers a fill has */
  bool weighted;       /* whether a fill may have a weight */
  bool on_device_;
  uint32_t copies_, rows_; /* a device has 2^n copies of the table, so that few atomics meet */
  uint64_t *words_, *misused_;
  weft_axis_view_ axes_[WEFT_MAX_AXES];
} weft_histogram_out;

/* Adds one entry. `...` is a number for each axis. In a weighted histogram its weight is 1. */
#define weft_histogram_fill(histogram, ...)                                                        \
  weft_histogram_add_(&(histogram), false, 1, WEFT_COUNTED_POINT_(__VA_ARGS__))

/* Adds one entry with a weight to a weighted histogram. `...` is a number for each axis. */
#define weft_histogram_fill_weighted(histogram, weight, ...)                                       \
  weft_histogram_add_(&(histogram), true, (double)(weight), WEFT_COUNTED_POINT_(__VA_ARGS__))

/* What follows is how those work. Two more calls are at the end. */

#define WEFT_COUNTED_POINT_(...)                                                                   \
  WEFT_SIXTH_(__VA_ARGS__, 5, 4, 3, 2, 1, ), WEFT_POINT_(__VA_ARGS__, 0, 0, 0, )
#define WEFT_SIXTH_(a, b, c, d, e, sixth, ...) sixth
#define WEFT_POINT_(a, b, c, d, ...) (double)(a), (double)(b), (double)(c), (double)(d)

/* How many of the rising values are not above x; all of them for a NaN. */
WEFT_FUNCTION uint32_t weft_count_up_to_(const double *values, uint32_t count, double x) {
  uint32_t low = 0;
  while (low < count) {
    uint32_t middle = low + (count - low) / 2;
    if (x < values[middle])
      count = middle;
    else
      low = middle + 1;
  }
  return low;
}

/* Takes the bin among the earlier axes, and gives that among those and this one. */
WEFT_FUNCTION uint32_t weft_next_bin_(uint32_t bin, const weft_axis_view_ *axis, double x) {
  const uint32_t bins = axis->bins;
  if (!axis->lookup) {
    double at = bins * (x - axis->low) / axis->width;
    return bin * (bins + 2) + (at < 0 ? 0 : at < bins ? (uint32_t)at + 1 : bins + 1);
  }
  if (!axis->has_categories) return bin * (bins + 2) + weft_count_up_to_(axis->lookup, bins + 1, x);
  uint32_t after = weft_count_up_to_(axis->lookup, bins, x);
  bool listed = after > 0 && axis->lookup[after - 1] == x;
  return bin * (bins + 1) + (listed ? (uint32_t)axis->lookup[bins + after - 1] : bins);
}

WEFT_FUNCTION uint64_t weft_add_word_(bool atomic, uint64_t *word, uint64_t term) {
#ifndef __CUDA_ARCH__
  if (!atomic) return (*word += term) - term;
#endif
  return weft_atomic_add(word, term);
}

/* Whoever wraps a word around carries into the next, so the words end the same in any order. */
WEFT_FUNCTION void weft_add_exactly_(bool atomic, uint64_t *sum, double term) {
  uint64_t bits;
  memcpy(&bits, &term, sizeof bits);
  const bool negative = bits >> 63;
  const uint32_t exponent = (uint32_t)(bits >> 52) & 0x7ff;
  uint64_t mantissa = bits & ((UINT64_C(1) << 52) - 1);
  if (exponent == 0x7ff) {
    uint64_t infinity = negative ? WEFT_SUM_MINUS_INFINITY_ : WEFT_SUM_PLUS_INFINITY_;
    weft_atomic_or(&sum[WEFT_SUM_DIGITS_], mantissa ? (uint64_t)WEFT_SUM_NAN_ : infinity);
    return;
  }
  if (exponent) mantissa |= UINT64_C(1) << 52;
  const uint32_t place = exponent ? exponent - 1 : 0, shift = place % 64;
  uint64_t low = mantissa << shift, high = shift ? mantissa >> (64 - shift) : 0;
  for (uint32_t at = place / 64; at < WEFT_SUM_DIGITS_ && (low | high); at++) {
    if (low) {
      uint64_t old = weft_add_word_(atomic, &sum[at], negative ? 0 - low : low);
      high += negative ? old < low : old + low < old;
    }
    low = high;
    high = 0;
  }
}

WEFT_FUNCTION uint32_t weft_own_copy_(uint32_t copies) {
#if defined(__CUDA_ARCH__)
  return ((blockIdx.x * blockDim.x + threadIdx.x) / 32) & (copies - 1);
#elif defined(WEFT_FOR_SIM_)
  return weft_draw_step_(copies) & (copies - 1);
#else
  return copies - 1;
#endif
}

WEFT_FUNCTION void weft_histogram_add_(const weft_histogram_out *self, bool has_weight,
                                       double weight, uint32_t count, double a, double b, double c,
                                       double d) {
  if (count != self->axis_count || (has_weight && !self->weighted)) {
    weft_atomic_or(self->misused_, (uint64_t)1);
    return;
  }
  uint32_t bin = weft_next_bin_(0, &self->axes_[0], a);
  if (count > 1) bin = weft_next_bin_(bin, &self->axes_[1], b);
  if (count > 2) bin = weft_next_bin_(bin, &self->axes_[2], c);
  if (count > 3) bin = weft_next_bin_(bin, &self->axes_[3], d);
  uint64_t *words = self->words_ + (size_t)weft_own_copy_(self->copies_) * self->rows_;
  if (!self->weighted) {
    weft_add_word_(self->on_device_, &words[bin], 1);
    return;
  }
  words += (size_t)bin * WEFT_WEIGHT_ROWS;
  weft_add_exactly_(self->on_device_, words, weight);
  weft_add_exactly_(self->on_device_, words + WEFT_SUM_WORDS_, weight * weight);
}

/* Adds one entry to a histogram whose axes are only known at run time. `point` has a number for
 * each axis. `weight` must be 1 unless the histogram is weighted. */
WEFT_FUNCTION void weft_histogram_fill_at(const weft_histogram_out *self, const double *point,
                                          double weight) {
  const uint32_t count = self->axis_count;
  weft_histogram_add_(self, weight != 1, weight, count, point[0], count > 1 ? point[1] : 0,
                      count > 2 ? point[2] : 0, count > 3 ? point[3] : 0);
}

/* Adds `count` entries, which is faster than one by one. `axes` has an array of `count` numbers for
 * each axis. `weights` may be null, and must be for a histogram that has none.
 * Hooks: those in which weft_get_histogram() may be called, on the host. */
static inline void weft_histogram_fill_many(const weft_histogram_out *self, uint32_t count,
                                            const double *const *axes, const double *weights) {
  enum { STEP = 1024, FEW_BINS = 254 };
  const weft_axis_view_ axis = self->axes_[0];
  const bool is_simple = self->axis_count == 1 && !axis.lookup && axis.bins <= FEW_BINS &&
                         !self->weighted && !weights && !self->on_device_;
  for (uint32_t first = 0; is_simple && first < count; first += STEP) {
    const uint32_t length = count - first < STEP ? count - first : (uint32_t)STEP;
    const double *x = axes[0] + first, bins = axis.bins;
    const double under = bins - (bins + 1); /* as a constant, -1 would make gcc branch */
    int32_t found[STEP];                    /* apart from the counting, so that it vectorises */
    for (size_t i = 0; i < length; i++) {
      const double at = bins * (x[i] - axis.low) / axis.width, capped = at < bins ? at : bins;
      found[i] = (int32_t)__builtin_floor(capped > under ? capped : under) + 1;
    }
    /* Four counters take turns, or each fill of a busy bin would wait for the one before. */
    uint32_t counts[FEW_BINS + 2][4];
    memset(counts, 0, (axis.bins + 2) * sizeof *counts);
    size_t i = 0;
    for (; i + 4 <= length; i += 4)
      for (size_t k = 0; k < 4; k++) counts[found[i + k]][k]++;
    for (; i < length; i++) counts[found[i]][0]++;
    uint64_t *words = self->words_;
    for (size_t bin = 0; bin < axis.bins + 2; bin++)
      words[bin] += counts[bin][0] + counts[bin][1] + counts[bin][2] + counts[bin][3];
  }
  for (uint32_t i = 0; !is_simple && i < count; i++) {
    double point[WEFT_MAX_AXES] = {0};
    for (uint32_t a = 0; a < self->axis_count; a++) point[a] = axes[a][i];
    weft_histogram_fill_at(self, point, weights ? weights[i] : 1);
  }
}

#endif
