#include "kernels.h"

#include <weft/module.h>

typedef struct {
  space_hits_port hits;
  hit_pairs_port pairs;
  uint32_t inner, outer;
  double max_dphi, max_z0;
} pair_maker;

static pair_cuts cuts_of(const pair_maker *self) {
  return (pair_cuts){self->inner, self->outer, (float)tan(self->max_dphi), (float)self->max_z0};
}

static weft_status count(weft_context *ctx) {
  const pair_maker *self = weft_self(ctx);
  space_hits hits;
  uint32_t *counts;
  WEFT_TRY(weft_get(ctx, self->hits, &hits));
  WEFT_TRY(weft_count_rows(ctx, self->pairs, self->hits, &counts));
  return WEFT_LAUNCH(weft_stream_of(ctx), count_pairs, weft_groups_for(hits.capacity), hits,
                     cuts_of(self), counts);
}

static weft_status fill(weft_context *ctx) {
  const pair_maker *self = weft_self(ctx);
  space_hits hits;
  hit_pairs_out out;
  const uint32_t *first;
  WEFT_TRY(weft_get(ctx, self->hits, &hits));
  WEFT_TRY(weft_put_counted(ctx, self->pairs, &out, &first));
  return WEFT_LAUNCH(weft_stream_of(ctx), fill_pairs, weft_groups_for(hits.capacity), hits,
                     cuts_of(self), first, out);
}

const weft_module_type pairs_type = {
    .name = "hit_pairs",
    .help = "Pairs the hits of two layers that point back to the beam spot.",
    .size = sizeof(pair_maker),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(pair_maker, hits, space_hits, WEFT_ROWS, "the hits of all layers"),
            WEFT_OUTPUT(pair_maker, pairs, hit_pairs, WEFT_ROWS, "by inner hit, then outer hit"),
            WEFT_PARAM(pair_maker, inner, "the first layer"),
            WEFT_PARAM(pair_maker, outer, "the second layer"),
            WEFT_PARAM(pair_maker, max_dphi, "in radians", .fallback = "0.05", .min = 0,
                       .max = 1.5),
            WEFT_PARAM(pair_maker, max_z0, "in cm", .fallback = "12", .min = 0),
            {0},
        },
    .device = {.acquire = count, .produce = fill},
};
