#ifndef TEXT_KERNELS_H
#define TEXT_KERNELS_H

#include <weft/kernel.h>

typedef char name[4];

typedef struct findings {
  bool is_mu, is_muon, is_muons, is_first, fits;
  char shorter[2], longer[6], literal[4];
} findings;

WEFT_KERNEL(try_texts, (const name *, names), (uint32_t, n), (findings *, out)) {
  WEFT_FOR_ELEMENTS(i, n) {
    out[i].is_mu = weft_text_equal(names[i], "mu");
    out[i].is_muon = weft_text_equal("muon", names[i]);
    out[i].is_muons = weft_text_equal(names[i], "muons");
    out[i].is_first = weft_text_equal(names[i], names[0]);
    out[i].fits = weft_text_set(out[i].shorter, names[i]);
    weft_text_set(out[i].longer, names[i]);
    weft_text_set(out[i].literal, "e");
  }
}

#endif
