/* A merge sort within segments, whose speed hardly depends on how long they are.
 *
 * It sorts words that hold a key above its index in the segment. No two are equal, which makes the
 * sort stable. A segment is cut into blocks, a block into runs, and a run into pieces:
 *
 *   sort_blocks   sorts each run in one lane, and merges a block's runs in local memory
 *   merge_blocks  merges the blocks of longer segments in pairs, until one is left
 *
 * In a merge each lane makes one piece of the result. */
#ifndef WEFT_SORT_KERNELS_H
#define WEFT_SORT_KERNELS_H

#include <weft/internal/keys.h>

#ifdef __CUDA_ARCH__
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED
#endif

/* An odd piece keeps the lanes in different banks of local memory. */
enum { PIECE = 7, PIECES_IN_RUN = 3, RUN = PIECES_IN_RUN * PIECE };
enum { BLOCK_LEVEL = 6, BLOCK = RUN << BLOCK_LEVEL };

/* Item `at` of the segment that has `length` items from `first` on. */
typedef struct place {
  uint32_t first, length, at;
} place;

/* A group sorts the blocks that begin in one window of BLOCK items. This is the first of them. */
typedef struct window {
  uint32_t item, segment;
  uint32_t merged; /* tasks that are done, of the segment of several blocks that begins in it */
} window;

/* Only the device knows how much there is to merge. */
typedef struct merging {
  uint32_t blocks, longest; /* of the segments that have several blocks */
  uint32_t begun;           /* of the tasks: one for each block at each level */
} merging;

typedef struct sorting {
  const weft_key_bits *keys;
  const uint32_t *values, *offsets;
  uint32_t *sorted_keys, *sorted_values; /* the keys may be null */
  weft_key_order order;
  uint32_t segments, window_count;
  window *windows;    /* with one more for the end */
  place *long_blocks; /* those of segments that have several, in any order */
  merging *merges;
} sorting;

WEFT_FUNCTION uint32_t lesser(uint32_t a, uint32_t b) {
  return a < b ? a : b;
}

WEFT_FUNCTION place place_of(const uint32_t *offsets, uint32_t segment, uint32_t item) {
  place found = {offsets[segment], offsets[segment + 1] - offsets[segment],
                 item - offsets[segment]};
  return found;
}

/* Loads `count` keys from `first` on, and says how many of them come before each. `most` is a
 * constant, so that a GPU keeps both arrays in registers. */
WEFT_KERNEL_FUNCTION void rank_keys(sorting s, uint32_t first, uint32_t count, uint32_t most,
                                    uint32_t *keys, uint32_t *ranks) {
  UNROLLED for (uint32_t i = 0; i < most; i++) {
    const uint32_t key = weft_sort_key(s.order, s.keys[first + lesser(i, count - 1)]);
    keys[i] = i < count ? key : UINT32_MAX;
    ranks[i] = i;
  }
  UNROLLED for (uint32_t i = 1; i < most; i++) {
    UNROLLED for (uint32_t before = 0; before < i; before++) {
      if (keys[i] >= keys[before]) continue; /* with no branch, nvcc needs 156 registers */
      ranks[i]--;
      ranks[before]++;
    }
  }
}

WEFT_FUNCTION void write_pair(sorting s, uint32_t first, uint32_t at, uint64_t word) {
  uint32_t index = (uint32_t)word;
  if (s.sorted_keys) s.sorted_keys[first + at] = (uint32_t)(word >> 32);
  s.sorted_values[first + at] = s.values ? s.values[first + index] : index;
}

/* Two sorted stretches that are to be merged: from `left` to `right`, and from there to `end`. */
typedef struct pair {
  uint32_t left, right, end;
} pair;

/* Of `length` words in sorted stretches of RUN << level, the two that have the word `at`. */
WEFT_FUNCTION pair pair_at(uint32_t length, uint32_t level, uint32_t at) {
  pair found;
  found.left = (at / RUN >> (level + 1) << (level + 1)) * RUN;
  found.right = found.left + lesser((uint32_t)RUN << level, length - found.left);
  found.end = found.right + lesser((uint32_t)RUN << level, length - found.right);
  return found;
}

/* Bounds on how many of the merged words before `at` come from the left stretch. */
typedef struct bounds {
  uint32_t low, high;
} bounds;

WEFT_FUNCTION bounds bounds_at(pair two, uint32_t at) {
  const uint32_t before = at - two.left;
  const bounds found = {before - lesser(before, two.end - two.right),
                        lesser(before, two.right - two.left)};
  return found;
}

WEFT_FUNCTION bool is_too_few(const uint64_t *from, pair two, uint32_t at, uint32_t from_left) {
  return from[two.left + from_left] < from[two.right + (at - two.left) - 1 - from_left];
}

