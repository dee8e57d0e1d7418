#include "kernels.h"

#include <math.h>
#include <weft/module.h>

typedef struct {
  tally_port hits, events;
  pixel_mask_port mask;
  double max_rate;
  uint32_t max_hits;
} finder;

static weft_status produce(weft_context *ctx) {
  const finder *self = weft_self(ctx);
  tally hits, events;
  WEFT_TRY(weft_get(ctx, self->hits, &hits));
  WEFT_TRY(weft_get(ctx, self->events, &events));
  double limit = fmax(self->max_rate * events.count[0], self->max_hits);

  uint32_t noisy = 0;
  for (uint32_t pixel = 0; pixel < hits.capacity; pixel++) noisy += hits.count[pixel] > limit;
  pixel_mask_out mask;
  WEFT_TRY(weft_put(ctx, self->mask, noisy, &mask));
  for (uint32_t pixel = 0, r = 0; r < noisy; pixel++) {
    if (hits.count[pixel] <= limit) continue;
    mask.module[r] = pixel / MODULE_PIXELS;
    mask.row[r] = pixel % MODULE_PIXELS / PIXEL_COLS;
    mask.col[r++] = pixel % PIXEL_COLS;
  }
  return WEFT_OK;
}

const weft_module_type find_type = {
    .name = "noisy_find",
    .help = "Lists the pixels that are above both limits at the end of the job.",
    .kind = WEFT_SUMMARY,
    .size = sizeof(finder),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(finder, hits, tally, WEFT_NO_EVENTS, "the hits of each pixel"),
            WEFT_INPUT(finder, events, tally, WEFT_NO_EVENTS, "the events that were counted"),
            WEFT_OUTPUT(finder, mask, pixel_mask, WEFT_NO_EVENTS, "the noisy pixels"),
            WEFT_PARAM(finder, max_rate, "hits per event", .fallback = "0.1", .min = 0, .max = 1),
            WEFT_PARAM(finder, max_hits, "hits that may be chance", .fallback = "5"),
            {0},
        },
    .host.produce = produce,
};
