#include "common.h"

typedef struct {
  test_hits_port hits;
  test_values_port by_hit, values;
} hit_sum;

static weft_status produce(weft_context *ctx) {
  const hit_sum *self = weft_self(ctx);
  test_hits hits;
  test_values_out by_hit, by_event;
  WEFT_TRY(weft_get(ctx, self->hits, &hits));
  WEFT_TRY(weft_put_like(ctx, self->by_hit, self->hits, &by_hit));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &by_event));
  return WEFT_LAUNCH(weft_stream_of(ctx), sum_hits, hits.events, hits, by_hit, by_event);
}

const weft_module_type sum_type = {
    .name = "test_sum",
    .help = "Adds up the value and samples of each hit, and of each event.",
    .size = sizeof(hit_sum),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(hit_sum, hits, test_hits, WEFT_ROWS, "what to add up"),
            WEFT_OUTPUT(hit_sum, by_hit, test_values, WEFT_ROWS, "a sum per hit", .like = "hits"),
            VALUES_OUT(hit_sum),
            {0},
        },
    .device.produce = produce,
};