/* Writes the piece of the merged words that begins at `at`. */
WEFT_FUNCTION void merge_piece(const uint64_t *from, pair two, uint32_t at, uint64_t *piece) {
  bounds left = bounds_at(two, at);
  while (left.low < left.high) {
    const uint32_t middle = (left.low + left.high) / 2;
    if (is_too_few(from, two, at, middle))
      left.low = middle + 1;
    else
      left.high = middle;
  }

  const uint32_t right = two.right, end = two.end;
  uint32_t a = two.left + left.low, b = right + (at - a);
  uint64_t x = a < right ? from[a] : UINT64_MAX, y = b < end ? from[b] : UINT64_MAX;
  for (uint32_t i = 0; i < PIECE; i++) {
    bool is_left = x < y;
    if (at + i < end) piece[i] = is_left ? x : y;
    uint32_t next = is_left ? ++a : ++b;
    uint64_t word = next < (is_left ? right : end) ? from[next] : UINT64_MAX;
    x = is_left ? word : x;
    y = is_left ? y : word;
  }
}

WEFT_KERNEL(find_windows, (sorting, s), (uint32_t, count)) {
  WEFT_FOR_ELEMENTS(segment, s.segments)
    if (s.offsets[segment] > s.offsets[segment + 1] || s.offsets[segment + 1] > count) weft_trap();
  WEFT_FOR_ELEMENTS(w, s.window_count + 1) {
    uint32_t item = s.offsets[0] + lesser(w * BLOCK, s.offsets[s.segments] - s.offsets[0]);
    uint32_t segment = weft_event_of_row(s.offsets, s.segments, item);
    place p = place_of(s.offsets, segment, item);
    s.windows[w].item = p.first + lesser((p.at + BLOCK - 1) / BLOCK * BLOCK, p.length);
    s.windows[w].segment = segment;
    s.windows[w].merged = 0;
    if (w == 0) s.merges->blocks = s.merges->longest = s.merges->begun = 0;
  }
}

WEFT_KERNEL_FUNCTION void sort_short_segment(sorting s, place p) {
  uint32_t keys[PIECE], ranks[PIECE];
  rank_keys(s, p.first, p.length, PIECE, keys, ranks);
  UNROLLED for (uint32_t i = 0; i < PIECE; i++) if (i < p.length)
      write_pair(s, p.first, ranks[i], (uint64_t)keys[i] << 32 | i);
}

WEFT_KERNEL_FUNCTION void sort_run(sorting s, place p, uint64_t *words) {
  uint32_t keys[RUN], ranks[RUN];
  rank_keys(s, p.first + p.at, lesser(p.length - p.at, RUN), RUN, keys, ranks);
  UNROLLED for (uint32_t i = 0; i < RUN; i++) if (p.at + i < p.length) words[ranks[i]] =
      (uint64_t)keys[i] << 32 | (p.at + i);
}

/* Finishes the segments of one block. The sorted blocks of longer ones go to `words`. */
WEFT_KERNEL(sort_blocks, (sorting, s), (uint64_t *, words)) {
  WEFT_FOR_GROUPS(w, s.window_count) {
    /* Runs are densest in segments of PIECE + 1 items. One more is for a long segment's end. */
    WEFT_LOCAL place runs[2 * BLOCK / (PIECE + 1) + 2];
    WEFT_LOCAL uint64_t local[2][2 * BLOCK];
    WEFT_LOCAL uint32_t run_count, longest;
    const window begin = s.windows[w], end = s.windows[w + 1];
    const uint32_t *offsets = s.offsets + begin.segment, segments = end.segment - begin.segment + 1;
    WEFT_ONCE run_count = longest = 0;

    /* Each lane looks through a piece's worth of items for those that begin a run. */
    WEFT_FOR_LANES(i, (end.item - begin.item + PIECE - 1) / PIECE) {
      const uint32_t first = begin.item + i * PIECE, last = lesser(first + PIECE, end.item);
      for (uint32_t item = first; item < last;) {
        const place p = place_of(offsets, weft_event_of_row(offsets, segments, item), item);
        item += lesser(RUN - p.at % RUN, p.length - p.at);
        if (p.at == 0 && p.length <= PIECE) sort_short_segment(s, p);
        if (p.at % RUN != 0 || p.length <= PIECE) continue;
        runs[weft_atomic_add(&run_count, 1u)] = p;
        if (p.at % BLOCK != 0) continue;
        weft_atomic_max(&longest, lesser(p.length - p.at, BLOCK));
        if (p.length <= BLOCK) continue;
        s.long_blocks[weft_atomic_add(&s.merges->blocks, 1u)] = p;
        if (p.at == 0) weft_atomic_max(&s.merges->longest, p.length);
      }
    }
    WEFT_FOR_LANES(i, run_count)
      sort_run(s, runs[i], local[0] + (runs[i].first + runs[i].at - begin.item));

    uint32_t level = 0;
    for (; (uint32_t)RUN << level < longest; level++) {
      WEFT_FOR_LANES(i, run_count * PIECES_IN_RUN) {
        const place p = runs[i / PIECES_IN_RUN];
        const uint32_t block = p.at / BLOCK * BLOCK, length = lesser(p.length - block, BLOCK);
        const uint32_t at = p.at - block + i % PIECES_IN_RUN * PIECE;
        const uint32_t slot = p.first + block - begin.item;
        if (at < length)
          merge_piece(local[level % 2] + slot, pair_at(length, level, at), at,
                      local[(level + 1) % 2] + slot + at);
      }
    }

    WEFT_FOR_LANES(i, run_count * RUN) {
      const place p = runs[i / RUN];
      const uint32_t at = p.at + i % RUN;
      if (at >= p.length) continue;
      const uint64_t word = local[level % 2][p.first + at - begin.item];
      if (p.length > BLOCK)
        words[p.first + at] = word;
      else
        write_pair(s, p.first, at, word);
    }
  }
}

