#include "fit_kernels.h"

#include <weft/module.h>

typedef struct {
  space_hits_port hits;
  hit_quadruplets_port quadruplets;
  pixel_tracks_port tracks;
  double field, error_rphi, error_z;
} fitter;

static weft_status produce(weft_context *ctx) {
  const fitter *self = weft_self(ctx);
  const fit_constants with = {-0.00299792458 * self->field, self->error_rphi, self->error_z};
  space_hits hits;
  hit_quadruplets in;
  pixel_tracks_out out;
  WEFT_TRY(weft_get(ctx, self->hits, &hits));
  WEFT_TRY(weft_get(ctx, self->quadruplets, &in));
  WEFT_TRY(weft_put_like(ctx, self->tracks, self->quadruplets, &out));
  return WEFT_LAUNCH(weft_stream_of(ctx), fit_tracks, weft_groups_for(in.capacity), hits, in, with,
                     out);
}

const weft_module_type fit_type = {
    .name = "quadruplet_fit",
    .help = "Fits a helix to each quadruplet, with three degrees of freedom.",
    .size = sizeof(fitter),
    .fields =
        (const weft_field[]){
            WEFT_INPUT(fitter, hits, space_hits, WEFT_ROWS, "the hits"),
            WEFT_INPUT(fitter, quadruplets, hit_quadruplets, WEFT_ROWS, "their quadruplets"),
            WEFT_OUTPUT(fitter, tracks, pixel_tracks, WEFT_ROWS, "one for each quadruplet",
                        .like = "quadruplets"),
            WEFT_PARAM(fitter, field, "along z, in tesla", .min = 0.1),
            WEFT_PARAM(fitter, error_rphi, "of a hit, around the beam, in cm", .min = 1e-6),
            WEFT_PARAM(fitter, error_z, "of a hit, along the beam, in cm", .min = 1e-6),
            {0},
        },
    .device.produce = produce,
};
