/* An analyzer with an accumulator, and a summary of that. */
#include "common.h"

typedef struct {
  test_values_port input, counts, total;
  uint32_t bins;
} histogram;

static weft_status create(weft_context *ctx) {
  const histogram *self = weft_self(ctx);
  return weft_size_accumulator(ctx, self->counts, self->bins);
}

static weft_status on_device(weft_context *ctx) {
  const histogram *self = weft_self(ctx);
  weft_events events;
  test_values in;
  test_values_out counts;
  WEFT_TRY(weft_get_events(ctx, &events));
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_accumulate(ctx, self->counts, &counts));
  return WEFT_LAUNCH(weft_stream_of(ctx), fill_bins, weft_groups_for(in.events), events, in,
                     counts);
}

static weft_status each_event(weft_context *ctx) {
  const histogram *self = weft_self(ctx);
  test_values in;
  test_values_out counts;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_accumulate(ctx, self->counts, &counts));
  counts.value[in.value[0] % self->bins]++;
  return WEFT_OK;
}

const weft_module_type histogram_type = {
    .name = "test_histogram",
    .help = "Counts the events by input % bins, on the host or a device.",
    .kind = WEFT_ANALYZER,
    .size = sizeof(histogram),
    .fields =
        (const weft_field[]){
            VALUES_IN(histogram),
            WEFT_ACCUMULATOR(histogram, counts, test_values, "a row per bin"),
            WEFT_PARAM(histogram, bins, "how many", .fallback = "8", .min = 1),
            {0},
        },
    .create = create,
    .host.each_event = each_event,
    .device.consume = on_device,
    .checks_passed = true,
};

static weft_status summarize(weft_context *ctx) {
  const histogram *self = weft_self(ctx);
  test_values counts;
  test_values_out total;
  WEFT_TRY(weft_get(ctx, self->counts, &counts));
  WEFT_TRY(weft_put(ctx, self->total, 1, &total));
  total.value[0] = 0;
  for (uint32_t r = 0; r < counts.capacity; r++) total.value[0] += counts.value[r];
  return WEFT_OK;
}

const weft_module_type total_type = {
    .name = "test_total",
    .help = "Adds up a histogram at the end of the job.",
    .kind = WEFT_SUMMARY,
    .size = sizeof(histogram),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(histogram, counts, test_values, WEFT_NO_EVENTS, "the histogram"),
            WEFT_OUTPUT(histogram, total, test_values, WEFT_NO_EVENTS, "one row"),
            {0},
        },
    .host.produce = summarize,
};
