#include "second_plugin_kernels.h"

#include <weft/module.h>

typedef struct {
  test_values_port input, values;
} square;

static weft_status produce(weft_context *ctx) {
  const square *self = weft_self(ctx);
  test_values in;
  test_values_out out;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
  return WEFT_LAUNCH(weft_stream_of(ctx), scale, weft_groups_for(in.events), in, out);
}

static const weft_module_type square_type = {
    .name = "square",
    .size = sizeof(square),
    .fields =
        (const weft_field[]){WEFT_INPUT(square, input, test_values, WEFT_PER_EVENT, "x"),
                             WEFT_OUTPUT(square, values, test_values, WEFT_PER_EVENT, "x * x"),
                             {0}},
    .device.produce = produce,
};

WEFT_PLUGIN(&square_type);
