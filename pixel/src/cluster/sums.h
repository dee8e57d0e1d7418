/* The last steps of clustering on a CPU. They are kernels so that they can have tuned variants. */
#ifndef PIXEL_CLUSTER_SUMS_H
#define PIXEL_CLUSTER_SUMS_H

#include "rules.h"

#include <stddef.h>

static_assert(offsetof(pixel_sums, charge) == 0 && offsetof(pixel_sums, row_moment) == 8 &&
                  offsetof(pixel_sums, col_moment) == 16 && offsetof(pixel_sums, size) == 24 &&
                  sizeof(pixel_sums) == 32,
              "the variants take the sums as a vector of four");

/* Adds digi `begin + i`, which has charges[i], to sums[labels[i]]. */
WEFT_KERNEL(pixel_sum, (pixel_digis, digis), (uint32_t, begin), (uint32_t, count),
            (const uint16_t *, charges), (const uint32_t *, labels), (pixel_sums *, sums)) {
  WEFT_FOR_ELEMENTS(only, 1)
    for (size_t i = 0; i < count; i++)
      pixel_sums_add(&sums[labels[i]], charges[i], digis.row[begin + i], digis.col[begin + i]);
}

/* The arrays are by label. */
typedef struct pixel_candidates {
  uint32_t count;
  const pixel_sums *sums;
  const uint16_t *modules;
  int32_t *rows;     /* are set: each one's row, counted from `event_at`, or -1 */
  uint32_t event_at; /* the event's first cluster */
} pixel_candidates;

/* Writes those from `first` on that have the charge, at row `at`. Returns the next row. */
WEFT_FUNCTION uint32_t pixel_keep_from(const pixel_cluster_input *input,
                                       pixel_candidates candidates, size_t first,
                                       pixel_clusters_out clusters, uint32_t at) {
  for (size_t label = first; label < candidates.count; label++) {
    pixel_sums sums = candidates.sums[label];
    sums.module = candidates.modules[label];
    const bool kept = sums.charge >= pixel_settings_of(input, sums.module).threshold;
    candidates.rows[label] = kept ? (int32_t)(at - candidates.event_at) : -1;
    if (kept) pixel_put_cluster(&clusters, at++, &sums);
  }
  return at;
}

WEFT_KERNEL(pixel_keep, (pixel_cluster_input, input), (pixel_candidates, candidates),
            (pixel_clusters_out, clusters), (uint32_t *, at)) {
  WEFT_FOR_ELEMENTS(only, 1) *at = pixel_keep_from(&input, candidates, 0, clusters, *at);
}

#endif
