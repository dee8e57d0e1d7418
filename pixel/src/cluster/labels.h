/* Labels the digis of one module on a CPU. The digis are drawn on an image one by one, and each
 * takes the label of its neighbours there, or a new one. Where labels meet, they are joined. */
#ifndef PIXEL_CLUSTER_LABELS_H
#define PIXEL_CLUSTER_LABELS_H

#include <weft/kernel.h>
#include <weft/pixel.h>

enum {
  PIXEL_IMAGE_STRIDE = PIXEL_ROWS + 2,                   /* there is a blank border */
  PIXEL_NO_CELL = (PIXEL_COLS + 2) * PIXEL_IMAGE_STRIDE, /* beyond it: where a removed digi is */
  PIXEL_IMAGE_CELLS = PIXEL_NO_CELL + PIXEL_IMAGE_STRIDE + 1,
  PIXEL_CELLS_AHEAD = 12 /* are read beyond a module's, and must lie in the image */
};

WEFT_FUNCTION uint32_t pixel_cell(uint32_t row, uint32_t col) {
  return (col + 1) * PIXEL_IMAGE_STRIDE + row + 1;
}

typedef struct pixel_labeller {
  uint32_t *image;         /* blank between calls, but for PIXEL_NO_CELL */
  uint32_t *parents;       /* of each label: an earlier one of its cluster, or at first itself */
  uint32_t count;          /* of the labels so far. Label 0 is for all removed digis. */
  uint32_t *joined, joins; /* the labels that are not their own parents, and their number */
  /* Labelling leaves the memory idle, so for each digi it fetches codes[*wanted++] into the cache.
   */
  const uint8_t *codes;
  const uint32_t *wanted;
} pixel_labeller;

/* Removes all copies of a cell that comes twice, and returns whether there were any. */
bool pixel_label_module(pixel_labeller *labeller, uint32_t *cells, uint32_t count,
                        uint32_t *labels);

/* Makes each label's parent the first label of its cluster. */
void pixel_flatten_joins(pixel_labeller *labeller);

/* Undoes all joins but the first `kept`. */
void pixel_forget_joins(pixel_labeller *labeller, uint32_t kept);

#endif
