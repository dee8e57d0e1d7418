/* Each algorithm is launched like a kernel, with one form for the host and one that calls CUB. */
#ifndef WEFT_ALGORITHM_FORMS_H
#define WEFT_ALGORITHM_FORMS_H

#include <weft/kernel.h>

typedef struct operands {
  const uint32_t *keys, *values, *offsets;
  const uint8_t *flags;
  uint32_t *out, *out_values, *selected;
  size_t count, groups; /* the groups are segments or bins */
  size_t key_bits;      /* higher bits of the keys are 0 */
  void *scratch;        /* without it, CUB only sets `*scratch_bytes` */
  size_t *scratch_bytes;
} operands;

/* The host's sorts need two words of scratch per pair. */
WEFT_HIDDEN_ weft_host_form_ host_prefix_sum;
WEFT_HIDDEN_ weft_host_form_ host_select;
WEFT_HIDDEN_ weft_host_form_ host_sort;
WEFT_HIDDEN_ weft_host_form_ host_sort_segments;
WEFT_HIDDEN_ weft_host_form_ host_histogram;

/* Weak, because they are absent from a build without CUDA. */
WEFT_HIDDEN_ __attribute__((weak)) weft_cuda_form_ cub_prefix_sum;
WEFT_HIDDEN_ __attribute__((weak)) weft_cuda_form_ cub_select;
WEFT_HIDDEN_ __attribute__((weak)) weft_cuda_form_ cub_sort;
WEFT_HIDDEN_ __attribute__((weak)) weft_cuda_form_ cub_histogram;

#endif
