/* A producer that tells which events it was asked for. */
#include "common.h"

typedef struct {
  test_values_port input, values;
  uint64_t times;
} witness;

static weft_status produce(weft_context *ctx) {
  const witness *self = weft_self(ctx);
  const weft_events events = weft_events_of(ctx);
  for (uint32_t e = 0; e < events.count; e++)
    if (events.passed[e]) tell(ctx, "saw", events.ids[e].event);
  test_values in;
  test_values_out out;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
  return queue_scale(ctx, in.value, self->times, 1, out.value);
}

const weft_module_type witness_type = {
    .name = "test_witness",
    .help = "input * times + 1, with a line on stderr for each event.",
    .size = sizeof(witness),
    .fields =
        (const weft_field[]){
            VALUES_IN(witness),
            VALUES_OUT(witness),
            WEFT_PARAM(witness, times, "the factor", .fallback = "1"),
            {0},
        },
    .device.produce = produce,
};
