/* Clustering on a device, in three launches: cut the events into segments, find the clusters of
 * each, then write them in order.
 *
 * The digis are covered by tiles, and a tile's segment holds the modules that begin in it. An event
 * in which some module's digis are not adjacent is first listed module by module, and its segments
 * are cut from that list. */
#ifndef PIXEL_CLUSTER_PARALLEL_H
#define PIXEL_CLUSTER_PARALLEL_H

#include "../shares.h"
#include "segment.h"

enum {
  PIXEL_LOCAL_DIGIS = 2 * PIXEL_TILE, /* so any module of up to a tile is done in local memory */
  PIXEL_PLAN_LANES = 1024
};

typedef struct pixel_segment {
  uint32_t event, begin, count;
  bool is_listed; /* in the plan's `order` */
} pixel_segment;

typedef struct pixel_plan {
  pixel_segment *segments; /* for each tile */
  uint32_t *kept;          /* for each tile, the clusters whose first digi lies in it */
  uint32_t *links, *order; /* for each digi */
  pixel_work spare; /* for each digi, what a segment needs that is too large for local memory */
} pixel_plan;

/* A tile ends where an event does, so each event has at least one. */
WEFT_FUNCTION uint32_t pixel_tile_of(uint32_t event, uint32_t digi) {
  return digi / PIXEL_TILE + event;
}

WEFT_FUNCTION uint32_t pixel_first_tile(const pixel_digis *digis, uint32_t event) {
  return pixel_tile_of(event, digis->offsets[event]);
}

/* A counting sort, which leaves a module's digis in any order. Digis beyond the last module count
 * as one more. `starts` is local memory for each. */
WEFT_KERNEL_FUNCTION void pixel_list_by_module(const pixel_digis *digis, uint32_t event,
                                               const pixel_plan *plan, uint32_t *starts) {
  const uint32_t begin = digis->offsets[event], count = digis->offsets[event + 1] - begin;
  const uint16_t *modules = digis->module + begin;
  WEFT_FOR_LANES(module, PIXEL_MODULES + 1) starts[module] = 0;
  WEFT_FOR_LANES(i, count) weft_atomic_add(&starts[pixel_min(modules[i], PIXEL_MODULES)], 1u);
  weft_group_scan(starts, PIXEL_MODULES + 1);
  WEFT_FOR_LANES(module, PIXEL_MODULES + 1) {
    const uint32_t at = begin + starts[module];
    weft_atomic_min(&plan->segments[pixel_tile_of(event, at)].begin, at);
  }
  WEFT_FOR_LANES(i, count)
    plan->order[begin + weft_atomic_add(&starts[pixel_min(modules[i], PIXEL_MODULES)], 1u)] =
        begin + i;
}

WEFT_KERNEL_WITH_LANES(pixel_plan_segments, PIXEL_PLAN_LANES, (pixel_digis, digis),
                       (pixel_plan, plan)) {
  WEFT_FOR_GROUPS(event, digis.events) {
    WEFT_LOCAL uint32_t seen[PIXEL_MODULES / 32], scattered, starts[PIXEL_MODULES + 1];
    const uint32_t begin = digis.offsets[event], end = digis.offsets[event + 1];
    const uint32_t first = pixel_tile_of(event, begin),
                   tiles = pixel_tile_of(event + 1, end) - first;
    pixel_segment *own = plan.segments + first;
    WEFT_ONCE scattered = 0;
    WEFT_FOR_LANES(i, PIXEL_MODULES / 32) seen[i] = 0;
    WEFT_FOR_LANES(tile, tiles) own[tile].begin = end;
    WEFT_FOR_LANES(i, end - begin) {
      const uint32_t digi = begin + i, module = digis.module[digi], bit = 1u << module % 32;
      if ((i > 0 && module == digis.module[digi - 1]) || pixel_peek(&scattered)) continue;
      weft_atomic_min(&plan.segments[pixel_tile_of(event, digi)].begin, digi);
      if (module < PIXEL_MODULES && weft_atomic_or(&seen[module / 32], bit) & bit)
        weft_atomic_exchange(&scattered, 1u);
    }
    if (scattered) {
      WEFT_FOR_LANES(tile, tiles) own[tile].begin = end;
      pixel_list_by_module(&digis, event, &plan, starts);
    }
    WEFT_FOR_LANES(tile, tiles) {
      uint32_t next = own[tile].begin < end ? tile + 1 : tiles;
      while (next < tiles && own[next].begin == end) next++;
      own[tile].event = event;
      own[tile].count = (next < tiles ? own[next].begin : end) - own[tile].begin;
      own[tile].is_listed = scattered;
      plan.kept[first + tile] = 0;
    }
  }
}

