/* Kernels that work on the rows of any table. Null offsets mean one row per event. */
#ifndef WEFT_CORE_RESHAPE_KERNELS_H
#define WEFT_CORE_RESHAPE_KERNELS_H

#include <weft/kernel.h>

WEFT_KERNEL(count_selected, (const uint32_t *, offsets), (const uint8_t *, passed),
            (uint32_t, events), (uint32_t *, counts)) {
  WEFT_FOR_ELEMENTS(e, events + 1)
    counts[e] = e < events && passed[e] ? offsets[e + 1] - offsets[e] : 0;
}

/* An entry of a buffer is `words` words of `word` bytes. */
typedef struct entry_form {
  uint32_t word, words;
  uint8_t blank;
} entry_form;

WEFT_FUNCTION void move_word(void *to, size_t i, const void *from, size_t j, entry_form form,
                             bool keep) {
  const uint64_t blank = form.blank * 0x0101010101010101u;
  if (form.word == 1) ((uint8_t *)to)[i] = keep ? ((const uint8_t *)from)[j] : (uint8_t)blank;
  if (form.word == 2) ((uint16_t *)to)[i] = keep ? ((const uint16_t *)from)[j] : (uint16_t)blank;
  if (form.word == 4) ((uint32_t *)to)[i] = keep ? ((const uint32_t *)from)[j] : (uint32_t)blank;
  if (form.word == 8) ((uint64_t *)to)[i] = keep ? ((const uint64_t *)from)[j] : blank;
}

WEFT_FUNCTION void move_entry(void *to, size_t i, const void *from, size_t j, entry_form form,
                              bool keep) {
  if (form.words == 1) {
    move_word(to, i, from, j, form, keep);
    return;
  }
  for (uint32_t w = 0; w < form.words; w++)
    move_word(to, i * form.words + w, from, j * form.words + w, form, keep);
}

WEFT_KERNEL(select_rows, (const void *, from), (const uint32_t *, offsets), (void *, to),
            (const uint32_t *, selected), (entry_form, form), (const uint8_t *, passed),
            (uint32_t, events)) {
  WEFT_FOR_ROWS(r, e, selected, events) {
    uint32_t source = offsets ? offsets[e] + (r - selected[e]) : r;
    move_entry(to, r, from, source, form, passed[e]);
  }
}

/* `new_start` has one more entry than there are rows. */
WEFT_KERNEL(move_lists, (const void *, from), (const uint32_t *, start), (void *, to),
            (const uint32_t *, new_start), (entry_form, form), (uint32_t, rows)) {
  WEFT_FOR_ROWS(i, r, new_start, rows)
    move_entry(to, i, from, start[r] + (i - new_start[r]), form, true);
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

WEFT_KERNEL(describe_counted, (const uint32_t *, first), (const uint32_t *, parent),
            (uint32_t, events), (const uint32_t *, offsets), (uint32_t *, first_in_event),
            (uint32_t *, count)) {
  WEFT_FOR_ROWS(r, e, parent, events) {
    first_in_event[r] = first[r] - offsets[e];
    count[r] = first[r + 1] - first[r];
  }
}

#endif
