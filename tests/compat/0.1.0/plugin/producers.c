#include "kernels.h"

#include <math.h>
#include <stdlib.h>
#include <weft/module.h>

/* Rows that a kernel counts. Its fields are filled by hand. */

typedef struct {
  seeds_port seeds;
  pulses_port pulses;
  uint32_t most;
} digitiser;

static weft_status count_rows(weft_context *ctx) {
  const digitiser *self = weft_self(ctx);
  seeds in;
  uint32_t *rows;
  WEFT_TRY(weft_get(ctx, self->seeds, &in));
  WEFT_TRY(weft_count_per_event(ctx, self->pulses, &rows));
  return WEFT_LAUNCH(weft_stream_of(ctx), count_pulses, weft_groups_for(in.events), in, self->most,
                     rows);
}

static weft_status fill_rows(weft_context *ctx) {
  const digitiser *self = weft_self(ctx);
  seeds in;
  pulses_out out;
  const uint32_t *first;
  WEFT_TRY(weft_get(ctx, self->seeds, &in));
  WEFT_TRY(weft_put_counted(ctx, self->pulses, &out, &first));
  WEFT_TRY(weft_put_values(ctx, out.samples, (uint64_t)out.capacity * SAMPLES));
  return WEFT_LAUNCH(weft_stream_of(ctx), fill_pulses, in.events, in, first, out);
}

static const weft_field digitiser_fields[] = {
    {"seeds", WEFT_FIELD_INPUT, offsetof(digitiser, seeds), &seeds_schema, WEFT_PER_EVENT},
    {.name = "pulses",
     .kind = WEFT_FIELD_OUTPUT,
     .offset = offsetof(digitiser, pulses),
     .schema = &pulses_schema,
     .extent = WEFT_ROWS},
    {"most", WEFT_FIELD_U32, offsetof(digitiser, most), NULL, WEFT_ROWS, NULL, "pulses of an event",
     "4", false, 1, INFINITY},
    {0},
};

const weft_module_type digitiser_type = {"digitiser",
                                         "Makes pulses.",
                                         WEFT_PRODUCER,
                                         sizeof(digitiser),
                                         digitiser_fields,
                                         0,
                                         NULL,
                                         {NULL, {NULL}, NULL},
                                         {count_rows, {fill_rows}, NULL},
                                         WEFT_ON_CPU | WEFT_ON_SIM | WEFT_ON_CUDA};

/* Conditions, a workspace and a chain of waits. */

typedef struct {
  pulses_port pulses;
  energies_port gains, energies;
} calibration;

static weft_status create_workspace(weft_context *ctx) {
  void **plan = weft_workspace(ctx);
  *plan = malloc(1);
  return *plan ? WEFT_OK : weft_fail(WEFT_ERROR_MEMORY, "no plan");
}

static void destroy_workspace(void *plan) {
  free(*(void **)plan);
}

static weft_status calibrate(weft_context *ctx) {
  const calibration *self = weft_self(ctx);
  pulses in;
  energies gains;
  energies_out out;
  WEFT_TRY(weft_get(ctx, self->pulses, &in));
  WEFT_TRY(weft_get(ctx, self->gains, &gains));
  WEFT_TRY(weft_put_like(ctx, self->energies, self->pulses, &out));
  return WEFT_LAUNCH(weft_stream_of(ctx), apply_gains, weft_groups_for(in.capacity), in, gains,
                     out);
}

static weft_status clear_then_calibrate(weft_context *ctx) {
  uint32_t *word;
  WEFT_TRY(weft_scratch(ctx, 1, &word));
  WEFT_TRY(weft_fill(weft_stream_of(ctx), word, 0, sizeof *word));
  weft_then(ctx, calibrate);
  return WEFT_OK;
}

