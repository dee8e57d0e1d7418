#include "adc_kernels.h"

#include <weft/module.h>

typedef struct {
  pixel_digis_port digis;
  weft_port *bins;
} adc_histogram;

static const weft_field fields[] = {
    WEFT_INPUT(adc_histogram, digis, pixel_digis, WEFT_ROWS, "the pixels that were hit"),
    WEFT_HISTOGRAM(adc_histogram, bins, "the digis", {.bins = 32, .high = 256, .label = "ADC"}),
    {0},
};

static weft_status consume(weft_context *ctx) {
  const adc_histogram *self = weft_self(ctx);
  pixel_digis digis;
  weft_histogram_out bins;
  WEFT_TRY(weft_get(ctx, self->digis, &digis));
  WEFT_TRY(weft_get_histogram(ctx, self->bins, &bins));
  return WEFT_LAUNCH(weft_stream_of(ctx), fill_adc, weft_groups_for(digis.capacity), digis, bins);
}

const weft_module_type adc_histogram_type = {
    .name = "adc_histogram",
    .help = "Counts the digis of the whole job by their ADC value.",
    .kind = WEFT_ANALYZER,
    .size = sizeof(adc_histogram),
    .fields = fields,
    .device.consume = consume,
};