WEFT_KERNEL_WITH_LANES(pixel_find_clusters, PIXEL_CLUSTER_LANES, (pixel_cluster_input, input),
                       (pixel_plan, plan), (pixel_members_out, members)) {
  WEFT_FOR_GROUPS(tile, pixel_first_tile(&input.digis, input.digis.events)) {
    WEFT_LOCAL uint32_t keys[PIXEL_LOCAL_DIGIS], parents[PIXEL_LOCAL_DIGIS];
    WEFT_LOCAL uint32_t slots[2 * PIXEL_LOCAL_DIGIS];
    const pixel_segment own = plan.segments[tile];
    const pixel_digi_list list = {own.is_listed ? plan.order : NULL, own.begin, own.count};
    /* Two calls, so that the compiler knows which memory each works in. */
    if (own.count > PIXEL_LOCAL_DIGIS) {
      const pixel_work work = {plan.spare.keys + own.begin, plan.spare.parents + own.begin,
                               plan.spare.slots + 2 * (size_t)own.begin, 2 * own.count};
      pixel_cluster_segment(&input, list, work, &members, plan.links, plan.kept + own.event);
    } else if (own.count > 0) {
      const pixel_work work = {keys, parents, slots, 2 * PIXEL_LOCAL_DIGIS};
      pixel_cluster_segment(&input, list, work, &members, plan.links, plan.kept + own.event);
    }
  }
}

/* Writes the `kept` clusters whose first digis lie in this span, from row `at` on. That is row
 * `in_event` of their event. */
WEFT_KERNEL_FUNCTION void pixel_put_tile(const pixel_digis *digis, pixel_span span,
                                         const uint32_t *links, uint32_t kept, uint32_t at,
                                         uint32_t in_event, const pixel_members_out *members,
                                         const pixel_clusters_out *clusters) {
  enum { EACH = PIXEL_TILE / WEFT_DEFAULT_LANES };
  WEFT_LOCAL uint32_t before[WEFT_DEFAULT_LANES], heads[PIXEL_TILE];
  WEFT_FOR_LANES(lane, WEFT_DEFAULT_LANES) {
    uint32_t count = 0;
    for (uint32_t i = 0, digi = span.begin + EACH * lane; i < EACH; i++, digi++)
      count += digi < span.end && links[digi] & PIXEL_HEAD;
    before[lane] = count;
  }
  weft_group_scan(before, WEFT_DEFAULT_LANES);
  WEFT_FOR_LANES(lane, WEFT_DEFAULT_LANES) {
    uint32_t number = before[lane];
    for (uint32_t i = 0, digi = span.begin + EACH * lane; i < EACH; i++, digi++)
      if (digi < span.end && links[digi] & PIXEL_HEAD) heads[number++] = digi;
  }
  WEFT_FOR_LANES(number, kept) {
    uint32_t digi = heads[number];
    pixel_sums sums = {0, 0, 0, 0, digis->module[digi]};
    do {
      const uint32_t next = links[digi] & ~PIXEL_HEAD;
      pixel_sums_add(&sums, members->charge[digi], digis->row[digi], digis->col[digi]);
      members->cluster[digi] = (int32_t)(in_event + number);
      digi = next;
    } while (digi != heads[number]);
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
      const uint32_t event = plan.segments[tile].event, kept = plan.kept[tile];
      pixel_span own = {(tile - event) * PIXEL_TILE, 0};
      own.end = pixel_min(own.begin + PIXEL_TILE, digis.offsets[event + 1]);
      if (tile == pixel_first_tile(&digis, event)) {
        own.begin = digis.offsets[event];
        event_at = at;
        WEFT_ONCE clusters.offsets[event] = at;
      }
      pixel_put_tile(&digis, own, plan.links, kept, at, at - event_at, &members, &clusters);
      at += kept;
    }
    if (span.end == tiles) WEFT_ONCE clusters.offsets[digis.events] = at;
  }
}

#endif
