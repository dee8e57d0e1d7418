/* The rules of unpacking, for one frame and for one word: see docs/reference/pixel-data.md. */
#ifndef PIXEL_DECODE_H
#define PIXEL_DECODE_H

#include "../conditions/cabling.h"

#include <weft/raw.h>

/* What a word gives: nothing, a digi, or an error with this code. */
enum {
  PIXEL_NOTHING = 0,
  PIXEL_DIGI = 1,
  PIXEL_DISABLED_CHANNEL = 25,
  PIXEL_FIFO_NEARLY_FULL = 28,
  PIXEL_TIMEOUT = 29,
  PIXEL_TBM_TRAILER = 30,
  PIXEL_EVENT_MISMATCH = 31,
  PIXEL_BAD_HEADER = 32,
  PIXEL_BAD_TRAILER = 33,
  PIXEL_BAD_SIZE = 34,
  PIXEL_UNKNOWN_ROC = 36,
  PIXEL_BAD_ADDRESS = 37,
  PIXEL_BAD_CRC = 39,
  PIXEL_OVERFLOW = 40
};

enum {
  PIXEL_HEADER_MARKER = 0x5,
  PIXEL_TRAILER_MARKER = 0xA,
  PIXEL_CRC_FLAG = 1 << 2,
  PIXEL_CHAIN_FLAG = 1 << 3
};

/* Positions count 32-bit words, and the payload is words[begin] to words[end - 1]. */
typedef struct pixel_fragment {
  const uint32_t *words, *chips;
  uint32_t fed, length, begin, end;
  uint32_t errors; /* of the frame */
  uint32_t fatal;  /* the one error that takes the place of everything, or 0 */
} pixel_fragment;

WEFT_FUNCTION uint64_t pixel_frame_word(const pixel_fragment *fragment, uint32_t at) {
  return fragment->words[at] | (uint64_t)fragment->words[at + 1] << 32;
}

WEFT_FUNCTION uint32_t pixel_header_error(const pixel_fragment *fragment, uint64_t word) {
  const bool good = word >> 60 == PIXEL_HEADER_MARKER && (word >> 8 & 0xFFF) == fragment->fed;
  return good ? PIXEL_NOTHING : PIXEL_BAD_HEADER;
}

WEFT_FUNCTION uint32_t pixel_trailer_error(const pixel_fragment *fragment, uint64_t word) {
  if (word >> 60 != PIXEL_TRAILER_MARKER) return PIXEL_BAD_TRAILER;
  return (word >> 32 & 0xFFFFFF) == fragment->length / 2 ? PIXEL_NOTHING : PIXEL_BAD_SIZE;
}

/* Takes the headers and trailers off the payload. Returns the fatal error, if there is one. */
WEFT_FUNCTION uint32_t pixel_strip_frame(pixel_fragment *fragment) {
  uint64_t word;
  if (fragment->length % 2) return PIXEL_BAD_SIZE;
  if (fragment->words[fragment->length - 2] & PIXEL_CRC_FLAG) return PIXEL_BAD_CRC;
  do {
    if (fragment->begin == fragment->end) return PIXEL_BAD_SIZE;
    word = pixel_frame_word(fragment, fragment->begin);
    fragment->begin += 2;
    fragment->errors += pixel_header_error(fragment, word) != PIXEL_NOTHING;
  } while (word >> 60 == PIXEL_HEADER_MARKER && word & PIXEL_CHAIN_FLAG);
  do {
    if (fragment->begin == fragment->end) return PIXEL_BAD_SIZE;
    fragment->end -= 2;
    word = pixel_frame_word(fragment, fragment->end);
    fragment->errors += pixel_trailer_error(fragment, word) != PIXEL_NOTHING;
  } while (word >> 60 == PIXEL_TRAILER_MARKER && word & PIXEL_CHAIN_FLAG);
  return PIXEL_NOTHING;
}

/* Another detector's fragment has no payload and no errors. */
WEFT_FUNCTION pixel_fragment pixel_open_fragment(const raw_fragments *raw, const uint32_t *chips,
                                                 uint32_t row) {
  pixel_fragment fragment;
  fragment.fed = raw->fed[row];
  fragment.words = raw->words.values + raw->words.start[row];
  const bool ours = pixel_is_pixel_fed(chips, fragment.fed);
  fragment.chips = ours ? pixel_fed_chips(chips, fragment.fed) : chips;
  fragment.length = fragment.end = ours ? raw->words.length[row] : 0;
  fragment.begin = fragment.errors = 0;
  fragment.fatal = fragment.length ? pixel_strip_frame(&fragment) : 0;
  if (fragment.fatal) {
    fragment.begin = fragment.end = 0;
    fragment.errors = 1;
  }
  return fragment;
}

WEFT_FUNCTION void pixel_put_error(const pixel_errors_out *errors, uint32_t at, uint32_t fed,
                                   uint32_t code, uint32_t module, uint64_t word) {
  errors->fed[at] = (uint16_t)fed;
  errors->code[at] = (uint8_t)code;
  errors->module[at] = (uint16_t)module;
  errors->word[at] = word;
}

