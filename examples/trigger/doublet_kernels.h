#ifndef TRIGGER_DOUBLET_KERNELS_H
#define TRIGGER_DOUBLET_KERNELS_H

#include <math.h>
#include <weft/kernel.h>

#include "tables.h"

typedef struct doublet_cuts {
  uint16_t max_diphi;
  float max_z0;
} doublet_cuts;

/* The event's first hit that is not before this layer and azimuth. */
WEFT_FUNCTION uint32_t first_hit(space_hits hits, uint32_t event, int layer, uint16_t iphi) {
  uint32_t low = hits.offsets[event], high = hits.offsets[event + 1];
  while (low < high) {
    const uint32_t h = low + (high - low) / 2;
    if (hits.layer[h] < layer || (hits.layer[h] == layer && hits.iphi[h] < iphi))
      low = h + 1;
    else
      high = h;
  }
  return low;
}

/* Whether the line through two hits meets the beam within `max_z0` of the centre. */
WEFT_FUNCTION bool points_to_beam(space_hits hits, uint32_t i, uint32_t o, float max_z0) {
  return fabsf(hits.z[i] * hits.r[o] - hits.z[o] * hits.r[i]) < max_z0 * (hits.r[o] - hits.r[i]);
}

/* Counts the partners of hit `i` in the next layer. Lists them too, unless `partners` is null. */
WEFT_FUNCTION uint32_t find_partners(space_hits hits, doublet_cuts cuts, uint32_t event, uint32_t i,
                                     int32_t *partners) {
  const int layer = hits.layer[i] + 1;
  if (layer > BARREL_LAYERS) return 0;
  const uint16_t from = (uint16_t)(hits.iphi[i] - cuts.max_diphi);
  const uint32_t begin = first_hit(hits, event, layer, 0),
                 end = first_hit(hits, event, layer + 1, 0);
  uint32_t count = 0, o = first_hit(hits, event, layer, from);
  for (uint32_t left = end - begin; left > 0; left--, o++) {
    if (o == end) o = begin; /* the layer is a ring */
    if ((uint16_t)(hits.iphi[o] - from) > 2 * cuts.max_diphi) break;
    if (!points_to_beam(hits, i, o, cuts.max_z0)) continue;
    if (partners) partners[count] = (int32_t)(o - hits.offsets[event]);
    count++;
  }
  return count;
}

WEFT_KERNEL(count_doublets, (space_hits, hits), (doublet_cuts, cuts), (uint32_t *, counts)) {
  WEFT_FOR_ROWS(i, event, hits.offsets, hits.events)
    counts[i] = find_partners(hits, cuts, event, i, NULL);
}

WEFT_KERNEL(fill_doublets, (space_hits, hits), (doublet_cuts, cuts), (const uint32_t *, first),
            (hit_doublets_out, out)) {
  WEFT_FOR_ROWS(i, event, hits.offsets, hits.events) {
    if (first[i] == first[i + 1]) continue; /* also in an event that was over the cap */
    find_partners(hits, cuts, event, i, out.outer + first[i]);
    for (uint32_t d = first[i]; d < first[i + 1]; d++)
      out.inner[d] = (int32_t)(i - hits.offsets[event]);
  }
}

#endif
