/* Labels the digis of one module on a CPU. The digis are drawn on an image one by one, and each
 * takes the label of its neighbours there, or a new one. Where labels meet, they are joined. */
#ifndef PIXEL_CLUSTER_LABELS_H
#define PIXEL_CLUSTER_LABELS_H

#include <weft/pixel.h>

enum {
  PIXEL_IMAGE_STRIDE = PIXEL_ROWS + 2, /* there is a blank border */
  PIXEL_IMAGE_CELLS = (PIXEL_COLS + 2) * PIXEL_IMAGE_STRIDE,
  PIXEL_NO_CELL = PIXEL_IMAGE_STRIDE, /* on the border: where a removed digi is */
  PIXEL_CELLS_AHEAD = 12              /* are read beyond a module's, to fetch them early */
};

static inline uint32_t pixel_cell(uint32_t row, uint32_t col) {
  return (col + 1) * PIXEL_IMAGE_STRIDE + row + 1;
}

typedef struct pixel_labeller {
  uint32_t *image;   /* blank between calls */
  uint32_t *parents; /* of each label: an earlier one of its cluster, or at first itself */
  uint32_t count;    /* of the labels so far. Label 0 is for all removed digis. */
} pixel_labeller;

/* Removes all copies of a cell that comes twice, and returns whether there were any. */
bool pixel_label_module(pixel_labeller *labeller, uint32_t *cells, uint32_t count,
                        uint32_t *labels);

#endif
