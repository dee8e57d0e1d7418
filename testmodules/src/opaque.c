/* Values that travel in an opaque product: a struct on the heap that points to device memory. */
#include "common.h"

#include <stdlib.h>

typedef struct {
  uint64_t *values;
} test_box;
WEFT_OPAQUE_TYPE(test_box);

typedef struct {
  test_values_port input, values;
  test_box_port box;
} boxer;

static weft_status pack(weft_context *ctx) {
  const boxer *self = weft_self(ctx);
  test_values in;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  test_box *box = malloc(sizeof *box);
  if (!box) return weft_fail(WEFT_ERROR_MEMORY, "out of host memory");
  WEFT_TRY(weft_put_opaque(ctx, self->box, box, free));
  WEFT_TRY(weft_scratch(ctx, in.events, &box->values));
  return queue_scale(ctx, in.value, 1, 0, box->values);
}

static weft_status unpack(weft_context *ctx) {
  const boxer *self = weft_self(ctx);
  const test_box *box;
  test_values_out out;
  WEFT_TRY(weft_get_opaque(ctx, self->box, &box));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
  if (!box) return weft_fill(weft_stream_of(ctx), out.value, 0, out.events * sizeof *out.value);
  return queue_scale(ctx, box->values, 1, 0, out.value);
}

const weft_module_type box_type = {
    .name = "test_box",
    .help = "Copies its input into an opaque product.",
    .size = sizeof(boxer),
    .fields = (const weft_field[]){VALUES_IN(boxer),
                                   WEFT_OUTPUT(boxer, box, test_box, WEFT_OPAQUE, "the copy"),
                                   {0}},
    .device.produce = pack,
};

const weft_module_type unbox_type = {
    .name = "test_unbox",
    .help = "Copies the values out of test_box's product.",
    .size = sizeof(boxer),
    .fields = (const weft_field[]){WEFT_INPUT(boxer, box, test_box, WEFT_OPAQUE, "the values"),
                                   VALUES_OUT(boxer),
                                   {0}},
    .device.produce = unpack,
};
