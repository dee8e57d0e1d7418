#include "common.h"

typedef struct {
  test_values_port input, values;
  uint32_t delay;
} fetch;

typedef struct {
  uint64_t *on_host;
} fetch_state;

static weft_status acquire(weft_context *ctx) {
  const fetch *self = weft_self(ctx);
  fetch_state *state = weft_state(ctx);
  test_values in;
  uint64_t *doubled;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_scratch(ctx, in.events, &doubled));
  WEFT_TRY(weft_host_scratch(ctx, in.events, &state->on_host));
  WEFT_TRY(queue_delay(ctx, self->delay));
  WEFT_TRY(queue_scale(ctx, in.value, 2, 0, doubled));
  return weft_copy_to_host(weft_stream_of(ctx), state->on_host, doubled,
                           in.events * sizeof *doubled);
}

static weft_status produce(weft_context *ctx) {
  const fetch *self = weft_self(ctx);
  const fetch_state *state = weft_state(ctx);
  test_values_out out;
  WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
  for (uint32_t e = 0; e < out.events; e++) state->on_host[e]++;
  return weft_copy_to_device(weft_stream_of(ctx), out.value, state->on_host,
                             out.events * sizeof *out.value);
}

const weft_module_type fetch_type = {
    .name = "test_fetch",
    .help = "Doubles its input on the device, fetches that, and adds 1 on the host.",
    .size = sizeof(fetch),
    .state_size = sizeof(fetch_state),
    .fields = (const weft_field[]){VALUES_IN(fetch), VALUES_OUT(fetch), DELAY_PARAM(fetch), {0}},
    .device = {.acquire = acquire, .produce = produce},
};
