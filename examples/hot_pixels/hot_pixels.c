#include "hot_kernels.h"

#include <weft/module.h>

typedef struct {
  pixel_digis_port digis;
  hot_counts_port counts;
  uint32_t threshold;
} hot_pixels;

static const weft_field fields[] = {
    WEFT_INPUT(hot_pixels, digis, pixel_digis, WEFT_ROWS, "the pixels that were hit"),
    WEFT_OUTPUT(hot_pixels, counts, hot_counts, WEFT_PER_EVENT, "how many of them are hot"),
    WEFT_PARAM(hot_pixels, threshold, "a higher ADC value is hot", .fallback = "200", .max = 255),
    {0},
};

static weft_status produce(weft_context *ctx) {
  const hot_pixels *self = weft_self(ctx);
  pixel_digis digis;
  hot_counts_out out;
  WEFT_TRY(weft_get(ctx, self->digis, &digis));
  WEFT_TRY(weft_put_per_event(ctx, self->counts, &out));
  return WEFT_LAUNCH(weft_stream_of(ctx), count_hot, digis.events, digis, self->threshold, out);
}

const weft_module_type hot_pixels_type = {
    .name = "hot_pixels",
    .help = "Counts each event's digis above a threshold.",
    .size = sizeof(hot_pixels),
    .fields = fields,
    .device.produce = produce,
};
