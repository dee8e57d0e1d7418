#include "common.h"

typedef struct {
  test_values_port input, values;
  uint64_t target;
} loop;

typedef struct {
  test_values_out out;
  uint32_t *counter, short_of_target;
} loop_state;

static weft_status round_again(weft_context *ctx) {
  const loop *self = weft_self(ctx);
  loop_state *state = weft_state(ctx);
  weft_stream *stream = weft_stream_of(ctx);
  if (state->short_of_target == 0) return WEFT_OK;
  WEFT_TRY(weft_fill(stream, state->counter, 0, sizeof *state->counter));
  WEFT_TRY(WEFT_LAUNCH(stream, grow, 1, state->out, self->target, state->counter));
  weft_then(ctx, round_again);
  return weft_copy_to_host(stream, &state->short_of_target, state->counter, sizeof *state->counter);
}

static weft_status produce(weft_context *ctx) {
  const loop *self = weft_self(ctx);
  loop_state *state = weft_state(ctx);
  test_values in;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &state->out));
  WEFT_TRY(weft_scratch(ctx, 1, &state->counter));
  WEFT_TRY(queue_scale(ctx, in.value, 1, 0, state->out.value));
  state->short_of_target = in.events;
  return round_again(ctx);
}

const weft_module_type loop_type = {
    .name = "test_loop",
    .help =
        "Takes each value to 2 * value + 1 until it reaches the target, a continuation a round.",
    .size = sizeof(loop),
    .state_size = sizeof(loop_state),
    .fields =
        (const weft_field[]){
            VALUES_IN(loop), VALUES_OUT(loop), WEFT_PARAM(loop, target, "the value to reach"), {0}},
    .device.produce = produce,
};
