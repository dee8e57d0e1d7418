#ifndef PAIRS_KERNELS_H
#define PAIRS_KERNELS_H

#include <math.h>
#include <weft/kernel.h>
#include <weft/pixel.h>

/* A row per module: where its pixel (0, 0) is, and the steps to the next row and column, in cm. */
#define CORNER(X) X(float, x) X(float, y) X(float, z)
#define ROW_STEP(X) X(float, row_dx) X(float, row_dy) X(float, row_dz)
#define COL_STEP(X) X(float, col_dx) X(float, col_dy) X(float, col_dz)
#define GEOMETRY_COLUMNS(X) X(uint8_t, layer) CORNER(X) ROW_STEP(X) COL_STEP(X)
WEFT_TABLE(module_places, GEOMETRY_COLUMNS);

#define HIT_COLUMNS(X)                                                                             \
  X(uint8_t, layer) X(float, x, "cm") X(float, y, "cm") X(float, z, "cm") X(float, r, "cm")
WEFT_TABLE(space_hits, HIT_COLUMNS);

/* `inner` and `outer` are rows among the event's hits. Their line meets the beam at z0. */
#define PAIR_COLUMNS(X) X(uint32_t, inner) X(uint32_t, outer) X(float, z0, "cm")
WEFT_TABLE(hit_pairs, PAIR_COLUMNS);

WEFT_KERNEL(place_hits, (pixel_clusters, clusters), (module_places, at), (space_hits_out, hits)) {
  WEFT_FOR_ELEMENTS(c, weft_rows(clusters)) {
    uint32_t m = clusters.module[c];
    float row = clusters.x[c], col = clusters.y[c];
    float x = at.x[m] + row * at.row_dx[m] + col * at.col_dx[m];
    float y = at.y[m] + row * at.row_dy[m] + col * at.col_dy[m];
    hits.layer[c] = at.layer[m];
    hits.x[c] = x;
    hits.y[c] = y;
    hits.z[c] = at.z[m] + row * at.row_dz[m] + col * at.col_dz[m];
    hits.r[c] = sqrtf(x * x + y * y);
  }
}

typedef struct pair_cuts {
  uint32_t inner_layer, outer_layer;
  float max_tan_dphi, max_z0;
} pair_cuts;

WEFT_FUNCTION float z0_of(space_hits hits, uint32_t i, uint32_t o) {
  return (hits.z[i] * hits.r[o] - hits.z[o] * hits.r[i]) / (hits.r[o] - hits.r[i]);
}

/* No atan2f(), which gives other bits on a GPU. */
WEFT_FUNCTION bool is_partner(space_hits hits, pair_cuts cuts, uint32_t i, uint32_t o) {
  if (hits.layer[o] != cuts.outer_layer) return false;
  float dot = hits.x[i] * hits.x[o] + hits.y[i] * hits.y[o];
  float cross = hits.x[i] * hits.y[o] - hits.y[i] * hits.x[o];
  return fabsf(cross) < cuts.max_tan_dphi * dot && fabsf(z0_of(hits, i, o)) < cuts.max_z0;
}

WEFT_KERNEL(count_pairs, (space_hits, hits), (pair_cuts, cuts), (uint32_t *, counts)) {
  WEFT_FOR_GROUPS(event, hits.events) {
    uint32_t begin = hits.offsets[event], end = hits.offsets[event + 1];
    WEFT_FOR_LANES(inner, end - begin) {
      uint32_t i = begin + inner, partners = 0;
      if (hits.layer[i] != cuts.inner_layer) continue;
      for (uint32_t o = begin; o < end; o++) partners += is_partner(hits, cuts, i, o);
      counts[i] = partners;
    }
  }
}

WEFT_KERNEL(fill_pairs, (space_hits, hits), (pair_cuts, cuts), (const uint32_t *, first),
            (hit_pairs_out, pairs)) {
  WEFT_FOR_GROUPS(event, hits.events) {
    uint32_t begin = hits.offsets[event], end = hits.offsets[event + 1];
    WEFT_FOR_LANES(inner, end - begin) {
      uint32_t i = begin + inner;
      for (uint32_t o = begin, p = first[i]; p < first[i + 1]; o++) {
        if (!is_partner(hits, cuts, i, o)) continue;
        pairs.inner[p] = inner;
        pairs.outer[p] = o - begin;
        pairs.z0[p++] = z0_of(hits, i, o);
      }
    }
  }
}

#endif
