#include "kernels.h"

#include <weft/module.h>
#include <weft/per_event.h>

typedef struct {
  pixel_digis_port digis, quiet;
  pixel_bitmap_port noisy;
} dropper;

static weft_status produce(weft_context *ctx) {
  const dropper *self = weft_self(ctx);
  pixel_digis digis;
  pixel_bitmap noisy;
  bool *keep;
  WEFT_TRY(weft_get(ctx, self->digis, &digis));
  WEFT_TRY(weft_get(ctx, self->noisy, &noisy));
  WEFT_TRY(weft_scratch(ctx, digis.capacity, &keep));
  WEFT_TRY(WEFT_LAUNCH(weft_stream_of(ctx), find_quiet, weft_groups_for(digis.capacity), digis,
                       noisy, keep));
  return weft_compact(ctx, self->quiet, self->digis, keep);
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
    .device.produce = produce,
};
