/* How one group finds the clusters of a segment: some digis of an event, among which are all
 * digis of their modules. A hash table finds neighbours, and a lock-free union-find joins them.
 * Which lane comes first changes the tables, but never the result. */
#ifndef PIXEL_CLUSTER_SEGMENT_H
#define PIXEL_CLUSTER_SEGMENT_H

#include "../shares.h"
#include "rules.h"

/* No digi: an empty slot, or the parent of a removed digi. */
#define PIXEL_NONE 0x7FFFFFFFu

/* Marks the link of a kept cluster's first digi. */
#define PIXEL_HEAD 0x80000000u

enum { PIXEL_CLUSTER_LANES = 256, PIXEL_TILE = 1024 /* digis */ };
enum { PIXEL_KEY_ROW = 1, PIXEL_KEY_COL = 1 << 8, PIXEL_KEY_MODULE = 1 << 17 };

/* `count` digis from `begin` on; or if `order` is set, those that it lists from there on. */
typedef struct pixel_digi_list {
  const uint32_t *order;
  uint32_t begin, count;
} pixel_digi_list;

WEFT_FUNCTION uint32_t pixel_digi_at(pixel_digi_list list, uint32_t i) {
  return list.order ? list.order[list.begin + i] : list.begin + i;
}

/* In local memory if the segment fits, else in global memory. Digis count from the segment's first.
 * A parent is never after its digi. */
typedef struct pixel_work {
  uint32_t *keys, *parents; /* for each digi */
  uint32_t *slots;          /* at least two for each digi */
  uint32_t slot_count;
} pixel_work;

/* For a value that other lanes may be changing. */
WEFT_FUNCTION uint32_t pixel_peek(const uint32_t *value) {
  return *(const volatile uint32_t *)value;
}

WEFT_FUNCTION uint32_t pixel_first_slot(pixel_work work, uint32_t key) {
  uint32_t hash = key * 0x9E3779B1u;
  hash = (hash ^ hash >> 15) * 0x85EBCA77u;
  return (uint32_t)((uint64_t)hash * work.slot_count >> 32);
}

WEFT_FUNCTION uint32_t pixel_next_slot(pixel_work work, uint32_t slot) {
  return slot + 1 < work.slot_count ? slot + 1 : 0;
}

/* A pixel takes one slot however often it comes. Each further copy removes itself and the first. */
WEFT_FUNCTION void pixel_insert(pixel_work work, uint32_t digi) {
  const uint32_t key = work.keys[digi];
  for (uint32_t slot = pixel_first_slot(work, key);; slot = pixel_next_slot(work, slot)) {
    const uint32_t holder = weft_atomic_cas(&work.slots[slot], PIXEL_NONE, digi);
    if (holder == PIXEL_NONE) return;
    if (work.keys[holder] != key) continue;
    weft_atomic_exchange(&work.parents[holder], PIXEL_NONE);
    weft_atomic_exchange(&work.parents[digi], PIXEL_NONE);
    return;
  }
}

/* The digi at `key`, or none if it is absent or removed. */
WEFT_FUNCTION uint32_t pixel_look_up(pixel_work work, uint32_t key) {
  for (uint32_t slot = pixel_first_slot(work, key);; slot = pixel_next_slot(work, slot)) {
    const uint32_t holder = work.slots[slot];
    if (holder == PIXEL_NONE) return PIXEL_NONE;
    if (work.keys[holder] != key) continue;
    return pixel_peek(&work.parents[holder]) == PIXEL_NONE ? PIXEL_NONE : holder;
  }
}

/* Shortens the path as it goes. Parents only ever fall, and stay within the cluster. */
WEFT_FUNCTION uint32_t pixel_find_root(uint32_t *parents, uint32_t digi) {
  uint32_t parent = pixel_peek(&parents[digi]);
  while (parent != digi) {
    const uint32_t grandparent = pixel_peek(&parents[parent]);
    if (grandparent != parent) weft_atomic_min(&parents[digi], grandparent);
    digi = parent;
    parent = grandparent;
  }
  return digi;
}

/* Hangs the later root under the earlier, and tries again if it has just ceased to be a root. */
WEFT_FUNCTION void pixel_join(uint32_t *parents, uint32_t a, uint32_t b) {
  for (;;) {
    a = pixel_find_root(parents, a);
    b = pixel_find_root(parents, b);
    const uint32_t early = a < b ? a : b, late = a < b ? b : a;
    if (a == b || weft_atomic_cas(&parents[late], late, early) == late) return;
  }
}

/* Each touching pair is seen from its first pixel, by column and then row. Keys beyond a module's
 * edge, even row -1, belong to no pixel. A corner needs no join where an edge leads to it. */
