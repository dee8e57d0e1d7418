/* A table of conditions, and a producer that reads every row of it. */
#include "common.h"

typedef struct {
  test_values_port table;
  uint64_t first;
  uint32_t rows;
} provider;

static weft_status provide(weft_context *ctx) {
  const provider *self = weft_self(ctx);
  test_values_out out;
  WEFT_TRY(weft_put(ctx, self->table, self->rows, &out));
  for (uint32_t r = 0; r < self->rows; r++) out.value[r] = self->first + r;
  return WEFT_OK;
}

const weft_module_type conditions_type = {
    .name = "test_conditions",
    .help = "A table of consecutive numbers.",
    .kind = WEFT_CONDITIONS,
    .size = sizeof(provider),
    .fields =
        (const weft_field[]){
            WEFT_OUTPUT(provider, table, test_values, WEFT_NO_EVENTS, "the numbers"),
            WEFT_PARAM(provider, first, "the first of them", .fallback = "1"),
            WEFT_PARAM(provider, rows, "how many", .fallback = "1"),
            {0},
        },
    .host.produce = provide,
};

typedef struct {
  test_values_port input, table, values;
  uint32_t delay;
} calibrate;

static weft_status produce(weft_context *ctx) {
  const calibrate *self = weft_self(ctx);
  test_values in, table;
  test_values_out out;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_get(ctx, self->table, &table));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
  WEFT_TRY(queue_delay(ctx, self->delay));
  return WEFT_LAUNCH(weft_stream_of(ctx), add_table, in.events, in, table, out);
}

const weft_module_type calibrate_type = {
    .name = "test_calibrate",
    .help = "Adds the sum of a table of conditions to its input.",
    .size = sizeof(calibrate),
    .fields =
        (const weft_field[]){
            VALUES_IN(calibrate),
            WEFT_INPUT(calibrate, table, test_values, WEFT_NO_EVENTS, "the conditions"),
            VALUES_OUT(calibrate),
            DELAY_PARAM(calibrate),
            {0},
        },
    .device.produce = produce,
};
