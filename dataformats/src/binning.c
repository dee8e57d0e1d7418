/* Checking, copying, matching and printing the axes of histograms. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <weft/internal/histograms.h>

uint32_t weft_axis_count(const weft_binning *binning) {
  uint32_t count = WEFT_MAX_AXES;
  for (; count > 1; count--) {
    const weft_axis *last = &binning->axes[count - 1];
    if (last->bins || last->edges || last->categories || last->label || last->low != last->high)
      break;
  }
  return count;
}

uint32_t weft_bin_count(const weft_binning *binning) {
  uint32_t count = 1;
  for (uint32_t a = 0; a < weft_axis_count(binning); a++)
    count *= weft_axis_size(&binning->axes[a]);
  return count;
}

static int compare_integers(const void *a, const void *b) {
  const int64_t *x = a, *y = b;
  return (*x > *y) - (*x < *y);
}

/* boost-histogram holds a category in an int. */
static weft_status check_categories(const weft_axis *axis) {
  int64_t *sorted;
  WEFT_TRY(WEFT_NEW(sorted, axis->bins));
  memcpy(sorted, axis->categories, axis->bins * sizeof *sorted);
  qsort(sorted, axis->bins, sizeof *sorted, compare_integers);
  weft_status status = WEFT_OK;
  for (uint32_t i = 0; i < axis->bins && status == WEFT_OK; i++) {
    if (sorted[i] < INT32_MIN || sorted[i] > INT32_MAX)
      status =
          weft_fail(WEFT_ERROR_CONFIG, "its category %" PRId64 " is beyond 32 bits", sorted[i]);
    else if (i > 0 && sorted[i] == sorted[i - 1])
      status = weft_fail(WEFT_ERROR_CONFIG, "it has the category %" PRId64 " twice", sorted[i]);
  }
  free(sorted);
  return status;
}

static weft_status check_axis(const weft_axis *axis) {
  if (axis->bins == 0 || axis->bins > WEFT_MAX_ROWS)
    return weft_fail(WEFT_ERROR_CONFIG, "it cannot have %u bins", axis->bins);
  if (!!axis->edges + !!axis->categories + (axis->low != 0 || axis->high != 0) > 1)
    return weft_fail(WEFT_ERROR_CONFIG, "it takes only one of a range, edges and categories");
  if (axis->categories) return check_categories(axis);
  if (axis->edges) {
    for (uint32_t i = 0; i < axis->bins; i++)
      if (!(axis->edges[i] < axis->edges[i + 1]))
        return weft_fail(WEFT_ERROR_CONFIG, "its edges must rise, but %g is followed by %g",
                         axis->edges[i], axis->edges[i + 1]);
    return WEFT_OK;
  }
  if (axis->low < axis->high && isfinite(axis->bins * (axis->high - axis->low))) return WEFT_OK;
  return weft_fail(WEFT_ERROR_CONFIG, "its range must rise and be finite, but is from %g to %g",
                   axis->low, axis->high);
}

weft_status weft_binning_check(const weft_binning *binning) {
  const uint32_t most = WEFT_MAX_ROWS / 2 / (binning->weighted ? WEFT_WEIGHT_ROWS : 1);
  uint64_t bins = 1;
  for (uint32_t a = 0; a < weft_axis_count(binning); a++) {
    WEFT_TRY(weft_explain(check_axis(&binning->axes[a]), "axis %u", a));
    bins *= weft_axis_size(&binning->axes[a]);
    if (bins > most)
      return weft_fail(WEFT_ERROR_CONFIG, "it has over %u bins, with underflow and overflow", most);
  }
  return WEFT_OK;
}

static const void *duplicate(arena *memory, const void *from, size_t bytes) {
  void *copy = from ? arena_alloc(memory, bytes, 1) : NULL;
  return copy ? memcpy(copy, from, bytes) : NULL;
}

weft_status weft_binning_copy(arena *memory, const weft_binning *from, const weft_binning **copy) {
  weft_binning *made;
  WEFT_TRY(ARENA_NEW(memory, made, 1));
  *made = *from;
  for (weft_axis *axis = made->axes; axis < made->axes + weft_axis_count(from); axis++) {
    axis->label = arena_print(memory, "%s", axis->label ? axis->label : "");
    axis->unit = arena_print(memory, "%s", axis->unit ? axis->unit : "");
    axis->edges = duplicate(memory, axis->edges, (axis->bins + 1) * sizeof *axis->edges);
    axis->categories = duplicate(memory, axis->categories, axis->bins * sizeof *axis->categories);
  }
  *copy = made;
  return weft_allocated(!memory->starved);
}

static const char *kind_of(const weft_axis *axis) {
  return axis->categories ? "categories" : axis->edges ? "edges" : "equal bins";
}

#define MATCH(condition, ...)                                                                      \
  do {                                                                                             \
    if (!(condition)) return weft_fail(WEFT_ERROR_DATA, __VA_ARGS__);                              \
  } while (0)

static weft_status match_axes(const weft_axis *a, const weft_axis *b) {
  MATCH(strcmp(kind_of(a), kind_of(b)) == 0, "%s against %s", kind_of(a), kind_of(b));
  MATCH(a->bins == b->bins, "%u bins against %u", a->bins, b->bins);
  MATCH(a->low == b->low && a->high == b->high, "%.17g to %.17g against %.17g to %.17g", a->low,
        a->high, b->low, b->high);
  for (uint32_t i = 0; a->edges && b->edges && i <= a->bins; i++)
    MATCH(a->edges[i] == b->edges[i], "the edge %.17g against %.17g", a->edges[i], b->edges[i]);
  for (uint32_t i = 0; a->categories && b->categories && i < a->bins; i++)
    MATCH(a->categories[i] == b->categories[i], "the category %" PRId64 " against %" PRId64,
          a->categories[i], b->categories[i]);
  MATCH(strcmp(a->label, b->label) == 0, "the label '%s' against '%s'", a->label, b->label);
  MATCH(strcmp(a->unit, b->unit) == 0, "the unit '%s' against '%s'", a->unit, b->unit);
  return WEFT_OK;
}

weft_status weft_binnings_match(const weft_binning *a, const weft_binning *b) {
  const uint32_t count = weft_axis_count(a);
  MATCH(count == weft_axis_count(b), "%u axes against %u", count, weft_axis_count(b));
  MATCH(a->weighted == b->weighted, "only one is weighted");
  for (uint32_t i = 0; i < count; i++)
    WEFT_TRY(weft_explain(match_axes(&a->axes[i], &b->axes[i]), "axis %u differs", i));
  return WEFT_OK;
}

static double edge_at(const weft_axis *axis, uint32_t i) {
  return axis->edges ? axis->edges[i] : axis->low + (axis->high - axis->low) * i / axis->bins;
}

void weft_bin_print(const weft_axis *axis, uint32_t index, char text[WEFT_BIN_TEXT]) {
  if (index == weft_axis_size(axis) - 1)
    snprintf(text, WEFT_BIN_TEXT, "overflow");
  else if (axis->categories)
    snprintf(text, WEFT_BIN_TEXT, "%" PRId64, axis->categories[index]);
  else if (index == 0)
    snprintf(text, WEFT_BIN_TEXT, "underflow");
  else
    snprintf(text, WEFT_BIN_TEXT, "[%.10g, %.10g)", edge_at(axis, index - 1), edge_at(axis, index));
}
