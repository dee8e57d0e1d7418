/* Providers of a table of conditions, and a producer that reads every row of it. */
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
  test_values_port table;
  uint32_t lumis, rows;
} periodic;

static weft_status provide_period(weft_context *ctx) {
  const periodic *self = weft_self(ctx);
  const weft_lumi_id first = {weft_run_of(ctx), weft_lumi_of(ctx) / self->lumis * self->lumis};
  test_values_out out;
  WEFT_TRY(weft_put(ctx, self->table, self->rows, &out));
  for (uint32_t r = 0; r < self->rows; r++) out.value[r] = first.run * 1000 + first.lumi;
  tell(ctx, "loaded", out.value[0]);
  return weft_set_interval(ctx, first, (weft_lumi_id){first.run, first.lumi + self->lumis - 1});
}

const weft_module_type periodic_type = {
    .name = "test_periodic",
    .help = "Conditions that change every few lumis. Each row is run * 1000 + the first of them.",
    .kind = WEFT_CONDITIONS,
    .size = sizeof(periodic),
    .fields =
        (const weft_field[]){
            WEFT_OUTPUT(periodic, table, test_values, WEFT_NO_EVENTS, "the rows"),
            WEFT_PARAM(periodic, lumis, "the length of an interval", .fallback = "1", .min = 1),
            WEFT_PARAM(periodic, rows, "how many", .fallback = "1", .min = 1),
            {0},
        },
    .host.produce = provide_period,
    .chooses_intervals = true,
};

typedef struct {
  test_values_port table, left, right;
} derived;

static weft_status derive(weft_context *ctx) {
  const derived *self = weft_self(ctx);
  test_values left, right;
  test_values_out out;
  WEFT_TRY(weft_get(ctx, self->left, &left));
  WEFT_TRY(weft_get(ctx, self->right, &right));
  WEFT_TRY(weft_put(ctx, self->table, 1, &out));
  out.value[0] = left.value[0] * right.value[0];
  tell(ctx, "loaded", out.value[0]);
  return WEFT_OK;
}

const weft_module_type derived_type = {
    .name = "test_derived",
    .help = "The product of the first rows of two other conditions.",
    .kind = WEFT_CONDITIONS,
    .size = sizeof(derived),
    .fields =
        (const weft_field[]){
            WEFT_OUTPUT(derived, table, test_values, WEFT_NO_EVENTS, "one row"),
            WEFT_INPUT(derived, left, test_values, WEFT_NO_EVENTS, "a factor"),
            WEFT_INPUT(derived, right, test_values, WEFT_NO_EVENTS, "the other"),
            {0},
        },
    .host.produce = derive,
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