enum { MERGING_LANES = BLOCK / PIECE, PROBES = MERGING_LANES / 2 };

/* Brings the words that make `count` of the merged ones, from `at` on, to `local`, and says how
 * they lie there. Both ends are searched at once, in many places a round, as global memory is slow.
 */
WEFT_KERNEL_FUNCTION pair fetch_pair(const uint64_t *from, pair two, uint32_t at, uint32_t count,
                                     uint64_t *local) {
  WEFT_LOCAL uint32_t lows[2];
  bounds ends[2] = {bounds_at(two, at), bounds_at(two, at + count)};
  WEFT_FOR_LANES(e, 2) lows[e] = e ? ends[1].low : ends[0].low;
  while (ends[0].low < ends[0].high || ends[1].low < ends[1].high) {
    WEFT_FOR_LANES(i, 2 * PROBES) {
      const uint32_t e = i / PROBES;
      const bounds own = e ? ends[1] : ends[0];
      const uint32_t probe = own.low + i % PROBES * ((own.high - own.low) / PROBES + 1);
      if (probe < own.high && is_too_few(from, two, at + e * count, probe))
        weft_atomic_max(&lows[e], probe + 1);
    }
    for (int e = 0; e < 2; e++) {
      const uint32_t gap = lows[e] > ends[e].low ? (ends[e].high - ends[e].low) / PROBES : 0;
      ends[e].low = lows[e];
      ends[e].high = lesser(ends[e].high, lows[e] + gap);
    }
  }
  const pair fetched = {0, ends[1].low - ends[0].low, count};
  const uint32_t left = two.left + ends[0].low, right = two.right + (at - left);
  WEFT_FOR_LANES(lane, MERGING_LANES) {
    uint64_t words[PIECE];
    for (uint32_t k = 0; k < PIECE; k++) {
      const uint32_t i = lesser(k * MERGING_LANES + lane, count - 1);
      words[k] = from[i < fetched.right ? left + i : right + i - fetched.right];
    }
    for (uint32_t k = 0; k < PIECE; k++) local[k * MERGING_LANES + lane] = words[k];
  }
  return fetched;
}

/* Orders a lane's reads and writes against those of other groups. */
WEFT_KERNEL_FUNCTION void fence(void) {
#ifdef __CUDA_ARCH__
  __threadfence();
#endif
}

/* One launch does all levels, since a launch for each would mostly find nothing to do. Groups take
 * tasks in order, and wait for those of their segment at the level before. Only a group that runs
 * can have taken one, so the wait always ends. `words` has two halves of `count`, which the levels
 * use in turn. */
WEFT_KERNEL_WITH_LANES(merge_blocks, MERGING_LANES, (sorting, s), (uint32_t, groups),
                       (uint64_t *, words), (uint32_t, count)) {
  WEFT_FOR_GROUPS(group, lesser(groups, s.merges->blocks)) {
    WEFT_LOCAL uint64_t local[BLOCK], merged[BLOCK];
    WEFT_LOCAL uint32_t task;
    const uint32_t blocks = s.merges->blocks, longest = s.merges->longest;
    for (;;) {
      WEFT_ONCE task = weft_atomic_add(&s.merges->begun, 1u);
      const uint32_t round = task / blocks, level = BLOCK_LEVEL + round;
      if ((uint64_t)RUN << level >= longest) break;
      const place p = s.long_blocks[task % blocks];
      const uint32_t stretch = (uint32_t)RUN << level;
      if (p.length <= stretch) continue;
      uint32_t *done = &s.windows[p.first / BLOCK].merged;
      if (round > 0) WEFT_ONCE {
          while (*(volatile uint32_t *)done < round * ((p.length - 1) / BLOCK + 1)) continue;
          fence();
        }
      const uint32_t items = lesser(p.length - p.at, BLOCK);
      const uint64_t *from = words + (round % 2 ? count : 0) + p.first;
      const pair two = fetch_pair(from, pair_at(p.length, level, p.at), p.at, items, local);
      WEFT_FOR_LANES(i, (items + PIECE - 1) / PIECE)
        merge_piece(local, two, i * PIECE, merged + (size_t)i * PIECE);
      if (p.length - stretch <= stretch) {
        WEFT_FOR_LANES(i, items) write_pair(s, p.first, p.at + i, merged[i]);
        continue;
      }
      uint64_t *to = words + (round % 2 ? 0 : count) + p.first + p.at;
      WEFT_FOR_LANES(i, items) to[i] = merged[i];
      WEFT_ONCE {
        fence();
        weft_atomic_add(done, 1u);
      }
    }
  }
}

#endif
