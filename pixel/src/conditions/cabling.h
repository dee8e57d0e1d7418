/* The cabling map in the form that the unpacker reads: one value for each readout chip. */
#ifndef PIXEL_CABLING_H
#define PIXEL_CABLING_H

#include <weft/kernel.h>
#include <weft/pixel.h>

enum {
  PIXEL_FIRST_FED = 1200,
  PIXEL_FEDS = 150,
  PIXEL_LINKS = 48,    /* of a FED, from 1 */
  PIXEL_LINK_ROCS = 8, /* from 1 */
  PIXEL_MODULE_ROCS = 16,
  PIXEL_ROC_ROWS = 80,
  PIXEL_ROC_COLS = 52,
  /* A FED has a place for every link that a word can name, so links need no range check. */
  PIXEL_FED_CHIPS = 64 * PIXEL_LINK_ROCS,
  PIXEL_CHIPS = PIXEL_FEDS * PIXEL_FED_CHIPS
};

/* A chip's low 16 bits are its module, or PIXEL_NO_MODULE if it is not cabled. */
enum {
  PIXEL_CHIP_ORIGIN_SHIFT = 16, /* 9 bits: the module's column that is the chip's column 0 */
  PIXEL_CHIP_ORIGIN_MASK = 511,
  PIXEL_CHIP_UPPER = 1 << 25, /* rows count down from 159 and columns up; else the reverse */
  PIXEL_CHIP_LAYER1 = 1 << 26,
  PIXEL_CHIP_LIVE = 1 << 27,    /* cabled and not masked */
  PIXEL_CHIP_FED_USED = 1 << 28 /* on link 0, which is never cabled: this is a pixel FED */
};

#define PIXEL_CABLING_COLUMNS(X) X(uint32_t, chip)
WEFT_TABLE(pixel_cabling, PIXEL_CABLING_COLUMNS);

/* A row per module; 0 if it is not cabled. */
#define PIXEL_MODULE_COLUMNS(X) X(uint32_t, detector_id)
WEFT_TABLE(pixel_modules, PIXEL_MODULE_COLUMNS);

WEFT_FUNCTION uint32_t pixel_chip_index(uint32_t link, uint32_t roc) {
  return link * PIXEL_LINK_ROCS + roc - 1;
}

WEFT_FUNCTION uint32_t pixel_chip_origin(uint32_t chip) {
  return chip >> PIXEL_CHIP_ORIGIN_SHIFT & PIXEL_CHIP_ORIGIN_MASK;
}

WEFT_FUNCTION const uint32_t *pixel_fed_chips(const uint32_t *chips, uint32_t fed) {
  return chips + (fed - PIXEL_FIRST_FED) * PIXEL_FED_CHIPS;
}

WEFT_FUNCTION bool pixel_is_pixel_fed(const uint32_t *chips, uint32_t fed) {
  return fed - PIXEL_FIRST_FED < PIXEL_FEDS && *pixel_fed_chips(chips, fed) & PIXEL_CHIP_FED_USED;
}

#endif
