#include "quadruplet_kernels.h"

#include <weft/module.h>

typedef struct {
  space_hits_port hits;
  hit_doublets_port doublets;
  weft_first_rows_port of_hit;
  hit_quadruplets_port quadruplets;
  float tolerance;
} chain_maker;

static weft_status get_graph(weft_context *ctx, doublet_graph *graph) {
  const chain_maker *self = weft_self(ctx);
  graph->tolerance = self->tolerance;
  WEFT_TRY(weft_get(ctx, self->hits, &graph->hits));
  WEFT_TRY(weft_get(ctx, self->doublets, &graph->doublets));
  return weft_get(ctx, self->of_hit, &graph->of_hit);
}

static weft_status count(weft_context *ctx) {
  const chain_maker *self = weft_self(ctx);
  doublet_graph in;
  uint32_t *counts;
  WEFT_TRY(get_graph(ctx, &in));
  WEFT_TRY(weft_count_rows(ctx, self->quadruplets, self->doublets, &counts));
  return WEFT_LAUNCH(weft_stream_of(ctx), count_quadruplets, weft_groups_for(in.doublets.capacity),
                     in, counts);
}

static weft_status fill(weft_context *ctx) {
  const chain_maker *self = weft_self(ctx);
  doublet_graph in;
  hit_quadruplets_out out;
  const uint32_t *first;
  WEFT_TRY(get_graph(ctx, &in));
  WEFT_TRY(weft_put_counted(ctx, self->quadruplets, &out, &first));
  return WEFT_LAUNCH(weft_stream_of(ctx), fill_quadruplets, weft_groups_for(in.doublets.capacity),
                     in, first, out);
}

const weft_module_type quadruplets_type = {
    .name = "hit_quadruplets",
    .help = "Chains doublets through the four layers of the barrel.",
    .size = sizeof(chain_maker),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(chain_maker, hits, space_hits, WEFT_ROWS, "the hits"),
            WEFT_INPUT(chain_maker, doublets, hit_doublets, WEFT_ROWS, "their doublets"),
            WEFT_INPUT(chain_maker, of_hit, weft_first_rows, WEFT_ROWS,
                       "the doublets that begin at each hit", .like = "hits"),
            WEFT_OUTPUT(chain_maker, quadruplets, hit_quadruplets, WEFT_ROWS, "by first doublet"),
            WEFT_PARAM(chain_maker, tolerance,
                       "how far a hit may lie from its neighbours' line, in cm", .fallback = "0.03",
                       .min = 0),
            {0},
        },
    .device = {.acquire = count, .produce = fill},
};
