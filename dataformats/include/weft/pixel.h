/* The tables of the CMS Phase-1 pixel detector.
 *
 * Since: 0.1. */
#ifndef WEFT_PIXEL_H
#define WEFT_PIXEL_H

#include <weft/table.h>

enum {
  PIXEL_MODULES = 1856,      /* the modules of the detector */
  PIXEL_LAYER1_MODULES = 96, /* those of barrel layer 1, which come first */
  PIXEL_ROWS = 160,          /* the rows of pixels in a module */
  PIXEL_COLS = 416,          /* the columns of pixels in a module */
  PIXEL_NO_MODULE = 65535    /* stands for the module of an error, if it is not known */
};

/* A row for each pixel that was hit: its `module`, its `row` and `col` there, and its signal in
 * `adc` counts. */
#define PIXEL_DIGI_COLUMNS(X) X(uint16_t, module) X(uint8_t, row) X(uint16_t, col) X(uint8_t, adc)
WEFT_TABLE(pixel_digis, PIXEL_DIGI_COLUMNS);

/* A row for each error in the raw data: the readout board `fed`, the error's `code`, its `module`
 * or PIXEL_NO_MODULE, and the `word` at fault. */
#define PIXEL_ERROR_COLUMNS(X)                                                                     \
  X(uint16_t, fed) X(uint8_t, code) X(uint16_t, module) X(uint64_t, word)
WEFT_TABLE(pixel_errors, PIXEL_ERROR_COLUMNS);

/* A row for each cluster: its `module`, its `size` in digis, and its `charge` in electrons. `x` and
 * `y` are its centre, weighted by charge, in rows and columns. */
#define PIXEL_CLUSTER_COLUMNS(X)                                                                   \
  X(uint16_t, module) X(uint32_t, size) X(uint32_t, charge, "e") X(float, x) X(float, y)
WEFT_TABLE(pixel_clusters, PIXEL_CLUSTER_COLUMNS);

/* A row for each digi: its `charge` in electrons, and a link to its `cluster`, or -1. */
#define PIXEL_MEMBER_COLUMNS(X) X(uint16_t, charge, "e") X(row_of(pixel_clusters), cluster)
WEFT_TABLE(pixel_members, PIXEL_MEMBER_COLUMNS);

#endif
