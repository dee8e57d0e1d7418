/* Every kind of column as WEFT_TABLE declares it, in a header that nvcc compiles too. */
#ifndef TEST_TRACK_KERNELS_H
#define TEST_TRACK_KERNELS_H

#include <weft/events.h>
#include <weft/kernel.h>

#define HIT_COLUMNS(X) X(float, x, "mm") X(bool, used)
WEFT_TABLE(hits, HIT_COLUMNS);

#define GEOMETRY_COLUMNS(X) X(array(float, 2, 3), matrix) X(text(8), name) X(bool, alive)
WEFT_TABLE(geometry, GEOMETRY_COLUMNS);

#define TRACK_COLUMNS(X)                                                                           \
  X(bool, good)                                                                                    \
  X(array(float, 2, 3), cov, "mm")                                                                 \
  X(text(8), name) X(row_of(hits), inner) X(list(row_of(hits)), members)
WEFT_TABLE(tracks, TRACK_COLUMNS);

#define SUM_COLUMNS(X) X(array(uint64_t, 2, 3), sum)
WEFT_TABLE(sums, SUM_COLUMNS);

/* A track for each hit, in the layer of the hit's index. It has the used hits up to that one. */
WEFT_KERNEL(fit_tracks, (hits, in), (geometry, layers), (tracks_out, out)) {
  WEFT_FOR_ROWS(r, e, in.offsets, in.events) {
    uint32_t first = in.offsets[e], layer = (r - first) % layers.capacity, count = 0;
    out.good[r] = in.used[r] && layers.alive[layer];
    for (int i = 0; i < 2; i++)
      for (int j = 0; j < 3; j++) out.cov[r][i][j] = in.x[r] * layers.matrix[layer][i][j];
    for (int b = 0; b < 8; b++) out.name[r][b] = layers.name[layer][b];
    out.inner[r] = out.good[r] ? (int32_t)(r - first) : -1;
    out.members.start[r] = 4 * r;
    for (uint32_t h = first; h <= r && count < 4; h++)
      if (in.used[h]) out.members.values[4 * r + count++] = (int32_t)(h - first);
    out.members.length[r] = count;
  }
}

WEFT_KERNEL(add_covariances, (tracks, in), (sums_out, out)) {
  WEFT_FOR_ELEMENTS(r, weft_rows(in))
    for (int i = 0; i < 2; i++)
      for (int j = 0; j < 3; j++)
        weft_atomic_add(&out.sum[in.good[r]][i][j], (uint64_t)in.cov[r][i][j]);
}

#endif
