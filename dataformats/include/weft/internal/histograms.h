/* What can be done with a histogram in host memory. `words` is the one column of its table. */
#ifndef WEFT_INTERNAL_HISTOGRAMS_H
#define WEFT_INTERNAL_HISTOGRAMS_H

#include <weft/bins.h>
#include <weft/internal/arena.h>
#include <weft/internal/tables.h>

/* Axes: binning.c */

/* Fails with WEFT_ERROR_CONFIG, naming the axis. All other calls need a binning that passes. */
weft_status weft_binning_check(const weft_binning *binning);

/* In the copy, a label or unit that was null is empty. */
weft_status weft_binning_copy(arena *memory, const weft_binning *from, const weft_binning **copy);

/* Fails with WEFT_ERROR_DATA, saying what differs. Both are copies, or were read from files. */
weft_status weft_binnings_match(const weft_binning *a, const weft_binning *b);

WEFT_API uint32_t weft_axis_count(const weft_binning *binning);

/* The bins with underflow and overflow: of one axis, and of all together. */
static inline uint32_t weft_axis_size(const weft_axis *axis) {
  return axis->bins + (axis->categories ? 1 : 2);
}

WEFT_API uint32_t weft_bin_count(const weft_binning *binning);

/* Such as "underflow", "[10, 20)" or "7". `index` is below weft_axis_size(). */
enum { WEFT_BIN_TEXT = 64 };
WEFT_API void weft_bin_print(const weft_axis *axis, uint32_t index, char text[WEFT_BIN_TEXT]);

/* Of its table. */
static inline const weft_schema *weft_binning_schema(const weft_binning *binning) {
  return binning->weighted ? &weft_weights_schema : &weft_counts_schema;
}

static inline uint32_t weft_binning_rows(const weft_binning *binning) {
  return weft_bin_count(binning) * (binning->weighted ? WEFT_WEIGHT_ROWS : 1);
}

/* Contents: bins.c */

static inline uint64_t *weft_words_of(const weft_table *histogram) {
  return histogram->columns[0].values;
}

void weft_histograms_add(const weft_binning *binning, uint64_t *words, const uint64_t *part);

/* The same for so many words of a weighted one, whose axes need not be known. */
void weft_exact_sums_add(uint64_t *words, const uint64_t *part, uint32_t count);

/* The words of a histogram with that axis alone, summed over the others. The caller frees them. */
WEFT_API weft_status weft_histogram_project(const weft_binning *binning, const uint64_t *words,
                                            uint32_t axis, uint64_t **projected);

/* Finds the first bin that differs, as weft_tables_differ() finds a row. */
bool weft_histograms_differ(const weft_binning *binning, const uint64_t *a, const uint64_t *b,
                            double tolerance, weft_difference *difference);

#endif
