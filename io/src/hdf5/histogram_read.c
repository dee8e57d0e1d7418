#include "histograms.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <weft/internal/histograms.h>

/* All of a dataset of any shape, as values of 8 bytes. It must have `*count`, unless that is 0. */
static weft_status read_dataset(hid_t group, const char *path, hid_t type, arena *memory,
                                uint32_t *count, void **values) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t set = h5_own(&scope, H5Dopen2(group, path, H5P_DEFAULT));
  check_self_contained(&scope, h5_own(&scope, H5Dget_create_plist(set)));
  const int64_t found = H5Sget_simple_extent_npoints(h5_own(&scope, H5Dget_space(set)));
  if (h5_ok(&scope, found) && (*count ? found != *count : found == 0 || found > WEFT_MAX_ROWS))
    h5_try(&scope, weft_fail(WEFT_ERROR_DATA, "it cannot have %" PRId64 " values", found));
  *count = (uint32_t)found;
  if (scope.status == WEFT_OK &&
      h5_try(&scope, weft_allocated(*values = arena_alloc(memory, *count, sizeof(uint64_t)))))
    h5_ok(&scope, H5Dread(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, *values));
  return weft_explain(h5_leave(&scope), "%s", path);
}

static weft_status read_axis(hid_t group, const char *path, arena *memory, weft_axis *axis) {
  char inner[64];
  const char *type;
  snprintf(inner, sizeof inner, "%s/metadata", path);
  WEFT_TRY(h5_get_text(group, inner, "label", memory, &axis->label));
  WEFT_TRY(h5_get_text(group, inner, "unit", memory, &axis->unit));
  if (!axis->label) axis->label = "";
  if (!axis->unit) axis->unit = "";
  WEFT_TRY(h5_get_text(group, path, "type", memory, &type));
  if (type && strcmp(type, "regular") == 0) {
    WEFT_TRY(h5_get_number(group, path, "lower", WEFT_F64, &axis->low));
    WEFT_TRY(h5_get_number(group, path, "upper", WEFT_F64, &axis->high));
    return h5_get_number(group, path, "bins", WEFT_U32, &axis->bins);
  }
  const bool has_edges = type && strcmp(type, "variable") == 0;
  if (!has_edges && !(type && strcmp(type, "category_int") == 0))
    return weft_fail(WEFT_ERROR_DATA, "%s: its type is not one that Weft writes", path);
  void *values = NULL;
  snprintf(inner, sizeof inner, "%s/%s", path, has_edges ? "edges" : "categories");
  WEFT_TRY(read_dataset(group, inner, has_edges ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64, memory,
                        &axis->bins, &values));
  axis->bins -= has_edges;
  axis->edges = has_edges ? values : NULL;
  axis->categories = has_edges ? NULL : values;
  return WEFT_OK;
}

static weft_status read_binning(hid_t group, arena *memory, weft_binning *binning) {
  const char *storage_type;
  WEFT_TRY(h5_get_text(group, "storage", "type", memory, &storage_type));
  binning->weighted = storage_type && strcmp(storage_type, "weighted") == 0;
  if (!binning->weighted && !(storage_type && strcmp(storage_type, "int") == 0))
    return weft_fail(WEFT_ERROR_DATA, "its storage is not one that Weft writes");
  for (uint32_t a = 0; a < WEFT_MAX_AXES; a++) {
    char path[32];
    snprintf(path, sizeof path, "ref_axes/axis_%u", a);
    if (!h5_exists(group, path)) break;
    WEFT_TRY(read_axis(group, path, memory, &binning->axes[a]));
  }
  weft_status status = weft_binning_check(binning);
  return status == WEFT_ERROR_CONFIG ? WEFT_ERROR_DATA : status;
}

/* Weft goes by the exact sums and other programs by the rounded ones, so they must agree. */
static weft_status check_rounded(hid_t group, const char *path, arena *memory, weft_weights table,
                                 double (*sum_of)(weft_weights, uint32_t)) {
  uint32_t bins = table.capacity / WEFT_WEIGHT_ROWS;
  void *values = NULL;
  WEFT_TRY(read_dataset(group, path, H5T_NATIVE_DOUBLE, memory, &bins, &values));
  const double *stored = values;
  for (uint32_t bin = 0; stored && bin < bins; bin++) {
    const double sum = sum_of(table, bin);
    if (sum != stored[bin] && !(isnan(sum) && isnan(stored[bin])))
      return weft_fail(WEFT_ERROR_DATA, "%s does not match weft_exact", path);
  }
  return WEFT_OK;
}

static weft_status read_contents(hid_t group, arena *memory, weft_result *result) {
  weft_binning *binning;
  WEFT_TRY(ARENA_NEW(memory, binning, 1));
  WEFT_TRY(read_binning(group, memory, binning));
  result->binning = binning;
  weft_table *table = &result->table;
  *table = (weft_table){weft_binning_schema(binning), WEFT_NO_EVENTS,
                        .capacity = weft_binning_rows(binning)};
  WEFT_TRY(ARENA_NEW(memory, table->columns, 1));
  WEFT_TRY(read_dataset(group, binning->weighted ? "weft_exact" : "storage/values",
                        H5T_NATIVE_UINT64, memory, &table->capacity, &table->columns[0].values));
  if (!binning->weighted) return WEFT_OK;
  const weft_weights exact = {.capacity = table->capacity, .word = weft_words_of(table)};
  WEFT_TRY(check_rounded(group, "storage/values", memory, exact, weft_sum_of_weights));
  return check_rounded(group, "storage/variances", memory, exact, weft_sum_of_squares);
}

weft_status histogram_read(hid_t file, const char *path, arena *memory, weft_result *result) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t group = h5_own(&scope, H5Gopen2(file, path, H5P_DEFAULT));
  if (scope.status == WEFT_OK) h5_try(&scope, read_contents(group, memory, result));
  return weft_explain(h5_leave(&scope), "%s", path);
}
