/* Raw detector data: a row for each fragment that a readout board (FED) sent. */
#ifndef WEFT_RAW_H
#define WEFT_RAW_H

#include <weft/table.h>

/* `words` is the whole fragment, with headers and trailers. Fragments are only 4-byte aligned in
 * their files, so each 64-bit word is two values, the low half first. FEDs come in any order. */
#define RAW_FRAGMENT_COLUMNS(X) X(uint16_t, fed) X(list(uint32_t), words)
WEFT_TABLE(raw_fragments, RAW_FRAGMENT_COLUMNS);

#endif
