/* Kernels that work on the rows of any table. Null offsets mean one row per event. */
#ifndef WEFT_CORE_RESHAPE_KERNELS_H
#define WEFT_CORE_RESHAPE_KERNELS_H

#include <weft/kernel.h>

WEFT_FUNCTION uint32_t first_row(const uint32_t *offsets, uint32_t event) {
  return offsets ? offsets[event] : event;
}

WEFT_KERNEL(select_offsets, (const uint32_t *, offsets), (const uint8_t *, passed),
            (uint32_t, events), (uint32_t *, selected)) {
  WEFT_FOR_GROUPS(only, 1) {
    WEFT_FOR_LANES(e, events + 1)
      selected[e] = e < events && passed[e] ? offsets[e + 1] - offsets[e] : 0;
    (void)weft_group_scan(selected, events + 1);
  }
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
  WEFT_FOR_GROUPS(e, events) {
    uint32_t source = first_row(offsets, e), target = first_row(selected, e);
    bool keep = passed[e];
    WEFT_FOR_LANES(r, first_row(selected, e + 1) - target)
      move_entry(to, target + r, from, source + r, width, keep);
  }
}

WEFT_KERNEL(move_lists, (const void *, from), (const uint32_t *, start), (const uint32_t *, length),
            (void *, to), (const uint32_t *, new_start), (uint32_t, width), (uint32_t, rows)) {
  WEFT_FOR_GROUPS(r, rows) {
    WEFT_FOR_LANES(i, length[r]) move_entry(to, new_start[r] + i, from, start[r] + i, width, true);
  }
}

WEFT_KERNEL(sum_counts, (const uint32_t *, counts), (const uint32_t *, parent), (uint32_t, events),
            (uint32_t *, offsets), (uint64_t *, total)) {
  WEFT_FOR_GROUPS(e, events) {
    uint32_t first = first_row(parent, e);
    uint64_t rows = weft_group_sum(counts + first, first_row(parent, e + 1) - first);
    WEFT_ONCE {
      offsets[e] = (uint32_t)rows;
      weft_atomic_add(total, rows);
    }
  }
}

WEFT_KERNEL(scan_events, (uint32_t *, offsets), (uint32_t, events)) {
  WEFT_FOR_GROUPS(only, 1) {
    uint32_t rows = weft_group_scan(offsets, events);
    WEFT_ONCE offsets[events] = rows;
  }
}

WEFT_KERNEL(scan_counts, (uint32_t *, counts), (const uint32_t *, parent), (uint32_t, events),
            (const uint32_t *, offsets)) {
  WEFT_FOR_GROUPS(e, events) {
    uint32_t first = first_row(parent, e), rows = first_row(parent, e + 1) - first;
    (void)weft_group_scan(counts + first, rows);
    WEFT_FOR_LANES(r, rows) counts[first + r] += offsets[e];
    WEFT_ONCE if (e + 1 == events) counts[first + rows] = offsets[events];
  }
}

#endif
