#ifndef TRIGGER_QUADRUPLET_KERNELS_H
#define TRIGGER_QUADRUPLET_KERNELS_H

#include <math.h>
#include <string.h>
#include <weft/kernel.h>
#include <weft/products.h>

#include "tables.h"

typedef struct doublet_graph {
  space_hits hits;
  hit_doublets doublets;
  weft_first_rows of_hit;
  float tolerance;
} doublet_graph;

/* Along a stiff track from the beam, z and the azimuth both change in step with the radius. */
WEFT_FUNCTION bool aligned(space_hits hits, uint32_t a, uint32_t b, uint32_t c, float tolerance) {
  const float share = (hits.r[b] - hits.r[a]) / (hits.r[c] - hits.r[a]);
  if (fabsf(hits.z[b] - hits.z[a] - share * (hits.z[c] - hits.z[a])) > tolerance) return false;
  const float to_b = (int16_t)(hits.iphi[b] - hits.iphi[a]);
  const float to_c = (int16_t)(hits.iphi[c] - hits.iphi[a]);
  return fabsf(to_b - share * to_c) * hits.r[b] <= tolerance * IPHI_PER_RADIAN;
}

/* Counts the chains of three doublets that begin with doublet `d`, in layer 1. Lists their hits
 * too, unless `found` is null. */
WEFT_FUNCTION uint32_t find_chains(doublet_graph in, uint32_t event, uint32_t d,
                                   int32_t (*found)[BARREL_LAYERS]) {
  /* Links count rows within the event. */
  const uint32_t base = in.hits.offsets[event];
  const int32_t *outer = in.doublets.outer + in.doublets.offsets[event];
  const int32_t h1 = in.doublets.inner[d], h2 = in.doublets.outer[d];
  if (in.hits.layer[base + h1] != 1) return 0;

  uint32_t count = 0;
  for (uint32_t j = 0; j < in.of_hit.count[base + h2]; j++) {
    const int32_t h3 = outer[in.of_hit.first[base + h2] + j];
    if (!aligned(in.hits, base + h1, base + h2, base + h3, in.tolerance)) continue;
    for (uint32_t k = 0; k < in.of_hit.count[base + h3]; k++) {
      const int32_t h4 = outer[in.of_hit.first[base + h3] + k];
      if (!aligned(in.hits, base + h2, base + h3, base + h4, in.tolerance)) continue;
      const int32_t chain[BARREL_LAYERS] = {h1, h2, h3, h4};
      if (found) memcpy(found[count], chain, sizeof chain);
      count++;
    }
  }
  return count;
}

WEFT_KERNEL(count_quadruplets, (doublet_graph, in), (uint32_t *, counts)) {
  WEFT_FOR_ROWS(d, event, in.doublets.offsets, in.doublets.events)
    counts[d] = find_chains(in, event, d, NULL);
}

WEFT_KERNEL(fill_quadruplets, (doublet_graph, in), (const uint32_t *, first),
            (hit_quadruplets_out, out)) {
  WEFT_FOR_ROWS(d, event, in.doublets.offsets, in.doublets.events)
    if (first[d] < first[d + 1]) find_chains(in, event, d, out.hits + first[d]);
}

#endif
