#include "kernels.h"

#include <weft/module.h>

typedef struct {
  pixel_clusters_port clusters;
  module_places_port geometry;
  space_hits_port hits;
} hit_maker;

static weft_status produce(weft_context *ctx) {
  const hit_maker *self = weft_self(ctx);
  pixel_clusters clusters;
  module_places geometry;
  space_hits_out hits;
  WEFT_TRY(weft_get(ctx, self->clusters, &clusters));
  WEFT_TRY(weft_get(ctx, self->geometry, &geometry));
  if (geometry.capacity != PIXEL_MODULES)
    return weft_fail(WEFT_ERROR_CONFIG, "the geometry has %u rows, but there are %d modules",
                     geometry.capacity, PIXEL_MODULES);
  WEFT_TRY(weft_put_like(ctx, self->hits, self->clusters, &hits));
  return WEFT_LAUNCH(weft_stream_of(ctx), place_hits, weft_groups_for(clusters.capacity), clusters,
                     geometry, hits);
}

const weft_module_type hits_type = {
    .name = "space_hits",
    .help = "Places each cluster in space.",
    .size = sizeof(hit_maker),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(hit_maker, clusters, pixel_clusters, WEFT_ROWS, "the clusters"),
            WEFT_INPUT(hit_maker, geometry, module_places, WEFT_NO_EVENTS, "a row per module"),
            WEFT_OUTPUT(hit_maker, hits, space_hits, WEFT_ROWS, "a row per cluster",
                        .like = "clusters"),
            {0},
        },
    .device.produce = produce,
};
