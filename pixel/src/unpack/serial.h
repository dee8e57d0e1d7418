/* Unpacking on one CPU thread, in one pass. It is a kernel so that it can have tuned variants. */
#ifndef PIXEL_UNPACK_SERIAL_H
#define PIXEL_UNPACK_SERIAL_H

#include "decode.h"

/* The digis need this many spare rows, for a variant to store whole vectors. */
enum { PIXEL_SPARE_DIGIS = 16 };

/* Writes the digis that `words` starts with, up to `count`, at row `at`. Returns their number. */
typedef uint32_t pixel_shortcut(const uint32_t *words, uint32_t count, const uint32_t *chips,
                                const pixel_digis_out *digis, uint32_t at);

/* The low half of order[i] is the row to take in place of row i. `shortcut` may be null. */
WEFT_FUNCTION void pixel_unpack_in_order(raw_fragments raw, const uint32_t *chips,
                                         const uint64_t *order, pixel_digis_out digis,
                                         pixel_errors_out errors, pixel_shortcut *shortcut) {
  pixel_rows at = {0, 0};
  digis.offsets[0] = errors.offsets[0] = 0;
  for (uint32_t event = 0; event < raw.events; event++) {
    for (uint32_t row = raw.offsets[event]; row < raw.offsets[event + 1]; row++) {
      const pixel_fragment fragment = pixel_open_fragment(&raw, chips, (uint32_t)order[row]);
      if (fragment.errors) pixel_put_frame_errors(&errors, at.errors, &fragment);
      at.errors += fragment.errors;
      for (uint32_t i = fragment.begin; i < fragment.end; i++) {
        const uint32_t taken = shortcut ? shortcut(fragment.words + i, fragment.end - i,
                                                   fragment.chips, &digis, at.digis)
                                        : 0;
        at.digis += taken;
        i += taken;
        if (i < fragment.end) at = pixel_put_word(&digis, &errors, at, &fragment, i);
      }
    }
    digis.offsets[event + 1] = at.digis;
    errors.offsets[event + 1] = at.errors;
  }
}

WEFT_KERNEL(pixel_unpack_serial, (raw_fragments, raw), (const uint32_t *, chips),
            (const uint64_t *, order), (pixel_digis_out, digis), (pixel_errors_out, errors)) {
  WEFT_FOR_ELEMENTS(only, 1) pixel_unpack_in_order(raw, chips, order, digis, errors, NULL);
}

#endif
