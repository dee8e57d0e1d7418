#ifndef WEFT_EXCHANGE_GATHER_KERNELS_H
#define WEFT_EXCHANGE_GATHER_KERNELS_H

#include <weft/kernel.h>

/* `words` and `stride` count words. */
WEFT_KERNEL(gather_entries, (void *, to), (const void *, from), (const uint32_t *, index),
            (uint32_t, count), (uint32_t, last), (uint32_t, word), (uint64_t, words),
            (uint64_t, stride)) {
  WEFT_FOR_ELEMENTS(entry, count) {
    uint32_t source = !index ? entry : index[entry] < last ? index[entry] : last;
    for (uint64_t i = entry * words, j = source * stride; i < (entry + 1) * words; i++, j++) {
      if (word == 1) ((uint8_t *)to)[i] = ((const uint8_t *)from)[j];
      if (word == 2) ((uint16_t *)to)[i] = ((const uint16_t *)from)[j];
      if (word == 4) ((uint32_t *)to)[i] = ((const uint32_t *)from)[j];
      if (word == 8) ((uint64_t *)to)[i] = ((const uint64_t *)from)[j];
    }
  }
}

#endif
