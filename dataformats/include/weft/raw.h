/* Raw detector data, as the source `raw_file` gives it.
 *
 * Since: 0.1. */
#ifndef WEFT_RAW_H
#define WEFT_RAW_H

#include <weft/table.h>

/* A row for each fragment that a readout board (FED) sent, in any order. `fed` is the board's id,
 * and `words` the whole fragment, with headers and trailers. Fragments are only aligned to 4 bytes
 * in their files, so each 64-bit word is two values, the low half first. */
#define RAW_FRAGMENT_COLUMNS(X) X(uint16_t, fed) X(list(uint32_t), words)
WEFT_TABLE(raw_fragments, RAW_FRAGMENT_COLUMNS);

#endif
