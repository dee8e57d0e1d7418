/* Rounding, adding and comparing the contents of histograms. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <weft/internal/histograms.h>

enum { DIGITS = WEFT_SUM_DIGITS_, LEAST_EXPONENT = DBL_MIN_EXP - DBL_MANT_DIG };

/* To the nearest, and a tie to the even. */
static double round_magnitude(const uint64_t digits[DIGITS]) {
  int top = DIGITS - 1;
  while (top > 0 && digits[top] == 0) top--;
  if (top == 0) return ldexp((double)digits[0], LEAST_EXPONENT);
  /* The leading 64 bits. The last of them stands for all that follow, which is enough to round. */
  const int zeros = __builtin_clzll(digits[top]);
  uint64_t leading = digits[top] << zeros | (zeros ? digits[top - 1] >> (64 - zeros) : 0);
  leading |= digits[top - 1] << zeros != 0;
  for (int i = 0; i < top - 1; i++) leading |= digits[i] != 0;
  return ldexp((double)leading, LEAST_EXPONENT + 64 * top - zeros);
}

static double round_sum(const uint64_t *sum) {
  if (sum[DIGITS] == WEFT_SUM_PLUS_INFINITY_) return INFINITY;
  if (sum[DIGITS] == WEFT_SUM_MINUS_INFINITY_) return -INFINITY;
  if (sum[DIGITS]) return NAN;
  if (sum[DIGITS - 1] >> 63 == 0) return round_magnitude(sum);
  uint64_t negated[DIGITS];
  bool carry = true;
  for (int i = 0; i < DIGITS; i++) carry = __builtin_add_overflow(~sum[i], +carry, &negated[i]);
  return -round_magnitude(negated);
}

double weft_sum_of_weights(weft_weights table, uint32_t bin) {
  return round_sum(table.word + (size_t)bin * WEFT_WEIGHT_ROWS);
}

double weft_sum_of_squares(weft_weights table, uint32_t bin) {
  return round_sum(table.word + (size_t)bin * WEFT_WEIGHT_ROWS + WEFT_SUM_WORDS_);
}

static void add_sums(uint64_t *sum, const uint64_t *part) {
  bool carry = false;
  for (int i = 0; i < DIGITS; i++) {
    carry = __builtin_add_overflow(sum[i], +carry, &sum[i]);
    carry |= __builtin_add_overflow(sum[i], part[i], &sum[i]);
  }
  sum[DIGITS] |= part[DIGITS];
}

void weft_exact_sums_add(uint64_t *words, const uint64_t *part, uint32_t count) {
  for (uint32_t w = 0; w < count; w += WEFT_SUM_WORDS_) add_sums(words + w, part + w);
}

static void add_rows(bool weighted, uint64_t *words, const uint64_t *part, uint32_t rows) {
  if (weighted)
    weft_exact_sums_add(words, part, rows);
  else
    for (uint32_t r = 0; r < rows; r++) words[r] += part[r];
}

void weft_histograms_add(const weft_binning *binning, uint64_t *words, const uint64_t *part) {
  add_rows(binning->weighted, words, part, weft_binning_rows(binning));
}

weft_status weft_histogram_project(const weft_binning *binning, const uint64_t *words,
                                   uint32_t axis, uint64_t **projected) {
  const size_t width = binning->weighted ? WEFT_WEIGHT_ROWS : 1;
  const uint32_t size = weft_axis_size(&binning->axes[axis]);
  uint32_t stride = 1;
  for (uint32_t a = axis + 1; a < weft_axis_count(binning); a++)
    stride *= weft_axis_size(&binning->axes[a]);
  WEFT_TRY(WEFT_NEW(*projected, size * width));
  for (uint32_t bin = 0, bins = weft_bin_count(binning); bin < bins; bin++)
    add_rows(binning->weighted, *projected + bin / stride % size * width, words + bin * width,
             width);
  return WEFT_OK;
}

static bool sums_differ(const uint64_t *a, const uint64_t *b, double tolerance) {
  const double x = round_sum(a), y = round_sum(b);
  if (x == y || (isnan(x) && isnan(y))) return false;
  return !isfinite(x - y) || fabs(x - y) > tolerance * fmax(fabs(x), fabs(y));
}

/* Begins the text with the bin's name, and returns its length. */
static int name_bin(const weft_binning *binning, uint32_t bin, char *text, size_t size) {
  int length = snprintf(text, size, "bin");
  for (uint32_t a = 0, stride = weft_bin_count(binning); a < weft_axis_count(binning); a++) {
    char name[WEFT_BIN_TEXT];
    stride /= weft_axis_size(&binning->axes[a]);
    weft_bin_print(&binning->axes[a], bin / stride, name);
    bin %= stride;
    length += snprintf(text + length, size - length, "%s %.40s", a ? " by" : "", name);
  }
  return length;
}

bool weft_histograms_differ(const weft_binning *binning, const uint64_t *a, const uint64_t *b,
                            double tolerance, weft_difference *difference) {
  const uint32_t rows = weft_binning_rows(binning), step = binning->weighted ? WEFT_SUM_WORDS_ : 1;
  uint32_t r = 0;
  while (r < rows && !(binning->weighted ? sums_differ(a + r, b + r, tolerance) : a[r] != b[r]))
    r += step;
  if (r == rows) return false;

  difference->event = 0;
  const uint32_t bin = binning->weighted ? r / WEFT_WEIGHT_ROWS : r;
  const int named = name_bin(binning, bin, difference->text, sizeof difference->text);
  char *rest = difference->text + named;
  const size_t size = sizeof difference->text - named;
  if (binning->weighted)
    snprintf(rest, size, ", sum of %s: %.17g against %.17g",
             r % WEFT_WEIGHT_ROWS ? "squares" : "weights", round_sum(a + r), round_sum(b + r));
  else
    snprintf(rest, size, ": %" PRIu64 " against %" PRIu64, a[r], b[r]);
  return true;
}
