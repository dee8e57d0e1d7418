/* Conditions, a filter, an analyzer and a summary, under names that Weft may want for itself. */
#include "kernels.h"

#include <weft/module.h>

typedef struct {
  energies_port gains;
  weft_numbers factors;
  int sign;
  bool doubled;
  float offset;
} gain_table;

static weft_status provide(weft_context *ctx) {
  const gain_table *self = weft_self(ctx);
  energies_out out;
  WEFT_TRY(weft_put(ctx, self->gains, CHANNELS, &out));
  for (uint32_t c = 0; c < CHANNELS; c++) {
    double gain = self->factors.items[c % self->factors.count] * (self->doubled ? 2 : 1);
    out.energy[c] = self->sign ? gain + self->offset : gain - self->offset;
  }
  return WEFT_OK;
}

const weft_module_type gains_type = {
    .name = "gains",
    .kind = WEFT_CONDITIONS,
    .size = sizeof(gain_table),
    .fields =
        (const weft_field[]){
            WEFT_OUTPUT(gain_table, gains, energies, WEFT_NO_EVENTS, "by channel"),
            WEFT_PARAM(gain_table, factors, "used in turn", .min = 0),
            WEFT_CHOICE(gain_table, sign, "minus|plus", "of the offset", .fallback = "plus"),
            WEFT_PARAM(gain_table, doubled, "doubles each", .fallback = "no"),
            WEFT_PARAM(gain_table, offset, "added", .optional = true, .min = -1, .max = 0),
            {0},
        },
    .host.produce = provide,
};

typedef struct {
  energies_port energies;
  weft_decisions_port pass;
  counts_port bins, total;
  double least, width;
  uint32_t needed, count;
} analysis;

static weft_status select_events(weft_context *ctx) {
  const analysis *self = weft_self(ctx);
  energies in;
  weft_decisions_out out;
  WEFT_TRY(weft_get(ctx, self->energies, &in));
  WEFT_TRY(weft_put_per_event(ctx, self->pass, &out));
  return WEFT_LAUNCH(weft_stream_of(ctx), decide, in.events, in, self->least, self->needed,
                     out.pass);
}

const weft_module_type select_type = {
    .name = "select",
    .kind = WEFT_FILTER,
    .size = sizeof(analysis),
    .fields =
        (const weft_field[]){
            WEFT_OUTPUT(analysis, pass, weft_decisions, WEFT_PER_EVENT, "the decision"),
            WEFT_INPUT(analysis, energies, energies, WEFT_ROWS, "what is looked at"),
            WEFT_PARAM(analysis, least, "the energy that counts"),
            WEFT_PARAM(analysis, needed, "how many must", .fallback = "1"),
            {0},
        },
    .device.produce = select_events,
};

static weft_status size_bins(weft_context *ctx) {
  const analysis *self = weft_self(ctx);
  return weft_size_accumulator(ctx, self->bins, weft_given(ctx, "count") ? self->count : 10);
}

static weft_status fill_on_device(weft_context *ctx) {
  const analysis *self = weft_self(ctx);
  energies in;
  counts_out bins;
  WEFT_TRY(weft_get(ctx, self->energies, &in));
  WEFT_TRY(weft_accumulate(ctx, self->bins, &bins));
  return WEFT_LAUNCH(weft_stream_of(ctx), fill_bins, weft_groups_for(in.capacity), in, self->width,
                     bins);
}

static weft_status fill_event(weft_context *ctx) {
  const analysis *self = weft_self(ctx);
  energies in;
  counts_out bins;
  WEFT_TRY(weft_get(ctx, self->energies, &in));
  WEFT_TRY(weft_accumulate(ctx, self->bins, &bins));
  for (uint32_t row = 0; row < weft_rows(in); row++) {
    uint32_t bin = (uint32_t)(in.energy[row] / self->width);
    if (bin < bins.capacity) bins.count[bin]++;
  }
  return WEFT_OK;
}

const weft_module_type histogram_type = {
    .name = "histogram",
    .kind = WEFT_ANALYZER,
    .size = sizeof(analysis),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(analysis, energies, energies, WEFT_ROWS, "what is counted"),
            WEFT_ACCUMULATOR(analysis, bins, counts, "a row per bin"),
            WEFT_PARAM(analysis, width, "of a bin", .fallback = "8"),
            WEFT_PARAM(analysis, count, "how many bins", .optional = true),
            {0},
        },
    .create = size_bins,
    .host.each_event = fill_event,
    .device.consume = fill_on_device,
};

static weft_status add_up(weft_context *ctx) {
  const analysis *self = weft_self(ctx);
  counts bins;
  counts_out total;
  WEFT_TRY(weft_get(ctx, self->bins, &bins));
  WEFT_TRY(weft_put(ctx, self->total, 1, &total));
  total.count[0] = 0;
  for (uint32_t bin = 0; bin < weft_rows(bins); bin++) total.count[0] += bins.count[bin];
  return WEFT_OK;
}

const weft_module_type sum_type = {
    .name = "sum",
    .kind = WEFT_SUMMARY,
    .size = sizeof(analysis),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(analysis, bins, counts, WEFT_NO_EVENTS, "a histogram"),
            WEFT_OUTPUT(analysis, total, counts, WEFT_NO_EVENTS, "its entries"),
            {0},
        },
    .host.produce = add_up,
};
