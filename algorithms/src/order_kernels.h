#ifndef WEFT_ALGORITHMS_ORDER_KERNELS_H
#define WEFT_ALGORITHMS_ORDER_KERNELS_H

#include "numbers.h"

/* The 32 bits of each key from bit `shift` on. */
WEFT_KERNEL(make_keys, (weft_jagged, of), (bool, falling), (uint32_t, shift), (uint32_t *, keys)) {
  WEFT_FOR_ELEMENTS(row, weft_event_begin(of.offsets, of.events))
    keys[row] = (uint32_t)(key_of(of, row, falling, UINT64_MAX) >> shift);
}

WEFT_KERNEL(make_upper_keys, (weft_jagged, of), (bool, falling), (const uint32_t *, order),
            (uint32_t *, keys)) {
  WEFT_FOR_ROWS(row, event, of.offsets, of.events)
    keys[row] = (uint32_t)(key_of(of, of.offsets[event] + order[row], falling, UINT64_MAX) >> 32);
}

WEFT_KERNEL(search_sorted, (weft_jagged, sorted), (weft_jagged, of), (bool, right),
            (int32_t *, places)) {
  WEFT_FOR_ROWS(row, event, of.offsets, of.events) {
    uint32_t first = sorted.events ? weft_event_begin(sorted.offsets, event) : 0, low = first;
    uint32_t high = sorted.events ? weft_event_begin(sorted.offsets, event + 1) : sorted.capacity;
    uint64_t key = key_of(of, row, false, UINT64_MAX);
    while (low < high) {
      uint32_t middle = (low + high) / 2;
      uint64_t other = key_of(sorted, middle, false, UINT64_MAX);
      bool is_before = right ? other <= key : other < key;
      low = is_before ? middle + 1 : low;
      high = is_before ? high : middle;
    }
    places[row] = (int32_t)(low - first);
  }
}

#endif
