/* A histogram's axes, and the tables that hold its bins. <weft/histogram.h> fills them. */
#ifndef WEFT_BINS_H
#define WEFT_BINS_H

#include <weft/table.h>

enum { WEFT_MAX_AXES = 4 };

/* It has `edges`, or `categories`, or else equal bins from `low` to `high`. Bins are half open. An
 * underflow bin comes before them, except with categories, and an overflow bin after them. */
typedef struct weft_axis {
  uint32_t bins;
  double low, high;
  const char *label, *unit;  /* either may be null */
  const double *edges;       /* bins + 1 of them, rising */
  const int64_t *categories; /* one for each bin, in any order and within 32 bits */
  void *reserved_[2];
} weft_axis;

typedef struct weft_binning {
  weft_axis axes[WEFT_MAX_AXES]; /* those that are not used stay zero */
  bool weighted;
} weft_binning;

/* A histogram with no weights: a row for each bin, with underflow and overflow. The last axis
 * varies fastest. */
#define WEFT_COUNT_COLUMNS(X) X(uint64_t, count)
WEFT_TABLE(weft_counts, WEFT_COUNT_COLUMNS);

/* A weighted one: for each bin, the exact sum of its weights and that of their squares. */
#define WEFT_WEIGHT_COLUMNS(X) X(uint64_t, word)
WEFT_TABLE(weft_weights, WEFT_WEIGHT_COLUMNS);

/* An exact sum is an integer in two's complement, in units of the least double, 2^-1074. Its words,
 * lowest first, hold 2^64 times the greatest. One more has flags for what is not finite. */
enum { WEFT_SUM_DIGITS_ = 34, WEFT_SUM_WORDS_ = 35, WEFT_WEIGHT_ROWS = 2 * WEFT_SUM_WORDS_ };
enum { WEFT_SUM_NAN_ = 1, WEFT_SUM_PLUS_INFINITY_ = 2, WEFT_SUM_MINUS_INFINITY_ = 4 };

/* On the host: each is rounded once, to the nearest. The table has WEFT_WEIGHT_ROWS rows a bin. */
WEFT_API double weft_sum_of_weights(weft_weights table, uint32_t bin);
WEFT_API double weft_sum_of_squares(weft_weights table, uint32_t bin);

#endif