WEFT_FUNCTION void pixel_join_neighbours(pixel_work work, uint32_t digi) {
  const uint32_t key = work.keys[digi];
  uint32_t first = pixel_look_up(work, key + PIXEL_KEY_COL), second = PIXEL_NONE;
  const uint32_t above = pixel_look_up(work, key + PIXEL_KEY_ROW);
  if (first == PIXEL_NONE) {
    first = pixel_look_up(work, key + PIXEL_KEY_COL - PIXEL_KEY_ROW);
    if (above == PIXEL_NONE) second = pixel_look_up(work, key + PIXEL_KEY_COL + PIXEL_KEY_ROW);
  }
  if (above != PIXEL_NONE) second = above;
  if (first != PIXEL_NONE) pixel_join(work.parents, digi, first);
  if (second != PIXEL_NONE) pixel_join(work.parents, digi, second);
}

/* Leaves each digi's charge, and parents that lead to its root. */
WEFT_KERNEL_FUNCTION void pixel_connect(const pixel_cluster_input *input, pixel_digi_list list,
                                        pixel_work work, uint16_t *charges) {
  const uint32_t count = list.count;
  const pixel_digis *digis = &input->digis;
  const pixel_calibration calibration = pixel_calibration_of(&input->gains);
  WEFT_FOR_LANES(slot, work.slot_count) work.slots[slot] = PIXEL_NONE;
  WEFT_FOR_LANES(i, count) {
    const uint32_t digi = pixel_digi_at(list, i);
    const uint16_t charge = pixel_charge(input, &calibration, digi);
    work.keys[i] = digis->module[digi] * (uint32_t)PIXEL_KEY_MODULE +
                   digis->col[digi] * PIXEL_KEY_COL + digis->row[digi];
    work.parents[i] = charge ? i : PIXEL_NONE;
    charges[digi] = charge;
  }
  WEFT_FOR_LANES(i, count)
    if (pixel_peek(&work.parents[i]) != PIXEL_NONE) pixel_insert(work, i);
  /* Lanes that part in a join would go on alone. A barrier after each digi brings them together. */
  for (uint32_t first = 0; first < count; first += PIXEL_CLUSTER_LANES)
    WEFT_FOR_LANES(i, pixel_min(count - first, PIXEL_CLUSTER_LANES))
      if (pixel_peek(&work.parents[first + i]) != PIXEL_NONE)
        pixel_join_neighbours(work, first + i);
}

/* Joins each cluster's digis in a ring of `links`, and counts the kept ones in the tile of their
 * first digi. `kept` starts at the tile that would have digi 0 of the batch, were it in this event.
 * In `members` it leaves the charges, and -1 for all clusters. */
WEFT_KERNEL_FUNCTION void pixel_cluster_segment(const pixel_cluster_input *input,
                                                pixel_digi_list list, pixel_work work,
                                                const pixel_members_out *members, uint32_t *links,
                                                uint32_t *kept) {
  pixel_connect(input, list, work, members->charge);

  /* The hash table has done its work. A root lacks charge until it has reached the threshold. */
  int32_t *lacking = (int32_t *)work.keys;
  uint32_t *next = work.slots, *firsts = work.slots + list.count;
  WEFT_FOR_LANES(i, list.count) {
    if (pixel_peek(&work.parents[i]) != PIXEL_NONE)
      weft_atomic_min(&work.parents[i], pixel_find_root(work.parents, i));
    lacking[i] = (int32_t)pixel_settings_of(input, work.keys[i] / PIXEL_KEY_MODULE).threshold;
    next[i] = firsts[i] = pixel_digi_at(list, i);
  }
  WEFT_FOR_LANES(i, list.count) {
    const uint32_t root = work.parents[i], digi = pixel_digi_at(list, i);
    if (root == PIXEL_NONE) continue;
    if ((int32_t)pixel_peek(&work.keys[root]) > 0)
      weft_atomic_add(&lacking[root], -members->charge[digi]);
    if (root != i) next[i] = weft_atomic_exchange(&next[root], digi);
    if (list.order) weft_atomic_min(&firsts[root], digi);
  }
  WEFT_FOR_LANES(i, list.count) {
    const uint32_t root = work.parents[i], digi = pixel_digi_at(list, i);
    const bool is_head = root != PIXEL_NONE && lacking[root] <= 0 && firsts[root] == digi;
    if (root == PIXEL_NONE) members->charge[digi] = 0;
    members->cluster[digi] = -1;
    links[digi] = next[i] | (is_head ? PIXEL_HEAD : 0);
    if (is_head) weft_atomic_add(&kept[digi / PIXEL_TILE], 1u);
  }
}

#endif