/* Writes `fragment->errors` rows. */
WEFT_FUNCTION void pixel_put_frame_errors(const pixel_errors_out *errors, uint32_t at,
                                          const pixel_fragment *fragment) {
  const uint32_t fed = fragment->fed, length = fragment->length;
  if (fragment->fatal) {
    const uint64_t last =
        length % 2 ? fragment->words[length - 1] : pixel_frame_word(fragment, length - 2);
    pixel_put_error(errors, at, fed, fragment->fatal, PIXEL_NO_MODULE, last);
    return;
  }
  for (uint32_t i = 0; i < fragment->begin; i += 2) {
    const uint64_t word = pixel_frame_word(fragment, i);
    const uint32_t code = pixel_header_error(fragment, word);
    if (code) pixel_put_error(errors, at++, fed, code, PIXEL_NO_MODULE, word);
  }
  for (uint32_t i = length; i > fragment->end; i -= 2) {
    const uint64_t word = pixel_frame_word(fragment, i - 2);
    const uint32_t code = pixel_trailer_error(fragment, word);
    if (code) pixel_put_error(errors, at++, fed, code, PIXEL_NO_MODULE, word);
  }
}

typedef struct pixel_decoded {
  uint32_t code, module, row, col;
} pixel_decoded;

/* For a word that names no cabled chip. `module` is that of its link. */
WEFT_FUNCTION uint32_t pixel_status_code(uint32_t word, uint32_t module) {
  const uint32_t state = word >> 8 & 15;
  switch (word >> 21 & 31) {
  case 25: return module != PIXEL_NO_MODULE ? PIXEL_DISABLED_CHANNEL : PIXEL_NOTHING;
  case 26:
  case 27: return PIXEL_NOTHING;
  case 28: return PIXEL_FIFO_NEARLY_FULL;
  case 29: return word >> 20 & 1 ? PIXEL_TIMEOUT : PIXEL_NOTHING;
  case 30: return state == 1 ? PIXEL_OVERFLOW : state == 8 ? PIXEL_TBM_TRAILER : PIXEL_NOTHING;
  case 31: return PIXEL_EVENT_MISMATCH;
  default: return word ? PIXEL_UNKNOWN_ROC : PIXEL_NOTHING;
  }
}

WEFT_FUNCTION pixel_decoded pixel_decode(const uint32_t *chips, uint32_t word) {
  const uint32_t link = word >> 26, roc = word >> 21 & 31;
  const uint32_t chip =
      roc - 1 < PIXEL_LINK_ROCS ? chips[pixel_chip_index(link, roc)] : (uint32_t)PIXEL_NO_MODULE;
  pixel_decoded result = {PIXEL_NOTHING, chip & 0xFFFF, 0, 0};
  if (chip & PIXEL_CHIP_LIVE) {
    const bool layer1 = chip & PIXEL_CHIP_LAYER1, upper = chip & PIXEL_CHIP_UPPER;
    const uint32_t row = layer1 ? word >> 8 & 127 : PIXEL_ROC_ROWS - (word >> 9 & 127);
    const uint32_t col = layer1 ? word >> 15 & 63 : (word >> 15 & 62) | (word >> 8 & 1);
    result.code = row < PIXEL_ROC_ROWS && col < PIXEL_ROC_COLS ? PIXEL_DIGI : PIXEL_BAD_ADDRESS;
    result.row = upper ? PIXEL_ROWS - 1 - row : row;
    result.col = upper ? pixel_chip_origin(chip) + col : pixel_chip_origin(chip) - col;
  } else if (result.module == PIXEL_NO_MODULE) {
    result.module = chips[pixel_chip_index(link, 1)] & 0xFFFF;
    result.code = pixel_status_code(word, result.module);
  }
  return result;
}

/* The next rows of the two outputs, or a number of rows in each. */
typedef struct pixel_rows {
  uint32_t digis, errors;
} pixel_rows;

/* Writes what word `i` of the fragment gives at `at`, and returns the rows that follow. */
WEFT_FUNCTION pixel_rows pixel_put_word(const pixel_digis_out *digis,
                                        const pixel_errors_out *errors, pixel_rows at,
                                        const pixel_fragment *fragment, uint32_t i) {
  const uint32_t word = fragment->words[i];
  const pixel_decoded decoded = pixel_decode(fragment->chips, word);
  if (decoded.code == PIXEL_DIGI) {
    digis->module[at.digis] = (uint16_t)decoded.module;
    digis->row[at.digis] = (uint8_t)decoded.row;
    digis->col[at.digis] = (uint16_t)decoded.col;
    digis->adc[at.digis++] = (uint8_t)word;
  } else if (decoded.code != PIXEL_NOTHING) {
    pixel_put_error(errors, at.errors++, fragment->fed, decoded.code, decoded.module, word);
  }
  return at;
}

#endif
