/* Histograms for `weft inspect`: drawn with a line for each bin, or as JSON. */
#include "format.h"
#include "inspect.h"

#include <inttypes.h>
#include <math.h>
#include <weft/internal/histograms.h>

enum { BAR_COLUMNS = 40 };

static double value_at(bool weighted, const uint64_t *words, uint32_t bin) {
  return weighted ? weft_sum_of_weights((weft_weights){.word = words}, bin) : (double)words[bin];
}

static void print_axis(const char *before, const weft_axis *axis, const char *after) {
  char range[64] = "";
  if (!axis->categories)
    snprintf(range, sizeof range, " from %.10g to %.10g", axis->edges ? axis->edges[0] : axis->low,
             axis->edges ? axis->edges[axis->bins] : axis->high);
  format_line(stdout, "%s%s%s%s%s: %u %s%s%s", before, *axis->label ? axis->label : "axis",
              *axis->unit ? " [" : "", axis->unit, *axis->unit ? "]" : "", axis->bins,
              axis->categories ? "categories" : "bins", range, after);
}

static void print_title(const weft_result *histogram) {
  format_line(stdout, "/histograms/%s: %s of %s", histogram->name,
              histogram->binning->weighted ? "weights" : "counts", histogram->origin);
}

void histogram_print_brief(const weft_result *histogram) {
  print_title(histogram);
  for (uint32_t a = 0; a < weft_axis_count(histogram->binning); a++)
    print_axis("    ", &histogram->binning->axes[a], "");
}

static void draw(const weft_axis *axis, bool weighted, const uint64_t *words) {
  const uint32_t size = weft_axis_size(axis);
  char name[WEFT_BIN_TEXT], content[64];
  double greatest = 0;
  int name_width = 0;
  for (uint32_t bin = 0; bin < size; bin++) {
    double value = value_at(weighted, words, bin);
    if (isfinite(value)) greatest = fmax(greatest, fabs(value));
    weft_bin_print(axis, bin, name);
    name_width = WEFT_MAX(name_width, (int)strlen(name));
  }
  for (uint32_t bin = 0; bin < size; bin++) {
    double value = value_at(weighted, words, bin);
    weft_bin_print(axis, bin, name);
    if (weighted)
      snprintf(content, sizeof content, "%12.6g +- %-9.3g", value,
               sqrt(weft_sum_of_squares((weft_weights){.word = words}, bin)));
    else
      snprintf(content, sizeof content, "%12" PRIu64, words[bin]);
    printf("  %-*s %s |", name_width, name, content);
    int length =
        isfinite(value) && value != 0 ? (int)ceil(fabs(value) / greatest * BAR_COLUMNS) : 0;
    for (int i = 0; i < length; i++) putchar(value < 0 ? '-' : '#');
    putchar('\n');
  }
}

static weft_status draw_axes(const weft_result *histogram) {
  const weft_binning *binning = histogram->binning;
  const uint32_t axes = weft_axis_count(binning);
  print_title(histogram);
  for (uint32_t a = 0; a < axes; a++) {
    uint64_t *words;
    WEFT_TRY(weft_histogram_project(binning, weft_words_of(&histogram->table), a, &words));
    putchar('\n');
    print_axis("", &binning->axes[a], axes > 1 ? ", summed over the other axes" : "");
    draw(&binning->axes[a], binning->weighted, words);
    free(words);
  }
  return WEFT_OK;
}

/* JSON has no numbers that are not finite. */
static json_t *number_json(double value) {
  if (isfinite(value)) return json_real(value);
  return json_string(isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
}

static json_t *axis_json(const weft_axis *axis) {
  json_t *object = json_pack("{so so sI}", "label", format_json_text(axis->label), "unit",
                             format_json_text(axis->unit), "bins", (json_int_t)axis->bins);
  if (!axis->edges && !axis->categories) {
    json_object_set_new(object, "low", json_real(axis->low));
    json_object_set_new(object, "high", json_real(axis->high));
    return object;
  }
  json_t *list = json_array();
  for (uint32_t i = 0; i < weft_axis_size(axis) - 1; i++)
    json_array_append_new(list, axis->edges ? number_json(axis->edges[i])
                                            : json_integer(axis->categories[i]));
  json_object_set_new(object, axis->edges ? "edges" : "categories", list);
  return object;
}

json_t *histogram_json_brief(const weft_result *histogram) {
  json_t *axes = json_array();
  for (uint32_t a = 0; a < weft_axis_count(histogram->binning); a++)
    json_array_append_new(axes, axis_json(&histogram->binning->axes[a]));
  return json_pack("{so so sb so}", "name", format_json_text(histogram->name), "origin",
                   format_json_text(histogram->origin), "weighted", histogram->binning->weighted,
                   "axes", axes);
}

static json_t *histogram_json(const weft_result *histogram) {
  const bool weighted = histogram->binning->weighted;
  const weft_weights table = {.word = weft_words_of(&histogram->table)};
  json_t *values = json_array(), *variances = weighted ? json_array() : NULL;
  for (uint32_t bin = 0, bins = weft_bin_count(histogram->binning); bin < bins; bin++) {
    json_array_append_new(values, weighted ? number_json(weft_sum_of_weights(table, bin))
                                           : json_integer((json_int_t)table.word[bin]));
    if (weighted) json_array_append_new(variances, number_json(weft_sum_of_squares(table, bin)));
  }
  json_t *object = histogram_json_brief(histogram);
  json_object_set_new(object, "values", values);
  if (weighted) json_object_set_new(object, "variances", variances);
  return object;
}

weft_status inspect_histogram(weft_store *store, const char *name, bool json) {
  weft_results results;
  WEFT_TRY(weft_store_results(store, &results));
  weft_nearest nearest = {.name = name};
  for (const weft_result *it = results.items; it < results.items + results.count; it++) {
    if (!it->binning) continue;
    if (strcmp(it->name, name) == 0)
      return json ? format_json(stdout, histogram_json(it)) : draw_axes(it);
    weft_nearest_offer(&nearest, it->name);
  }
  const weft_store_view file = weft_store_view_of(store);
  return weft_fail(WEFT_ERROR_CONFIG, "%s has no histogram '%s'%s", file.path, name,
                   file.unclosed ? "; they are written when its job ends" : nearest.hint);
}
