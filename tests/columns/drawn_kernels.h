/* The contents of a drawn table. drawn.py works out the same. */
#ifndef TEST_DRAWN_KERNELS_H
#define TEST_DRAWN_KERNELS_H

#include <weft/events.h>
#include <weft/kernel.h>

enum { MOST_ROWS = 3, LONGEST_LIST = 2 };

typedef struct drawn_column {
  weft_column_data data;
  uint32_t index, items, item_size;
  uint32_t room; /* for each list; 0 if it has none */
  bool boolean, text, link;
} drawn_column;

WEFT_FUNCTION uint32_t rows_of_event(uint64_t event) {
  return (uint32_t)(event % (MOST_ROWS + 1));
}

/* A text has rubbish after its end, which must never show. */
WEFT_FUNCTION void draw_item(drawn_column column, uint32_t n, uint32_t rows, uint32_t rubbish,
                             uint8_t *item) {
  uint32_t length = n % (column.item_size + 1);
  for (uint32_t b = 0; b < column.item_size; b++) {
    uint32_t byte = (n + 37 * b) % 119;
    if (column.boolean) byte = n % 3 == 0;
    if (column.text) byte = b < length ? 'a' + (n + b) % 26 : b == length ? 0 : rubbish;
    if (column.link) byte = (n % (rows + 1) - 1) >> 8 * b;
    item[b] = (uint8_t)byte;
  }
}

/* Row `at` of `capacity` is row `row` of the event's `rows`. Lists lie backwards, with gaps. */
WEFT_FUNCTION void draw_row(drawn_column column, uint64_t event, uint32_t row, uint32_t rows,
                            uint32_t at, uint32_t capacity) {
  uint32_t first = at, count = 1;
  if (column.room) {
    first = column.data.start[at] = (capacity - 1 - at) * column.room;
    count = column.data.length[at] = (uint32_t)(event + row + column.index) % (LONGEST_LIST + 1);
  }
  uint8_t *items = (uint8_t *)column.data.values + (size_t)first * column.items * column.item_size;
  for (uint32_t i = 0; i < count * column.items; i++)
    draw_item(column, (uint32_t)event * 31 + row * 7 + column.index * 3 + i, rows, capacity,
              items + (size_t)i * column.item_size);
}

WEFT_KERNEL(draw_offsets, (weft_events, events), (uint32_t *, offsets)) {
  WEFT_FOR_ELEMENTS(only, 1) {
    offsets[only] = 0;
    for (uint32_t e = 0; e < events.count; e++)
      offsets[e + 1] = offsets[e] + rows_of_event(events.ids[e].event);
  }
}

WEFT_KERNEL(draw_column, (weft_events, events), (const uint32_t *, offsets), (uint32_t, capacity),
            (drawn_column, column)) {
  WEFT_FOR_ROWS(r, e, offsets, events.count) {
    uint32_t first = weft_event_begin(offsets, e), rows = weft_event_begin(offsets, e + 1) - first;
    draw_row(column, events.ids[e].event, r - first, rows, r, capacity);
  }
}

WEFT_KERNEL(copy_rows, (const void *, from), (void *, to), (uint32_t, width),
            (const uint32_t *, offsets), (uint32_t, events)) {
  WEFT_FOR_ELEMENTS(b, weft_event_begin(offsets, events) * width)
    ((uint8_t *)to)[b] = ((const uint8_t *)from)[b];
}

#endif
