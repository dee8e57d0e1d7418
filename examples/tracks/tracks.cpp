#include <weft/module.h>

#include "fit_kernels.hpp"
#include "gun_kernels.h"

namespace {

struct Gun {
  particles_port shot;
  uint32_t per_event;
  uint64_t seed;
  double resolution;

  static weft_status produce(weft_context *ctx) {
    const auto &self = *static_cast<const Gun *>(weft_self(ctx));
    weft_events events;
    particles_out out;
    WEFT_TRY(weft_get_events(ctx, &events));
    const uint64_t rows = uint64_t{events.count} * self.per_event;
    WEFT_TRY(weft_put(ctx, self.shot, rows, &out));
    WEFT_TRY(weft_put_values(ctx, out.x, rows * LAYERS));
    WEFT_TRY(weft_put_values(ctx, out.y, rows * LAYERS));
    WEFT_TRY(weft_put_values(ctx, out.z, rows * LAYERS));
    return WEFT_LAUNCH(weft_stream_of(ctx), shoot, weft_groups_for(out.capacity), events,
                       self.per_event, self.seed, self.resolution, out);
  }
};

const weft_field gun_fields[] = {
    WEFT_OUTPUT(Gun, shot, particles, WEFT_ROWS, "the particles and their hits"),
    WEFT_PARAM(Gun, per_event, "how many particles", .fallback = "20", .min = 1),
    WEFT_PARAM(Gun, seed, "the stream of random numbers", .fallback = "1"),
    WEFT_PARAM(Gun, resolution, "of a hit, in cm", .fallback = "0.002", .min = 0),
    {},
};

const weft_module_type gun_type = {
    .name = "particle_gun",
    .help = "Shoots charged particles through a barrel, and smears their hits.",
    .size = sizeof(Gun),
    .fields = gun_fields,
    .device = {.produce = Gun::produce},
};

struct Fitter {
  particles_port hits;
  fitted_tracks_port tracks;
  double resolution;

  static weft_status produce(weft_context *ctx) {
    const auto &self = *static_cast<const Fitter *>(weft_self(ctx));
    particles in;
    fitted_tracks_out out;
    WEFT_TRY(weft_get(ctx, self.hits, &in));
    WEFT_TRY(weft_put_like(ctx, self.tracks, self.hits, &out));
    return WEFT_LAUNCH(weft_stream_of(ctx), fit_helices, weft_groups_for(in.capacity), in,
                       self.resolution, out);
  }
};

const weft_field fitter_fields[] = {
    WEFT_INPUT(Fitter, hits, particles, WEFT_ROWS,
               "the particles, of which only the hits are read"),
    WEFT_OUTPUT(Fitter, tracks, fitted_tracks, WEFT_ROWS, "NaN for a particle that lacks a hit",
                .like = "hits"),
    WEFT_PARAM(Fitter, resolution, "of a hit, in cm", .fallback = "0.002", .min = 1e-6),
    {},
};

const weft_module_type fitter_type = {
    .name = "helix_fit",
    .help = "Fits a helix to each particle's hits.",
    .size = sizeof(Fitter),
    .fields = fitter_fields,
    .device = {.produce = Fitter::produce},
};

} // namespace

WEFT_PLUGIN(&gun_type, &fitter_type);
