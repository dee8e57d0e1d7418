/* Taking and compacting first list the row that each new row comes from, and then gather. */
#ifndef WEFT_ALGORITHMS_TABLE_KERNELS_H
#define WEFT_ALGORITHMS_TABLE_KERNELS_H

#include <weft/kernel.h>
#include <weft/schema.h>

#define NO_SOURCE UINT32_MAX

/* All of a weft_table that a kernel needs to find its rows. */
typedef struct table_rows {
  uint32_t events, capacity;
  const uint32_t *offsets;
} table_rows;

WEFT_KERNEL(find_taken, (table_rows, to), (table_rows, from), (const int32_t *, indices),
            (uint32_t *, sources)) {
  if (!from.events) {
    WEFT_FOR_ELEMENTS(row, weft_rows(to))
      sources[row] = (uint32_t)indices[row] < from.capacity ? (uint32_t)indices[row] : NO_SOURCE;
    return;
  }
  WEFT_FOR_ROWS(row, event, to.offsets, to.events) {
    uint32_t first = weft_event_begin(from.offsets, event), index = (uint32_t)indices[row];
    sources[row] =
        index < weft_event_begin(from.offsets, event + 1) - first ? first + index : NO_SOURCE;
  }
}

WEFT_KERNEL(count_kept, (table_rows, from), (const uint8_t *, keep), (uint32_t *, counts)) {
  uint32_t rows = weft_rows(from);
  WEFT_FOR_ELEMENTS(row, from.capacity + 1) counts[row] = row < rows && keep[row];
}

WEFT_KERNEL(find_kept, (table_rows, from), (const uint32_t *, kept_before), (uint32_t *, sources),
            (uint32_t *, offsets)) {
  WEFT_FOR_ELEMENTS(row, weft_rows(from))
    if (kept_before[row] != kept_before[row + 1]) sources[kept_before[row]] = row;
  WEFT_FOR_ELEMENTS(event, from.events + 1)
    offsets[event] = kept_before[weft_event_begin(from.offsets, event)];
}

#define GATHER(word)                                                                               \
  WEFT_FOR_ELEMENTS(row, rows)                                                                     \
    for (size_t i = 0, words = width / sizeof(word), source = sources[row]; i < words; i++)        \
      ((word *)to)[row * words + i] =                                                              \
          source == NO_SOURCE ? (word)missing : ((const word *)from)[source * words + i];

/* Moves values of `width` bytes in the widest words that they are aligned for. */
WEFT_KERNEL(gather, (table_rows, of), (const uint32_t *, sources), (const void *, from),
            (void *, to), (size_t, width), (int32_t, missing)) {
  uint32_t rows = weft_rows(of);
  size_t alignment = width | (uintptr_t)from | (uintptr_t)to;
  if (alignment % 8 == 0) {
    GATHER(uint64_t)
  } else if (alignment % 4 == 0) {
    GATHER(uint32_t)
  } else if (alignment % 2 == 0) {
    GATHER(uint16_t)
  } else {
    GATHER(uint8_t)
  }
}

#endif
