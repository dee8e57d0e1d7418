/* Cuts a list of work into a bounded number of contiguous shares, one for each group. A group can
 * then add up all that comes before its share by itself, which saves launching a scan. */
#ifndef PIXEL_SHARES_H
#define PIXEL_SHARES_H

#include <weft/kernel.h>

/* About as many groups as a large GPU runs at once. */
enum { PIXEL_MAX_SHARES = 2048 };

typedef struct pixel_span {
  uint32_t begin, end;
} pixel_span;

WEFT_FUNCTION uint32_t pixel_min(uint32_t a, uint32_t b) {
  return a < b ? a : b;
}

/* How many shares to make of at most `bound` items. Never 0. */
WEFT_FUNCTION uint32_t pixel_share_count(uint32_t bound) {
  return bound ? pixel_min(bound, PIXEL_MAX_SHARES) : 1;
}

/* Never 0. */
WEFT_FUNCTION uint32_t pixel_share_size(uint32_t items, uint32_t shares) {
  return items ? (items - 1) / shares + 1 : 1;
}

WEFT_FUNCTION pixel_span pixel_share(uint32_t items, uint32_t shares, uint32_t share) {
  const uint32_t size = pixel_share_size(items, shares);
  const pixel_span span = {pixel_min(share * size, items), pixel_min((share + 1) * size, items)};
  return span;
}

#endif
