/* A histogram's axes, and the tables that hold its bins. WEFT_HISTOGRAM declares one, and
 * <weft/histogram.h> fills it. A summary reads one as an input of WEFT_NO_EVENTS.
 *
 * Hooks: any, or outside a job.
 * Threads: any.
 * Pointers: arguments are borrowed only for the call.
 * Since: 0.2. */
#ifndef WEFT_BINS_H
#define WEFT_BINS_H

#include <weft/table.h>

/* The most axes that a histogram has. */
enum { WEFT_MAX_AXES = 4 };

/* One axis of a histogram. It has `edges`, or `categories`, or else equal bins from `low` to
 * `high`. A bin includes its lower edge, and not its upper one. With equal bins, x is in bin
 * `floor(bins * (x - low) / (high - low))`, worked out in doubles.
 *
 * Values below the bins go to an underflow bin, which comes first; an axis of categories has none.
 * Values above them, NaN, and values in no category go to an overflow bin, which comes last. */
typedef struct weft_axis {
  uint32_t bins;             /* how many, without underflow and overflow */
  double low, high;          /* the two ends of equal bins */
  const char *label, *unit;  /* for plots; either may be null */
  const double *edges;       /* `bins + 1` of them, rising */
  const int64_t *categories; /* an integer for each bin, in any order and within 32 bits */
  void *reserved_[2];
} weft_axis;

/* The shape of a histogram. */
typedef struct weft_binning {
  weft_axis axes[WEFT_MAX_AXES]; /* those that are not used stay zero */
  bool weighted;                 /* its fills have weights */
} weft_binning;

/* A histogram with no weights. It has a row with a `count` for each bin, with underflow and
 * overflow. The last axis varies fastest. */
#define WEFT_COUNT_COLUMNS(X) X(uint64_t, count)
WEFT_TABLE(weft_counts, WEFT_COUNT_COLUMNS);

/* A weighted histogram, with its bins in the order of weft_counts. Read it with
 * weft_sum_of_weights() and weft_sum_of_squares(), since a `word` means nothing by itself.
 *
 * It sums the weights exactly, and their squares too, each being `w * w` as a double. So it has the
 * same bits for any backend, batch, threads and shards, and after resuming. Any double may be a
 * weight. A bin is infinite if one of its weights is, and NaN if it has a NaN or both infinities. A
 * bin takes 560 bytes, on the host and on each device. */
#define WEFT_WEIGHT_COLUMNS(X) X(uint64_t, word)
WEFT_TABLE(weft_weights, WEFT_WEIGHT_COLUMNS);

/* An exact sum is an integer in two's complement, in units of the least double, 2^-1074. Its words,
 * lowest first, hold 2^64 times the greatest. One more has flags for what is not finite. */
enum {
  WEFT_SUM_DIGITS_ = 34,
  WEFT_SUM_WORDS_ = 35,
  WEFT_WEIGHT_ROWS = 2 * WEFT_SUM_WORDS_ /* the rows that a bin has in a weft_weights table */
};
enum { WEFT_SUM_NAN_ = 1, WEFT_SUM_PLUS_INFINITY_ = 2, WEFT_SUM_MINUS_INFINITY_ = 4 };

/* Gives the sum of a bin's weights, rounded once to the nearest double. The table must be in host
 * memory. */
WEFT_API double weft_sum_of_weights(weft_weights table, uint32_t bin);

/* Like weft_sum_of_weights(), for the sum of their squares. */
WEFT_API double weft_sum_of_squares(weft_weights table, uint32_t bin);

#endif
