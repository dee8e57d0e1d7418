/* Clustering on a device, in three launches: cut the events into segments, find the clusters of
 * each, then write them in order.
 *
 * The digis are covered by tiles, and a tile's segment holds the modules that begin in it. An event
 * in which some module's digis are not adjacent is one segment: as right, but slower. */
#ifndef PIXEL_CLUSTER_PARALLEL_H
#define PIXEL_CLUSTER_PARALLEL_H

#include "../shares.h"
#include "segment.h"

enum {
  PIXEL_TILE = 1024,
  PIXEL_LOCAL_DIGIS = 2 * PIXEL_TILE, /* so any module of up to a tile is done in local memory */
  PIXEL_PLAN_LANES = 1024
};

typedef struct pixel_segment {
  uint32_t event, begin, count;
} pixel_segment;

typedef struct pixel_plan {
  pixel_segment *segments; /* for each tile */
  uint32_t *kept;          /* for each tile, its segment's clusters */
  uint32_t *links;         /* two for each digi */
} pixel_plan;

/* A tile ends where an event does, so each event has at least one. */
WEFT_FUNCTION uint32_t pixel_tile_of(uint32_t event, uint32_t digi) {
  return digi / PIXEL_TILE + event;
}

WEFT_FUNCTION uint32_t pixel_first_tile(const pixel_digis *digis, uint32_t event) {
  return pixel_tile_of(event, digis->offsets[event]);
}

WEFT_KERNEL_WITH_LANES(pixel_plan_segments, PIXEL_PLAN_LANES, (pixel_digis, digis),
                       (pixel_segment *, segments)) {
  WEFT_FOR_GROUPS(event, digis.events) {
    WEFT_LOCAL uint32_t seen[PIXEL_MODULES / 32], scattered;
    const uint32_t begin = digis.offsets[event], end = digis.offsets[event + 1];
    const uint32_t tiles = pixel_tile_of(event + 1, end) - pixel_tile_of(event, begin);
    pixel_segment *own = segments + pixel_tile_of(event, begin);
    WEFT_ONCE scattered = 0;
    WEFT_FOR_LANES(i, PIXEL_MODULES / 32) seen[i] = 0;
    WEFT_FOR_LANES(tile, tiles) own[tile].begin = end;
    WEFT_FOR_LANES(i, end - begin) {
      const uint32_t digi = begin + i, module = digis.module[digi], bit = 1u << module % 32;
      if (i > 0 && module == digis.module[digi - 1]) continue;
      weft_atomic_min(&segments[pixel_tile_of(event, digi)].begin, digi);
      if (module < PIXEL_MODULES && weft_atomic_or(&seen[module / 32], bit) & bit)
        weft_atomic_exchange(&scattered, 1u);
    }
    if (scattered)
      WEFT_FOR_LANES(tile, tiles) own[tile].begin = tile ? end : begin;
    WEFT_FOR_LANES(tile, tiles) {
      uint32_t next = own[tile].begin < end ? tile + 1 : tiles;
      while (next < tiles && own[next].begin == end) next++;
      own[tile].event = event;
      own[tile].count = (next < tiles ? own[next].begin : end) - own[tile].begin;
    }
  }
}

/* `spare` has a value for each digi, and `members.cluster` serves as another until it is set. */
WEFT_KERNEL_WITH_LANES(pixel_find_clusters, PIXEL_CLUSTER_LANES, (pixel_cluster_input, input),
                       (pixel_plan, plan), (uint32_t *, spare), (pixel_members_out, members)) {
  WEFT_FOR_GROUPS(tile, pixel_first_tile(&input.digis, input.digis.events)) {
    WEFT_LOCAL uint32_t keys[PIXEL_LOCAL_DIGIS], parents[PIXEL_LOCAL_DIGIS];
    WEFT_LOCAL uint32_t slots[2 * PIXEL_LOCAL_DIGIS];
    const uint32_t begin = plan.segments[tile].begin, count = plan.segments[tile].count;
    uint32_t *links = plan.links + 2 * (size_t)begin, kept = 0;
    /* Two calls, so that the compiler knows which memory each works in. */
    if (count > PIXEL_LOCAL_DIGIS) {
      const pixel_work work = {spare + begin, (uint32_t *)members.cluster + begin, links,
                               2 * count};
      kept = pixel_cluster_segment(&input, begin, count, work, &members, links);
    } else if (count > 0) {
      const pixel_work work = {keys, parents, slots, 2 * PIXEL_LOCAL_DIGIS};
      kept = pixel_cluster_segment(&input, begin, count, work, &members, links);
    }
    WEFT_ONCE plan.kept[tile] = kept;
  }
}

/* Writes a segment's `kept` clusters from row `at`, which is row `in_event` of their event. */
WEFT_KERNEL_FUNCTION void pixel_put_segment(const pixel_digis *digis, pixel_segment segment,
                                            const uint32_t *links, uint32_t kept, uint32_t at,
                                            uint32_t in_event, const pixel_members_out *members,
                                            const pixel_clusters_out *clusters) {
  uint32_t *heads = clusters->size + at; /* until each is overwritten by its own cluster */
  WEFT_FOR_LANES(i, segment.count) {
    const int32_t number = members->cluster[segment.begin + i];
    if (links[i] & PIXEL_HEAD) heads[number] = i;
    if (number >= 0) members->cluster[segment.begin + i] = number + (int32_t)in_event;
  }
  WEFT_FOR_LANES(number, kept) {
    pixel_sums sums = {0, 0, 0, 0, digis->module[segment.begin + heads[number]]};
    for (uint32_t i = heads[number]; i != PIXEL_NONE; i = links[i] & ~PIXEL_HEAD) {
      const uint32_t digi = segment.begin + i;
      pixel_sums_add(&sums, members->charge[digi], digis->row[digi], digis->col[digi]);
    }
    pixel_put_cluster(clusters, at + number, &sums);
  }
}

WEFT_KERNEL(pixel_put_clusters, (pixel_digis, digis), (pixel_plan, plan), (uint32_t, shares),
            (pixel_members_out, members), (pixel_clusters_out, clusters)) {
  WEFT_FOR_GROUPS(share, shares) {
    const uint32_t tiles = pixel_first_tile(&digis, digis.events);
    const pixel_span span = pixel_share(tiles, shares, share);
    if (span.begin == span.end) continue;
    const uint32_t first = pixel_first_tile(&digis, plan.segments[span.begin].event);
    uint32_t event_at = (uint32_t)weft_group_sum(plan.kept, first);
    uint32_t at = event_at + (uint32_t)weft_group_sum(plan.kept + first, span.begin - first);
    for (uint32_t tile = span.begin; tile < span.end; tile++) {
      const pixel_segment segment = plan.segments[tile];
      const uint32_t kept = plan.kept[tile];
      if (tile == pixel_first_tile(&digis, segment.event)) {
        event_at = at;
        WEFT_ONCE clusters.offsets[segment.event] = at;
      }
      pixel_put_segment(&digis, segment, plan.links + 2 * (size_t)segment.begin, kept, at,
                        at - event_at, &members, &clusters);
      at += kept;
    }
    if (span.end == tiles) WEFT_ONCE clusters.offsets[digis.events] = at;
  }
}

#endif
