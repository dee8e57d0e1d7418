/* Kernels that work on the rows of any table. Null offsets mean one row per event. */
#ifndef WEFT_CORE_RESHAPE_KERNELS_H
#define WEFT_CORE_RESHAPE_KERNELS_H

#include <weft/kernel.h>

WEFT_KERNEL(count_selected, (const uint32_t *, offsets), (const uint8_t *, passed),
            (uint32_t, events), (uint32_t *, counts)) {
  WEFT_FOR_ELEMENTS(e, events + 1)
    counts[e] = e < events && passed[e] ? offsets[e + 1] - offsets[e] : 0;
}

/* Arrays are at least as aligned as their entries are wide, which is a power of two. */
WEFT_FUNCTION void move_entry(void *to, uint32_t i, const void *from, uint32_t j, uint32_t width,
                              bool keep) {
  if (width == 1) ((uint8_t *)to)[i] = keep ? ((const uint8_t *)from)[j] : 0;
  if (width == 2) ((uint16_t *)to)[i] = keep ? ((const uint16_t *)from)[j] : 0;
  if (width == 4) ((uint32_t *)to)[i] = keep ? ((const uint32_t *)from)[j] : 0;
  if (width == 8) ((uint64_t *)to)[i] = keep ? ((const uint64_t *)from)[j] : 0;
}

WEFT_KERNEL(select_rows, (const void *, from), (const uint32_t *, offsets), (void *, to),
            (const uint32_t *, selected), (uint32_t, width), (const uint8_t *, passed),
            (uint32_t, events)) {
  WEFT_FOR_ROWS(r, e, selected, events) {
    uint32_t source = offsets ? offsets[e] + (r - selected[e]) : r;
    move_entry(to, r, from, source, width, passed[e]);
  }
}

/* `new_start` has one more entry than there are rows. */
WEFT_KERNEL(move_lists, (const void *, from), (const uint32_t *, start), (void *, to),
            (const uint32_t *, new_start), (uint32_t, width), (uint32_t, rows)) {
  WEFT_FOR_ROWS(i, r, new_start, rows)
    move_entry(to, i, from, start[r] + (i - new_start[r]), width, true);
}

enum { COUNTS_PER_GROUP = 4096 };

/* In 64 bits, to tell when a prefix sum has wrapped around. */
WEFT_KERNEL(sum_counts, (const uint32_t *, counts), (const uint32_t *, parent), (uint32_t, events),
            (uint64_t *, total)) {
  uint32_t rows = weft_event_begin(parent, events);
  WEFT_FOR_GROUPS(g, (rows + COUNTS_PER_GROUP - 1) / COUNTS_PER_GROUP) {
    uint32_t first = g * COUNTS_PER_GROUP, left = rows - first;
    uint64_t sum =
        weft_group_sum(counts + first, left < COUNTS_PER_GROUP ? left : COUNTS_PER_GROUP);
    WEFT_ONCE weft_atomic_add(total, sum);
  }
}

/* Also ends `first` with the total. */
WEFT_KERNEL(find_offsets, (uint32_t *, first), (const uint32_t *, parent), (uint32_t, events),
            (const uint64_t *, total), (uint32_t *, offsets)) {
  uint32_t rows = weft_event_begin(parent, events);
  WEFT_FOR_ELEMENTS(e, events + 1) {
    uint32_t row = weft_event_begin(parent, e);
    offsets[e] = row < rows ? first[row] : (uint32_t)*total;
    if (e == events) first[rows] = (uint32_t)*total;
  }
}

#endif
