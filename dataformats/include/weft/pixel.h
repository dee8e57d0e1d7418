/* The tables of the CMS Phase-1 pixel detector. */
#ifndef WEFT_PIXEL_H
#define WEFT_PIXEL_H

#include <weft/table.h>

enum {
  PIXEL_MODULES = 1856,
  PIXEL_LAYER1_MODULES = 96, /* the first ones */
  PIXEL_ROWS = 160,
  PIXEL_COLS = 416,
  PIXEL_NO_MODULE = 65535
};

#define PIXEL_DIGI_COLUMNS(X) X(uint16_t, module) X(uint8_t, row) X(uint16_t, col) X(uint8_t, adc)
WEFT_TABLE(pixel_digis, PIXEL_DIGI_COLUMNS);

#define PIXEL_ERROR_COLUMNS(X)                                                                     \
  X(uint16_t, fed) X(uint8_t, code) X(uint16_t, module) X(uint64_t, word)
WEFT_TABLE(pixel_errors, PIXEL_ERROR_COLUMNS);

/* x and y are the charge-weighted centre, in rows and columns. */
#define PIXEL_CLUSTER_COLUMNS(X)                                                                   \
  X(uint16_t, module) X(uint32_t, size) X(uint32_t, charge, "e") X(float, x) X(float, y)
WEFT_TABLE(pixel_clusters, PIXEL_CLUSTER_COLUMNS);

/* A row per digi. */
#define PIXEL_MEMBER_COLUMNS(X) X(uint16_t, charge, "e") X(row_of(pixel_clusters), cluster)
WEFT_TABLE(pixel_members, PIXEL_MEMBER_COLUMNS);

#endif
