/* Modules with typed views of every kind of column. */
#include "track_kernels.h"
#include "types.h"

typedef struct {
  hits_port hits;
  geometry_port geometry;
  tracks_port tracks;
  sums_port sums;
} ports;

static weft_status make_hits(weft_context *ctx) {
  const ports *self = weft_self(ctx);
  const uint64_t event = weft_events_of(ctx).ids[0].event;
  hits_out out;
  WEFT_TRY(weft_put(ctx, self->hits, event % 4, &out));
  for (uint32_t r = 0; r < out.capacity; r++) {
    out.x[r] = (float)(event + r);
    out.used[r] = r != 1;
  }
  return WEFT_OK;
}

const weft_module_type hit_maker_type = {
    .name = "hit_maker",
    .size = sizeof(ports),
    .fields = (const weft_field[]){WEFT_OUTPUT(ports, hits, hits, WEFT_ROWS, "0 to 3"), {0}},
    .host.each_event = make_hits,
};

static weft_status fit(weft_context *ctx) {
  const ports *self = weft_self(ctx);
  hits in;
  geometry layers;
  tracks_out out;
  WEFT_TRY(weft_get(ctx, self->hits, &in));
  WEFT_TRY(weft_get(ctx, self->geometry, &layers));
  WEFT_TRY(weft_put_like(ctx, self->tracks, self->hits, &out));
  WEFT_TRY(weft_put_values(ctx, out.members, (uint64_t)4 * out.capacity));
  return WEFT_LAUNCH(weft_stream_of(ctx), fit_tracks, 1, in, layers, out);
}

const weft_module_type fitter_type = {
    .name = "fitter",
    .size = sizeof(ports),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(ports, hits, hits, WEFT_ROWS, "the hits"),
            WEFT_INPUT(ports, geometry, geometry, WEFT_NO_EVENTS, "a row per layer"),
            WEFT_OUTPUT(ports, tracks, tracks, WEFT_ROWS, "a row per hit"),
            {0},
        },
    .device.produce = fit,
};

static weft_status size_sums(weft_context *ctx) {
  return weft_size_accumulator(ctx, ((const ports *)weft_self(ctx))->sums, 2);
}

static weft_status add(weft_context *ctx) {
  const ports *self = weft_self(ctx);
  tracks in;
  sums_out out;
  WEFT_TRY(weft_get(ctx, self->tracks, &in));
  WEFT_TRY(weft_accumulate(ctx, self->sums, &out));
  return WEFT_LAUNCH(weft_stream_of(ctx), add_covariances, 1, in, out);
}

const weft_module_type covariance_sum_type = {
    .name = "covariance_sum",
    .kind = WEFT_ANALYZER,
    .size = sizeof(ports),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(ports, tracks, tracks, WEFT_ROWS, "the tracks"),
            WEFT_ACCUMULATOR(ports, sums, sums, "of the bad tracks, and of the good"),
            {0},
        },
    .create = size_sums,
    .device.consume = add,
};
