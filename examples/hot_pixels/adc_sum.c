#include "adc_sum.h"

#include <weft/module.h>

typedef struct {
  pixel_digis_port digis;
  adc_sums_port sums;
} adc_sum;

static const weft_field fields[] = {
    WEFT_INPUT(adc_sum, digis, pixel_digis, WEFT_ROWS, "the pixels that were hit"),
    WEFT_OUTPUT(adc_sum, sums, adc_sums, WEFT_PER_EVENT, "the sum of their ADC values"),
    {0},
};

static weft_status produce(weft_context *ctx) {
  const adc_sum *self = weft_self(ctx);
  pixel_digis digis;
  adc_sums_out out;
  WEFT_TRY(weft_get(ctx, self->digis, &digis));
  WEFT_TRY(weft_put_per_event(ctx, self->sums, &out));
  return adc_sum_launch(weft_stream_of(ctx), digis, out);
}

const weft_module_type adc_sum_type = {
    .name = "adc_sum",
    .help = "Adds up each event's ADC values, with a kernel written in CUDA.",
    .size = sizeof(adc_sum),
    .fields = fields,
    .device.produce = produce,
    .backends = WEFT_ON_CUDA,
};
