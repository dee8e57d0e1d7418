#include "adc_kernels.h"

#include <weft/module.h>

typedef struct {
  pixel_digis_port digis;
  adc_bins_port bins;
} adc_histogram;

static const weft_field fields[] = {
    WEFT_INPUT(adc_histogram, digis, pixel_digis, WEFT_ROWS, "the pixels that were hit"),
    WEFT_ACCUMULATOR(adc_histogram, bins, adc_bins, "a row for each ADC value"),
    {0},
};

static weft_status create(weft_context *ctx) {
  const adc_histogram *self = weft_self(ctx);
  return weft_size_accumulator(ctx, self->bins, ADC_VALUES);
}

static weft_status consume(weft_context *ctx) {
  const adc_histogram *self = weft_self(ctx);
  pixel_digis digis;
  adc_bins_out bins;
  WEFT_TRY(weft_get(ctx, self->digis, &digis));
  WEFT_TRY(weft_accumulate(ctx, self->bins, &bins));
  return WEFT_LAUNCH(weft_stream_of(ctx), fill_adc_bins, digis.events, digis, bins);
}

const weft_module_type adc_histogram_type = {
    .name = "adc_histogram",
    .help = "Counts the digis of the whole job by their ADC value.",
    .kind = WEFT_ANALYZER,
    .size = sizeof(adc_histogram),
    .fields = fields,
    .create = create,
    .device.consume = consume,
};
