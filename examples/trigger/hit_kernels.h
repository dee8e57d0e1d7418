#ifndef TRIGGER_HIT_KERNELS_H
#define TRIGGER_HIT_KERNELS_H

#include <math.h>
#include <weft/kernel.h>

#include "tables.h"

/* Axis 0, 1 or 2 of the place of cluster `c`. */
WEFT_FUNCTION float coordinate(pixel_clusters clusters, module_places geometry, uint32_t c,
                               int axis) {
  const float *frame = geometry.frame[clusters.module[c]][axis];
  return frame[0] + frame[1] * clusters.x[c] + frame[2] * clusters.y[c];
}

/* A key has the layer in its upper half, and the azimuth in its lower. */
WEFT_KERNEL(make_keys, (pixel_clusters, clusters), (module_places, geometry), (uint32_t *, keys)) {
  WEFT_FOR_ELEMENTS(c, weft_rows(clusters)) {
    const float x = coordinate(clusters, geometry, c, 0), y = coordinate(clusters, geometry, c, 1);
    const uint16_t iphi = (uint16_t)(int32_t)floorf(atan2f(y, x) * IPHI_PER_RADIAN);
    keys[c] = (uint32_t)geometry.layer[clusters.module[c]] << 16 | iphi;
  }
}

WEFT_KERNEL(place_hits, (pixel_clusters, clusters), (module_places, geometry),
            (const uint32_t *, keys), (const int32_t *, order), (space_hits_out, hits)) {
  WEFT_FOR_ROWS(h, event, clusters.offsets, clusters.events) {
    const uint32_t c = clusters.offsets[event] + order[h];
    const float x = coordinate(clusters, geometry, c, 0), y = coordinate(clusters, geometry, c, 1);
    hits.cluster[h] = order[h];
    hits.layer[h] = (uint8_t)(keys[c] >> 16);
    hits.iphi[h] = (uint16_t)keys[c];
    hits.x[h] = x;
    hits.y[h] = y;
    hits.z[h] = coordinate(clusters, geometry, c, 2);
    hits.r[h] = sqrtf(x * x + y * y);
  }
}

#endif
