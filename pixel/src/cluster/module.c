/* The module `pixel_cluster`. */
#include "parallel.h"
#include "serial.h"
#include "types.h"

typedef struct clusterizer {
  pixel_digis_port digis;
  pixel_gains_port gains;
  int preset;
  float layer1_factor, layer1_offset, factor, offset;
  uint32_t layer1_threshold, threshold;
  pixel_clusters_port clusters;
  pixel_members_port members;
  pixel_settings layer1, outer; /* the preset, with the parameters that were given */
} clusterizer;

static weft_status create(weft_context *ctx) {
  static const pixel_settings presets[][2] = {{{50, -670, 2000}, {47, -60, 4000}},
                                              {{1, 0, 4000}, {1, 0, 4000}}};
  clusterizer *self = weft_self(ctx);
  self->layer1 = presets[self->preset][0];
  self->outer = presets[self->preset][1];
  if (weft_given(ctx, "layer1_factor")) self->layer1.factor = self->layer1_factor;
  if (weft_given(ctx, "layer1_offset")) self->layer1.offset = self->layer1_offset;
  if (weft_given(ctx, "layer1_threshold")) self->layer1.threshold = self->layer1_threshold;
  if (weft_given(ctx, "factor")) self->outer.factor = self->factor;
  if (weft_given(ctx, "offset")) self->outer.offset = self->offset;
  if (weft_given(ctx, "threshold")) self->outer.threshold = self->threshold;
  /* No cluster is without charge, so 0 and 1 keep the same ones. */
  if (self->layer1.threshold == 0) self->layer1.threshold = 1;
  if (self->outer.threshold == 0) self->outer.threshold = 1;
  return WEFT_OK;
}

static weft_status get_tables(weft_context *ctx, pixel_cluster_input *input,
                              pixel_members_out *members, pixel_clusters_out *clusters) {
  const clusterizer *self = weft_self(ctx);
  *input = (pixel_cluster_input){.layer1 = self->layer1, .outer = self->outer};
  WEFT_TRY(weft_get(ctx, self->digis, &input->digis));
  WEFT_TRY(weft_get(ctx, self->gains, &input->gains));
  if (input->gains.capacity != 1)
    return weft_fail(WEFT_ERROR_CONFIG, "'gains' has %u rows, where pixel_gains gives one",
                     input->gains.capacity);
  WEFT_TRY(weft_put_like(ctx, self->members, self->digis, members));
  return weft_put(ctx, self->clusters, input->digis.capacity, clusters);
}

static weft_status produce_on_device(weft_context *ctx) {
  pixel_cluster_input input;
  pixel_members_out members;
  pixel_clusters_out clusters;
  pixel_plan plan = {0};
  weft_stream *stream = weft_stream_of(ctx);
  WEFT_TRY(get_tables(ctx, &input, &members, &clusters));
  const pixel_digis digis = input.digis;
  const uint32_t tiles = pixel_tile_of(digis.events, digis.capacity);
  const uint32_t shares = pixel_share_count(tiles);
  WEFT_TRY(weft_scratch(ctx, tiles, &plan.segments));
  WEFT_TRY(weft_scratch(ctx, tiles, &plan.kept));
  WEFT_TRY(weft_scratch(ctx, digis.capacity, &plan.links));
  WEFT_TRY(weft_scratch(ctx, 2 * (size_t)digis.capacity, &plan.spare.slots));
  /* Until the last launch, the clusters' columns can serve as scratch memory. */
  plan.order = clusters.size;
  plan.spare.keys = clusters.charge;
  plan.spare.parents = (uint32_t *)clusters.x;
  WEFT_TRY(WEFT_LAUNCH(stream, pixel_plan_segments, digis.events, digis, plan));
  WEFT_TRY(WEFT_LAUNCH(stream, pixel_find_clusters, tiles, input, plan, members));
  return WEFT_LAUNCH(stream, pixel_put_clusters, shares, digis, plan, shares, members, clusters);
}

static weft_status produce_on_host(weft_context *ctx) {
  pixel_cluster_input input;
  pixel_members_out members;
  pixel_clusters_out clusters;
  WEFT_TRY(get_tables(ctx, &input, &members, &clusters));
  return pixel_cluster_serially(ctx, &input, &members, &clusters);
}

#define SETTING(member, help, low, high)                                                           \
  WEFT_PARAM(clusterizer, member, help " Overrides the preset.", .optional = true, .min = low,     \
             .max = high)

const weft_module_type pixel_cluster_type = {
    .name = "pixel_cluster",
    .help = "Calibrates pixel digis, and joins those that touch into clusters.",
    .size = sizeof(clusterizer),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(clusterizer, digis, pixel_digis, WEFT_ROWS, "The digis, in any order."),
            WEFT_INPUT(clusterizer, gains, pixel_gains, WEFT_NO_EVENTS, "From pixel_gains."),
            WEFT_CHOICE(
                clusterizer, preset, "run2|run3",
                "The factors, offsets and thresholds of an LHC run. run2 has 50, -670 and 2000 in "
                "layer 1, and 47, -60 and 4000 elsewhere. run3 has 1, 0 and 4000 everywhere.",
                .fallback = "run2"),
            SETTING(layer1_factor, "Electrons per unit of signal, in layer 1.", -1e9, 1e9),
            SETTING(layer1_offset, "Electrons added to each digi, in layer 1.", -1e9, 1e9),
            SETTING(layer1_threshold, "The least charge of a cluster, in layer 1.", 0, INT32_MAX),
            SETTING(factor, "Electrons per unit of signal, elsewhere.", -1e9, 1e9),
            SETTING(offset, "Electrons added to each digi, elsewhere.", -1e9, 1e9),
            SETTING(threshold, "The least charge of a cluster, elsewhere.", 0, INT32_MAX),
            WEFT_OUTPUT(clusterizer, clusters, pixel_clusters, WEFT_ROWS,
                        "The clusters that reach the threshold, ordered by their first digi."),
            WEFT_OUTPUT(clusterizer, members, pixel_members, WEFT_ROWS,
                        "Each digi's charge and cluster.", .like = "digis"),
            {0}},
    .create = create,
    .host.produce = produce_on_host,
    .device.produce = produce_on_device,
};
