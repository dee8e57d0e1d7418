#include "hit_kernels.h"

#include <weft/module.h>
#include <weft/per_event.h>

typedef struct {
  pixel_clusters_port clusters;
  module_places_port geometry;
  space_hits_port hits;
} hit_maker;

static weft_status produce(weft_context *ctx) {
  const hit_maker *self = weft_self(ctx);
  pixel_clusters clusters;
  module_places geometry;
  WEFT_TRY(weft_get(ctx, self->clusters, &clusters));
  WEFT_TRY(weft_get(ctx, self->geometry, &geometry));
  if (geometry.capacity != PIXEL_MODULES)
    return weft_fail(WEFT_ERROR_CONFIG, "the geometry has %u rows, but there are %d modules",
                     geometry.capacity, PIXEL_MODULES);

  const uint32_t groups = weft_groups_for(clusters.capacity);
  uint32_t *keys;
  int32_t *order;
  WEFT_TRY(weft_scratch(ctx, clusters.capacity, &keys));
  WEFT_TRY(weft_scratch(ctx, clusters.capacity, &order));
  WEFT_TRY(WEFT_LAUNCH(weft_stream_of(ctx), make_keys, groups, clusters, geometry, keys));
  WEFT_TRY(weft_argsort(ctx, weft_by_event(clusters, keys), WEFT_RISING, order));

  space_hits_out hits;
  WEFT_TRY(weft_put_like(ctx, self->hits, self->clusters, &hits));
  return WEFT_LAUNCH(weft_stream_of(ctx), place_hits, groups, clusters, geometry, keys, order,
                     hits);
}

const weft_module_type hits_type = {
    .name = "space_hits",
    .help = "Places each cluster in space.",
    .size = sizeof(hit_maker),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(hit_maker, clusters, pixel_clusters, WEFT_ROWS, "the clusters"),
            WEFT_INPUT(hit_maker, geometry, module_places, WEFT_NO_EVENTS, "a row per module"),
            WEFT_OUTPUT(hit_maker, hits, space_hits, WEFT_ROWS, "by layer, then by azimuth"),
            {0},
        },
    .device.produce = produce,
};
