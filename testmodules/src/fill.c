/* Analyzers that fill histograms, and a summary of one. */
#include "common.h"
#include "fill_kernels.h"

#include <stdlib.h>

typedef struct {
  test_points_port points;
  const weft_tree *axes;
  bool weighted;
  int how;
  uint32_t delay;
  weft_port *histogram;
} filler;

/* The tests give only well-formed axes. */
static weft_status read_key(weft_context *ctx, const weft_tree *key, weft_axis *axis) {
  double *numbers;
  int64_t *integers;
  WEFT_TRY(weft_host_scratch(ctx, key->count + 3, &numbers));
  WEFT_TRY(weft_host_scratch(ctx, key->count + 1, &integers));
  for (uint32_t i = 0; i < key->count; i++) {
    numbers[i] = strtod(key->items[i].text, NULL);
    integers[i] = strtoll(key->items[i].text, NULL, 10);
  }
  if (strcmp(key->key, "label") == 0) {
    axis->label = key->text;
  } else if (strcmp(key->key, "unit") == 0) {
    axis->unit = key->text;
  } else if (strcmp(key->key, "edges") == 0) {
    axis->bins = key->count - 1;
    axis->edges = numbers;
  } else if (strcmp(key->key, "categories") == 0) {
    axis->bins = key->count;
    axis->categories = integers;
  } else {
    axis->bins = (uint32_t)integers[0];
    axis->low = numbers[1];
    axis->high = numbers[2];
  }
  return WEFT_OK;
}

static weft_status create(weft_context *ctx) {
  filler *self = weft_self(ctx);
  weft_binning binning = {.weighted = self->weighted};
  for (uint32_t a = 0; a < self->axes->count && a < WEFT_MAX_AXES; a++)
    for (uint32_t k = 0; k < self->axes->items[a].count; k++)
      WEFT_TRY(read_key(ctx, &self->axes->items[a].items[k], &binning.axes[a]));
  return weft_add_histogram(ctx, "bins", &binning, &self->histogram);
}

static weft_status on_device(weft_context *ctx) {
  const filler *self = weft_self(ctx);
  test_points in;
  weft_histogram_out histogram;
  WEFT_TRY(weft_get(ctx, self->points, &in));
  WEFT_TRY(weft_get_histogram(ctx, self->histogram, &histogram));
  WEFT_TRY(queue_delay(ctx, self->delay));
  for (int left = self->how == FILL_TWICE_ON_DEVICE ? 2 : 1; left > 0; left--)
    WEFT_TRY(WEFT_LAUNCH(weft_stream_of(ctx), fill_points, weft_groups_for(in.capacity), in,
                         self->how, histogram));
  return WEFT_OK;
}

static weft_status on_host(weft_context *ctx) {
  const filler *self = weft_self(ctx);
  test_points in;
  weft_histogram_out histogram;
  WEFT_TRY(weft_get(ctx, self->points, &in));
  WEFT_TRY(weft_get_histogram(ctx, self->histogram, &histogram));
  for (uint32_t r = 0; r < in.capacity; r++) fill_point(histogram, in, r, self->how);
  return queue_delay(ctx, self->delay);
}

const weft_module_type fill_type = {
    .name = "test_fill",
    .help = "Fills a histogram with any axes, on the host or a device.",
    .kind = WEFT_ANALYZER,
    .size = sizeof(filler),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(filler, points, test_points, WEFT_ROWS, "a column for each axis"),
            WEFT_PARAM(filler, axes, "a map for each: bins, edges or categories; label; unit"),
            WEFT_PARAM(filler, weighted, "whether to use the weights", .fallback = "false"),
            WEFT_CHOICE(filler, how, "rightly|two_axes|with_weight|twice_on_device",
                        "or a mistake to make", .fallback = "rightly"),
            DELAY_PARAM(filler),
            {0},
        },
    .create = create,
    .host.consume = on_host,
    .device.consume = on_device,
    .unordered = true,
};

typedef struct {
  pixel_digis_port digis;
  bool weighted;
  weft_port *counts, *weights;
} adc_filler;

static weft_status fill_adc(weft_context *ctx) {
  const adc_filler *self = weft_self(ctx);
  pixel_digis digis;
  weft_histogram_out histogram;
  WEFT_TRY(weft_get(ctx, self->digis, &digis));
  WEFT_TRY(weft_get_histogram(ctx, self->weighted ? self->weights : self->counts, &histogram));
  const uint32_t groups = weft_groups_for(digis.capacity);
  return self->weighted ? WEFT_LAUNCH(weft_stream_of(ctx), weigh_adc, groups, digis, histogram)
                        : WEFT_LAUNCH(weft_stream_of(ctx), count_adc, groups, digis, histogram);
}

const weft_module_type adc_type = {
    .name = "test_adc",
    .help = "Fills one of its two histograms with the ADC values of digis.",
    .kind = WEFT_ANALYZER,
    .size = sizeof(adc_filler),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(adc_filler, digis, pixel_digis, WEFT_ROWS, "the pixels that were hit"),
            WEFT_PARAM(adc_filler, weighted, "which one", .fallback = "false"),
            WEFT_HISTOGRAM(adc_filler, counts, "the digis", {100, 0, 256, "ADC"}),
            WEFT_WEIGHTED_HISTOGRAM(adc_filler, weights, "with the weight 0.01 * col - 0.7",
                                    {100, 0, 256, "ADC"}),
            {0},
        },
    .device.consume = fill_adc,
};

#define SUM_COLUMNS(X) X(double, weights) X(double, squares)
WEFT_TABLE(test_sums, SUM_COLUMNS);

typedef struct {
  weft_weights_port histogram;
  test_sums_port sums;
} lister;

static weft_status list_sums(weft_context *ctx) {
  const lister *self = weft_self(ctx);
  weft_weights histogram;
  test_sums_out out;
  WEFT_TRY(weft_get(ctx, self->histogram, &histogram));
  WEFT_TRY(weft_put(ctx, self->sums, histogram.capacity / WEFT_WEIGHT_ROWS, &out));
  for (uint32_t bin = 0; bin < out.capacity; bin++) {
    out.weights[bin] = weft_sum_of_weights(histogram, bin);
    out.squares[bin] = weft_sum_of_squares(histogram, bin);
  }
  return WEFT_OK;
}

const weft_module_type sums_type = {
    .name = "test_sums",
    .help = "Lists the sums of a weighted histogram at the end of the job.",
    .kind = WEFT_SUMMARY,
    .size = sizeof(lister),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(lister, histogram, weft_weights, WEFT_NO_EVENTS, "what to list"),
            WEFT_OUTPUT(lister, sums, test_sums, WEFT_NO_EVENTS, "a row per bin"),
            {0},
        },
    .host.produce = list_sums,
};
