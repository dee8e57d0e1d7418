#ifndef NOISY_PIXELS_KERNELS_H
#define NOISY_PIXELS_KERNELS_H

#include <weft/events.h>
#include <weft/kernel.h>
#include <weft/pixel.h>

#define TALLY_COLUMNS(X) X(uint32_t, count)
WEFT_TABLE(tally, TALLY_COLUMNS);

/* The pixels to drop, in any order. */
#define MASK_COLUMNS(X) X(uint16_t, module) X(uint8_t, row) X(uint16_t, col)
WEFT_TABLE(pixel_mask, MASK_COLUMNS);

/* The same as a bit for each pixel of the detector. */
#define BITMAP_COLUMNS(X) X(uint8_t, bits)
WEFT_TABLE(pixel_bitmap, BITMAP_COLUMNS);

enum { MODULE_PIXELS = PIXEL_ROWS * PIXEL_COLS };

WEFT_FUNCTION uint32_t pixel_number(uint32_t module, uint32_t row, uint32_t col) {
  return (module * PIXEL_ROWS + row) * PIXEL_COLS + col;
}

WEFT_KERNEL(count_hits, (weft_events, events), (pixel_digis, digis), (tally_out, hits),
            (tally_out, seen)) {
  WEFT_FOR_ELEMENTS(d, weft_rows(digis)) {
    uint32_t pixel = pixel_number(digis.module[d], digis.row[d], digis.col[d]);
    if (pixel < hits.capacity) weft_atomic_add(&hits.count[pixel], 1u);
  }
  WEFT_FOR_ELEMENTS(e, events.count)
    if (events.passed[e]) weft_atomic_add(seen.count, 1u);
}

#endif
