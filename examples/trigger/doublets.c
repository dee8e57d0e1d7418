#include "doublet_kernels.h"

#include <weft/module.h>

typedef struct {
  space_hits_port hits;
  hit_doublets_port doublets;
  weft_first_rows_port of_hit;
  float max_dphi, max_z0;
  uint32_t cap;
} doublet_maker;

static doublet_cuts cuts_of(const doublet_maker *self) {
  return (doublet_cuts){(uint16_t)(self->max_dphi * IPHI_PER_RADIAN), self->max_z0};
}

static weft_status count(weft_context *ctx) {
  const doublet_maker *self = weft_self(ctx);
  space_hits hits;
  uint32_t *counts;
  WEFT_TRY(weft_get(ctx, self->hits, &hits));
  WEFT_TRY(weft_count_rows(ctx, self->doublets, self->hits, &counts));
  WEFT_TRY(weft_cap_rows(ctx, self->doublets, self->cap));
  return WEFT_LAUNCH(weft_stream_of(ctx), count_doublets, weft_groups_for(hits.capacity), hits,
                     cuts_of(self), counts);
}

static weft_status fill(weft_context *ctx) {
  const doublet_maker *self = weft_self(ctx);
  space_hits hits;
  hit_doublets_out out;
  const uint32_t *first;
  WEFT_TRY(weft_get(ctx, self->hits, &hits));
  WEFT_TRY(weft_put_counted(ctx, self->doublets, &out, &first));
  WEFT_TRY(weft_put_first(ctx, self->of_hit, self->doublets));
  return WEFT_LAUNCH(weft_stream_of(ctx), fill_doublets, weft_groups_for(hits.capacity), hits,
                     cuts_of(self), first, out);
}

const weft_module_type doublets_type = {
    .name = "hit_doublets",
    .help = "Joins two hits in adjacent layers of the barrel that point back to the beam spot.",
    .size = sizeof(doublet_maker),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(doublet_maker, hits, space_hits, WEFT_ROWS, "by layer, then by azimuth"),
            WEFT_OUTPUT(doublet_maker, doublets, hit_doublets, WEFT_ROWS, "by inner hit"),
            WEFT_OUTPUT(doublet_maker, of_hit, weft_first_rows, WEFT_ROWS,
                        "the doublets that begin at each hit", .like = "hits"),
            WEFT_PARAM(doublet_maker, max_dphi, "in radians", .fallback = "0.05", .min = 0,
                       .max = 1.5),
            WEFT_PARAM(doublet_maker, max_z0, "in cm", .fallback = "15", .min = 0),
            WEFT_PARAM(doublet_maker, cap, "an event with more doublets fails"),
            {0},
        },
    .device = {.acquire = count, .produce = fill},
};