const weft_module_type calibration_type = {
    .name = "calibration",
    .size = sizeof(calibration),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(calibration, pulses, pulses, WEFT_ROWS, "what is calibrated"),
            WEFT_INPUT(calibration, gains, energies, WEFT_NO_EVENTS, "by channel"),
            WEFT_OUTPUT(calibration, energies, energies, WEFT_ROWS, "a row per pulse"),
            {0},
        },
    .device.produce = clear_then_calibrate,
    .workspace_size = sizeof(void *),
    .create_workspace = create_workspace,
    .destroy_workspace = destroy_workspace,
};

/* An opaque product, made by spawned work. Some events fail. */

typedef struct {
  uint32_t events;
  const uint32_t *offsets;
  uint32_t *rows;
} tally;
WEFT_OPAQUE_TYPE(tally);

typedef struct {
  weft_port *table, *added;
  tally_port tally;
  weft_integers bad;
} counting;

static weft_status count_elsewhere(void *data) {
  const tally *made = data;
  for (uint32_t e = 0; e < made->events; e++)
    made->rows[e] = made->offsets[e + 1] - made->offsets[e];
  return WEFT_OK;
}

static weft_status make_tally(weft_context *ctx) {
  const counting *self = weft_self(ctx);
  const weft_events events = weft_events_of(ctx);
  for (uint32_t e = 0; e < events.count; e++)
    for (uint32_t i = 0; i < self->bad.count; i++)
      if (events.ids[e].event == (uint64_t)self->bad.items[i]) weft_fail_event(ctx, e, "listed");

  const weft_table *table;
  WEFT_TRY(weft_get_table(ctx, self->table, &table));
  tally *made = malloc(sizeof *made);
  if (!made) return weft_fail(WEFT_ERROR_MEMORY, "no tally");
  WEFT_TRY(weft_put_opaque(ctx, self->tally, made, free));
  *made = (tally){table->events, table->offsets, NULL};
  WEFT_TRY(weft_scratch(ctx, table->events, &made->rows));
  weft_hold *hold = weft_hold_take(ctx);
  weft_hold_retain(hold);
  weft_hold_release(hold, WEFT_OK);
  weft_hold_release(hold, WEFT_OK);
  return weft_spawn(ctx, count_elsewhere, made);
}

const weft_module_type tally_type = {
    .name = "tally",
    .size = sizeof(counting),
    .fields =
        (const weft_field[]){
            WEFT_ANY_INPUT(counting, table, "whose rows are counted"),
            WEFT_OUTPUT(counting, tally, tally, WEFT_OPAQUE, "the counts"),
            WEFT_PARAM(counting, bad, "events that fail", .optional = true),
            {0},
        },
    .host.produce = make_tally,
};

/* A table that is described at run time. */

static weft_status add_output(weft_context *ctx) {
  static const weft_column columns[] = {{"rows", WEFT_I32, false, NULL},
                                        {"odd", WEFT_U8, false, "1"}};
  static const weft_schema schema = {"sizes", 2, columns};
  return weft_add_output(ctx, "sizes", &schema, WEFT_PER_EVENT,
                         &((counting *)weft_self(ctx))->added);
}

static weft_status tabulate(weft_context *ctx) {
  const counting *self = weft_self(ctx);
  const uint32_t events = weft_events_of(ctx).count;
  const tally *made;
  weft_table *table;
  WEFT_TRY(weft_get_opaque(ctx, self->tally, &made));
  WEFT_TRY(weft_put_table(ctx, self->added, events, &table));
  for (uint32_t e = 0; e < events; e++) {
    uint32_t rows = made ? made->rows[e] : 0;
    ((int32_t *)table->columns[0].values)[e] = (int32_t)rows;
    ((uint8_t *)table->columns[1].values)[e] = rows % 2;
  }
  return WEFT_OK;
}

const weft_module_type define_type = {
    .name = "define",
    .size = sizeof(counting),
    .fields = (const weft_field[]){WEFT_INPUT(counting, tally, tally, WEFT_OPAQUE, "counts"), {0}},
    .create = add_output,
    .host.produce = tabulate,
};
