#ifndef ADC_KERNELS_H
#define ADC_KERNELS_H

#include <weft/histogram.h>
#include <weft/kernel.h>
#include <weft/pixel.h>

WEFT_KERNEL(fill_adc, (pixel_digis, digis), (weft_histogram_out, bins)) {
  WEFT_FOR_ELEMENTS(d, weft_rows(digis)) weft_histogram_fill(bins, digis.adc[d]);
}

#endif
