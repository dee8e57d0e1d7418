#ifndef PAIRS_KERNELS_H
#define PAIRS_KERNELS_H

#include <math.h>
#include <weft/kernel.h>
#include <weft/pixel.h>

/* A row per module. Its `frame` takes (1, row, column) of a pixel to (x, y, z), in cm. */
#define GEOMETRY_COLUMNS(X) X(uint8_t, layer) X(array(float, 3, 3), frame)
WEFT_TABLE(module_places, GEOMETRY_COLUMNS);

#define HIT_COLUMNS(X)                                                                             \
  X(uint8_t, layer) X(float, x, "cm") X(float, y, "cm") X(float, z, "cm") X(float, r, "cm")
WEFT_TABLE(space_hits, HIT_COLUMNS);

/* The line through the two hits meets the beam at z0. */
#define PAIR_COLUMNS(X) X(row_of(space_hits), inner) X(row_of(space_hits), outer) X(float, z0, "cm")
WEFT_TABLE(hit_pairs, PAIR_COLUMNS);

WEFT_KERNEL(place_hits, (pixel_clusters, clusters), (module_places, at), (space_hits_out, hits)) {
  WEFT_FOR_ELEMENTS(c, weft_rows(clusters)) {
    uint32_t m = clusters.module[c];
    float p[3];
    for (int k = 0; k < 3; k++)
      p[k] =
          at.frame[m][k][0] + clusters.x[c] * at.frame[m][k][1] + clusters.y[c] * at.frame[m][k][2];
    hits.layer[c] = at.layer[m];
    hits.x[c] = p[0];
    hits.y[c] = p[1];
    hits.z[c] = p[2];
    hits.r[c] = sqrtf(p[0] * p[0] + p[1] * p[1]);
  }
}

typedef struct pair_cuts {
  uint32_t inner_layer, outer_layer;
  float max_tan_dphi, max_z0;
} pair_cuts;

WEFT_FUNCTION float z0_of(space_hits hits, uint32_t i, uint32_t o) {
  return (hits.z[i] * hits.r[o] - hits.z[o] * hits.r[i]) / (hits.r[o] - hits.r[i]);
}

WEFT_FUNCTION bool is_partner(space_hits hits, pair_cuts cuts, uint32_t i, uint32_t o) {
  if (hits.layer[o] != cuts.outer_layer) return false;
  float dot = hits.x[i] * hits.x[o] + hits.y[i] * hits.y[o];
  float cross = hits.x[i] * hits.y[o] - hits.y[i] * hits.x[o];
  return fabsf(cross) < cuts.max_tan_dphi * dot && fabsf(z0_of(hits, i, o)) < cuts.max_z0;
}

WEFT_KERNEL(count_pairs, (space_hits, hits), (pair_cuts, cuts), (uint32_t *, counts)) {
  WEFT_FOR_ROWS(i, event, hits.offsets, hits.events) {
    if (hits.layer[i] != cuts.inner_layer) continue;
    uint32_t partners = 0;
    for (uint32_t o = hits.offsets[event]; o < hits.offsets[event + 1]; o++)
      partners += is_partner(hits, cuts, i, o);
    counts[i] = partners;
  }
}

WEFT_KERNEL(fill_pairs, (space_hits, hits), (pair_cuts, cuts), (const uint32_t *, first),
            (hit_pairs_out, pairs)) {
  WEFT_FOR_ROWS(i, event, hits.offsets, hits.events) {
    for (uint32_t begin = hits.offsets[event], o = begin, p = first[i]; p < first[i + 1]; o++) {
      if (!is_partner(hits, cuts, i, o)) continue;
      pairs.inner[p] = (int32_t)(i - begin);
      pairs.outer[p] = (int32_t)(o - begin);
      pairs.z0[p++] = z0_of(hits, i, o);
    }
  }
}

#endif
