/* Sums and extremes, in an order that depends only on an event's own rows.
 *
 * A block of level L is 32^L rows, counted from the start of their event. Its result is that of its
 * 32 blocks of the level below, from left to right; a block of level 0 is one row. The result of an
 * event's first n rows is that of the fewest blocks that cover them, from left to right.
 *
 * Only whole blocks are worked out ahead. Each holds exactly one row of the table whose number is a
 * multiple of 32^L, and that multiple is its place in its level. */
#ifndef WEFT_ALGORITHMS_REDUCE_KERNELS_H
#define WEFT_ALGORITHMS_REDUCE_KERNELS_H

#include "numbers.h"

enum { LEVEL_BITS = 5, PARTS = 1 << LEVEL_BITS };

/* The result of some rows. */
typedef struct partial {
  union {
    uint64_t integer; /* also the key of an extreme */
    double real;
  };
  int32_t row; /* of an extreme, in the table; or -1 */
} partial;

typedef struct reducer {
  weft_jagged of;
  weft_reduction reduction;
  partial *blocks; /* those of level 1, then of level 2, and so on */
} reducer;

WEFT_FUNCTION partial no_rows(void) {
  partial none = {{0}, -1};
  return none;
}

WEFT_FUNCTION uint32_t top_level(uint32_t rows) {
  uint32_t level = 0;
  while (rows >>= LEVEL_BITS) level++;
  return level;
}

WEFT_FUNCTION uint32_t places_in_level(uint32_t rows, uint32_t level) {
  return (rows + (1u << level * LEVEL_BITS) - 1) >> level * LEVEL_BITS;
}

WEFT_FUNCTION uint32_t places_below_level(uint32_t rows, uint32_t level) {
  uint32_t places = 0;
  while (level-- > 1) places += places_in_level(rows, level);
  return places;
}

WEFT_FUNCTION partial combine(reducer r, partial left, partial right) {
  if (r.reduction != WEFT_SUM) return left.row < 0 || right.integer < left.integer ? right : left;
  if (is_float(r.of.type))
    left.real += right.real;
  else
    left.integer += right.integer;
  return left;
}

WEFT_FUNCTION partial of_row(reducer r, uint32_t row) {
  partial one = {{0}, (int32_t)row};
  if (r.reduction != WEFT_SUM)
    one.integer = key_of(r.of, row, r.reduction == WEFT_MAXIMUM, 0);
  else if (is_float(r.of.type))
    one.real = load_real(r.of, row);
  else
    one.integer = load_integer(r.of, row);
  return one;
}

/* Goes on from `so_far` with `count` blocks, of which the first begins at `row`. */
WEFT_FUNCTION partial add_blocks(reducer r, partial so_far, uint32_t level, uint32_t row,
                                 uint32_t count) {
  if (level == 0) {
    for (uint32_t i = 0; i < count; i++) so_far = combine(r, so_far, of_row(r, row + i));
    return so_far;
  }
  uint32_t place = places_below_level(r.of.capacity, level) + places_in_level(row, level);
  for (uint32_t i = 0; i < count; i++) so_far = combine(r, so_far, r.blocks[place + i]);
  return so_far;
}

/* `first` is the first row of an event. */
WEFT_FUNCTION partial of_first_rows(reducer r, uint32_t first, uint32_t rows) {
  partial result = no_rows();
  for (uint32_t level = top_level(rows), done = 0; done < rows; level--) {
    uint32_t count = (rows - done) >> level * LEVEL_BITS;
    result = add_blocks(r, result, level, first + done, count);
    done += count << level * LEVEL_BITS;
  }
  return result;
}

/* Finds the whole block that has this place, if any: its first row, and that of its event. */
WEFT_FUNCTION bool find_block(weft_jagged of, uint32_t level, uint32_t place, uint32_t *begin,
                              uint32_t *first) {
  uint32_t size = 1u << level * LEVEL_BITS, row = place * size;
  uint32_t event = weft_event_of_row(of.offsets, of.events, row);
  *first = weft_event_begin(of.offsets, event);
  *begin = row - ((row - *first) & (size - 1));
  return weft_event_begin(of.offsets, event + 1) - *begin >= size;
}

WEFT_FUNCTION void store_sum(weft_type type, void *to, uint32_t at, partial sum) {
  if (is_float(type))
    store_real(type, to, at, sum.real);
  else
    store_integer(type, to, at, sum.integer);
}

WEFT_FUNCTION void store_extreme(reducer r, void *to, uint32_t at, int32_t row) {
  weft_type type = r.of.type;
  bool least = r.reduction == WEFT_MINIMUM;
  if (is_float(type)) {
    store_real(type, to, at, row >= 0 ? load_real(r.of, row) : least ? INFINITY : -INFINITY);
    return;
  }
  uint64_t greatest = UINT64_MAX >> (64 - bits_of(type) + is_signed(type));
  store_integer(type, to, at, row >= 0 ? load_integer(r.of, row) : least ? greatest : ~greatest);
}

WEFT_KERNEL(reduce_blocks, (reducer, r), (uint32_t, level)) {
  partial *blocks = r.blocks + places_below_level(r.of.capacity, level);
  WEFT_FOR_ELEMENTS(place, places_in_level(weft_event_begin(r.of.offsets, r.of.events), level)) {
    uint32_t begin, first;
    if (find_block(r.of, level, place, &begin, &first))
      blocks[place] = add_blocks(r, no_rows(), level - 1, begin, PARTS);
  }
}

/* Writes `indices`, or `results` if that is null. */
WEFT_KERNEL(reduce_events, (reducer, r), (int32_t *, indices), (weft_type, type),
            (void *, results)) {
  WEFT_FOR_ELEMENTS(event, r.of.events) {
    uint32_t first = weft_event_begin(r.of.offsets, event);
    partial result = of_first_rows(r, first, weft_event_begin(r.of.offsets, event + 1) - first);
    if (indices)
      indices[event] = result.row < 0 ? -1 : result.row - (int32_t)first;
    else if (r.reduction == WEFT_SUM)
      store_sum(type, results, event, result);
    else
      store_extreme(r, results, event, result.row);
  }
}

/* An iteration takes the rows that follow the last block of an event, or else one block. */
WEFT_KERNEL(scan_rows, (weft_jagged, of), (partial *, blocks), (weft_type, type), (void *, sums)) {
  reducer r = {of, WEFT_SUM, blocks};
  WEFT_FOR_ELEMENTS(i, of.events + places_in_level(weft_event_begin(of.offsets, of.events), 1)) {
    uint32_t first, begin, end;
    if (i < of.events) {
      first = weft_event_begin(of.offsets, i);
      end = weft_event_begin(of.offsets, i + 1);
      begin = end - (end - first) % PARTS;
    } else {
      if (!find_block(of, 1, i - of.events, &begin, &first)) continue;
      end = begin + PARTS - 1;
      store_sum(type, sums, end, of_first_rows(r, first, end + 1 - first));
    }
    partial sum = of_first_rows(r, first, begin - first);
    for (uint32_t row = begin; row < end; row++) {
      sum = combine(r, sum, of_row(r, row));
      store_sum(type, sums, row, sum);
    }
  }
}

#endif
