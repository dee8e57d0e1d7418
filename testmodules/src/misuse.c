#include "common.h"

enum { NEVER_PUT, PUT_TWICE, GET_OUTPUT, PUT_INPUT, WRONG_ROWS, GET_UNSET, ACCUMULATE, GET_EARLY };

typedef struct {
  test_values_port input, unset, values;
  int how;
} misuse;

static weft_status begin_job(weft_context *ctx) {
  const misuse *self = weft_self(ctx);
  test_values in;
  return self->how == GET_EARLY ? weft_get(ctx, self->input, &in) : WEFT_OK;
}

static weft_status produce(weft_context *ctx) {
  const misuse *self = weft_self(ctx);
  test_values in;
  test_values_out out;
  switch (self->how) {
  case PUT_TWICE:
    WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
    return weft_put_per_event(ctx, self->values, &out);
  case GET_OUTPUT: return weft_get(ctx, self->values, &in);
  case PUT_INPUT: return weft_put_per_event(ctx, self->input, &out);
  case WRONG_ROWS: return weft_put(ctx, self->values, weft_events_of(ctx).count - 1, &out);
  case GET_UNSET: return weft_get(ctx, self->unset, &in);
  case ACCUMULATE: return weft_accumulate(ctx, self->values, &out);
  default: return WEFT_OK;
  }
}

const weft_module_type misuse_type = {
    .name = "test_misuse",
    .help = "Breaks a rule of the module interface.",
    .size = sizeof(misuse),
    .fields =
        (const weft_field[]){
            VALUES_IN(misuse),
            WEFT_INPUT(misuse, unset, test_values, WEFT_PER_EVENT, "to be left out",
                       .optional = true),
            VALUES_OUT(misuse),
            WEFT_CHOICE(misuse, how,
                        "never_put|put_twice|get_output|put_input|wrong_rows|get_unset|accumulate|"
                        "get_early",
                        "which rule"),
            {0},
        },
    .begin_job = begin_job,
    .device.produce = produce,
};
