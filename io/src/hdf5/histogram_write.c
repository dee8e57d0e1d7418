#include "histograms.h"

#include <stdio.h>
#include <weft/internal/histograms.h>

enum { LEAST_COMPRESSED = 1000 };

typedef struct {
  int rank;
  hsize_t sizes[WEFT_MAX_AXES];
} shape;

static hsize_t values_in(const shape *it) {
  hsize_t count = 1;
  for (int d = 0; d < it->rank; d++) count *= it->sizes[d];
  return count;
}

static weft_status write_dataset(hid_t group, const char *path, hid_t type, shape whole,
                                 const void *values, bool compress) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t space = h5_own(&scope, H5Screate_simple(whole.rank, whole.sizes, NULL));
  hid_t creation = h5_own(&scope, H5Pcreate(H5P_DATASET_CREATE));
  if (compress && values_in(&whole) >= LEAST_COMPRESSED) {
    shape chunk = whole;
    for (int d = 0; d < chunk.rank; d++)
      while (chunk.sizes[d] > 1 && values_in(&chunk) > DEFAULT_CHUNK_ROWS) chunk.sizes[d] /= 2;
    h5_ok(&scope, H5Pset_chunk(creation, chunk.rank, chunk.sizes));
    h5_ok(&scope, H5Pset_deflate(creation, 1));
  }
  hid_t links = h5_link_options(&scope);
  hid_t set = h5_own(&scope, H5Dcreate2(group, path, type, space, links, creation, H5P_DEFAULT));
  h5_ok(&scope, H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
  /* Closing it would write the values too, but could leave a handle behind if that failed. */
  h5_ok(&scope, H5Dflush(set));
  return h5_leave(&scope);
}

/* As h5py stores a bool. */
static weft_status set_flag(hid_t group, const char *name, int8_t value) {
  h5_scope scope;
  h5_enter(&scope);
  hid_t type = h5_own(&scope, H5Tenum_create(H5T_NATIVE_INT8));
  h5_ok(&scope, H5Tenum_insert(type, "FALSE", &(int8_t){0}));
  h5_ok(&scope, H5Tenum_insert(type, "TRUE", &(int8_t){1}));
  hid_t space = h5_own(&scope, H5Screate(H5S_SCALAR));
  hid_t flag = h5_own(&scope, H5Acreate2(group, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
  h5_ok(&scope, H5Awrite(flag, type, &value));
  return h5_leave(&scope);
}

static weft_status describe_axis(hid_t group, const weft_axis *axis, bool compress) {
  if (*axis->label) WEFT_TRY(h5_set_text(group, "metadata", "label", axis->label));
  if (*axis->unit) WEFT_TRY(h5_set_text(group, "metadata", "unit", axis->unit));
  if (axis->categories) {
    WEFT_TRY(h5_set_text(group, ".", "type", "category_int"));
    WEFT_TRY(set_flag(group, "flow", true));
    return write_dataset(group, "categories", H5T_NATIVE_INT64, (shape){1, {axis->bins}},
                         axis->categories, compress);
  }
  WEFT_TRY(h5_set_text(group, ".", "type", axis->edges ? "variable" : "regular"));
  WEFT_TRY(set_flag(group, "underflow", true));
  WEFT_TRY(set_flag(group, "overflow", true));
  WEFT_TRY(set_flag(group, "circular", false));
  if (axis->edges)
    return write_dataset(group, "edges", H5T_NATIVE_DOUBLE, (shape){1, {axis->bins + 1}},
                         axis->edges, compress);
  WEFT_TRY(h5_set_number(group, ".", "lower", WEFT_F64, &axis->low));
  WEFT_TRY(h5_set_number(group, ".", "upper", WEFT_F64, &axis->high));
  return h5_set_number(group, ".", "bins", WEFT_I64, &(int64_t){axis->bins});
}

static weft_status write_axis(hid_t histogram, uint32_t index, const weft_axis *axis, bool compress,
                              hobj_ref_t *reference) {
  char path[32];
  snprintf(path, sizeof path, "ref_axes/axis_%u", index);
  h5_scope scope;
  h5_enter(&scope);
  hid_t links = h5_link_options(&scope);
  hid_t group = h5_own(&scope, H5Gcreate2(histogram, path, links, H5P_DEFAULT, H5P_DEFAULT));
  h5_own(&scope, H5Gcreate2(group, "metadata", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  if (h5_ok(&scope, H5Rcreate(reference, group, ".", H5R_OBJECT, H5I_INVALID_HID)))
    h5_try(&scope, describe_axis(group, axis, compress));
  return h5_leave(&scope);
}

static weft_status write_rounded(hid_t group, const char *path, shape bins, weft_weights table,
                                 double (*sum_of)(weft_weights, uint32_t), bool compress) {
  const uint32_t count = values_in(&bins);
  double *sums;
  WEFT_TRY(WEFT_NEW(sums, count));
  for (uint32_t bin = 0; bin < count; bin++) sums[bin] = sum_of(table, bin);
  weft_status status = write_dataset(group, path, H5T_NATIVE_DOUBLE, bins, sums, compress);
  free(sums);
  return status;
}

weft_status histogram_write(hid_t group, const weft_result *result, bool compress) {
  const weft_binning *binning = result->binning;
  shape bins = {(int)weft_axis_count(binning)};
  hobj_ref_t axes[WEFT_MAX_AXES];
  for (int a = 0; a < bins.rank; a++) {
    bins.sizes[a] = weft_axis_size(&binning->axes[a]);
    WEFT_TRY(write_axis(group, a, &binning->axes[a], compress, &axes[a]));
  }
  WEFT_TRY(write_dataset(group, "axes", H5T_STD_REF_OBJ, (shape){1, {bins.rank}}, axes, false));

  const uint64_t *words = weft_words_of(&result->table);
  if (binning->weighted) {
    const weft_weights table = {.word = words};
    WEFT_TRY(write_rounded(group, "storage/values", bins, table, weft_sum_of_weights, compress));
    WEFT_TRY(write_rounded(group, "storage/variances", bins, table, weft_sum_of_squares, compress));
    /* Mostly zeros, so compressed whatever the output's setting. */
    WEFT_TRY(write_dataset(group, "weft_exact", H5T_NATIVE_UINT64,
                           (shape){3, {values_in(&bins), 2, WEFT_SUM_WORDS_}}, words, true));
  } else {
    WEFT_TRY(write_dataset(group, "storage/values", H5T_NATIVE_INT64, bins, words, compress));
  }
  WEFT_TRY(h5_set_text(group, "storage", "type", binning->weighted ? "weighted" : "int"));
  return h5_set_number(group, ".", "uhi_schema", WEFT_I64, &(int64_t){1});
}
