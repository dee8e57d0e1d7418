#ifndef TEST_SIZES_KERNELS_H
#define TEST_SIZES_KERNELS_H

#include <weft/kernel.h>
#include <weft/testmodules.h>

WEFT_KERNEL(count_by_value, (test_values, in), (uint32_t *, counts)) {
  WEFT_FOR_ELEMENTS(r, weft_rows(in)) counts[r] = (uint32_t)in.value[r];
}

/* The nth row that a parent gives has the value n, and a list of n values. */
WEFT_KERNEL(number_rows, (test_values, in), (const uint32_t *, first), (test_hits_out, out)) {
  WEFT_FOR_ELEMENTS(r, weft_rows(in))
    for (uint32_t row = first[r]; row < first[r + 1]; row++) {
      out.value[row] = row - first[r];
      if (row > first[r]) out.samples.length[row] = row - first[r];
    }
}

WEFT_KERNEL(number_samples, (test_hits_out, out)) {
  WEFT_FOR_ELEMENTS(r, weft_rows(out))
    for (uint32_t i = 0; i < out.samples.length[r]; i++)
      out.samples.values[out.samples.start[r] + i] = (uint16_t)(out.value[r] + i);
}

#endif
