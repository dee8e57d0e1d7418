#include "kernels.h"

#include <weft/module.h>

typedef struct {
  pixel_digis_port digis, quiet;
  pixel_bitmap_port noisy;
} dropper;

static weft_status count(weft_context *ctx) {
  const dropper *self = weft_self(ctx);
  pixel_digis digis;
  pixel_bitmap noisy;
  uint32_t *counts;
  WEFT_TRY(weft_get(ctx, self->digis, &digis));
  WEFT_TRY(weft_get(ctx, self->noisy, &noisy));
  WEFT_TRY(weft_count_rows(ctx, self->quiet, self->digis, &counts));
  return WEFT_LAUNCH(weft_stream_of(ctx), count_quiet, weft_groups_for(digis.capacity), digis,
                     noisy, counts);
}

static weft_status fill(weft_context *ctx) {
  const dropper *self = weft_self(ctx);
  pixel_digis digis;
  pixel_digis_out quiet;
  const uint32_t *first;
  WEFT_TRY(weft_get(ctx, self->digis, &digis));
  WEFT_TRY(weft_put_counted(ctx, self->quiet, &quiet, &first));
  return WEFT_LAUNCH(weft_stream_of(ctx), keep_quiet, weft_groups_for(digis.capacity), digis, first,
                     quiet);
}

const weft_module_type drop_type = {
    .name = "noisy_drop",
    .help = "Drops the digis of noisy pixels.",
    .size = sizeof(dropper),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(dropper, digis, pixel_digis, WEFT_ROWS, "all digis"),
            WEFT_INPUT(dropper, noisy, pixel_bitmap, WEFT_NO_EVENTS, "the pixels to drop"),
            WEFT_OUTPUT(dropper, quiet, pixel_digis, WEFT_ROWS, "the others, in the same order"),
            {0},
        },
    .device = {.acquire = count, .produce = fill},
};
