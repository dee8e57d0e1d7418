#include "kernels.h"

#include <weft/module.h>

typedef struct {
  pixel_digis_port digis;
  tally_port hits, events;
  uint32_t modules;
} counter;

static weft_status create(weft_context *ctx) {
  const counter *self = weft_self(ctx);
  WEFT_TRY(weft_size_accumulator(ctx, self->events, 1));
  return weft_size_accumulator(ctx, self->hits, self->modules * MODULE_PIXELS);
}

static weft_status consume(weft_context *ctx) {
  const counter *self = weft_self(ctx);
  weft_events events;
  pixel_digis digis;
  tally_out hits, seen;
  WEFT_TRY(weft_get_events(ctx, &events));
  WEFT_TRY(weft_get(ctx, self->digis, &digis));
  WEFT_TRY(weft_accumulate(ctx, self->hits, &hits));
  WEFT_TRY(weft_accumulate(ctx, self->events, &seen));
  return WEFT_LAUNCH(weft_stream_of(ctx), count_hits,
                     weft_groups_for(digis.capacity + events.count), events, digis, hits, seen);
}

const weft_module_type count_type = {
    .name = "noisy_count",
    .help = "Counts the hits of each pixel.",
    .kind = WEFT_ANALYZER,
    .size = sizeof(counter),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(counter, digis, pixel_digis, WEFT_ROWS, "the hits"),
            WEFT_ACCUMULATOR(counter, hits, tally, "a row per pixel, by module, row and column"),
            WEFT_ACCUMULATOR(counter, events, tally, "one row"),
            WEFT_PARAM(counter, modules, "how many to watch, from module 0", .fallback = "1856",
                       .min = 1, .max = PIXEL_MODULES),
            {0},
        },
    .create = create,
    .device.consume = consume,
};
