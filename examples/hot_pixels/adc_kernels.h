#ifndef ADC_KERNELS_H
#define ADC_KERNELS_H

#include <weft/kernel.h>
#include <weft/pixel.h>

enum { ADC_VALUES = 256 };

#define ADC_BIN_COLUMNS(X) X(uint64_t, entries)
WEFT_TABLE(adc_bins, ADC_BIN_COLUMNS);

/* Each event is binned in local memory first, so that few atomics reach the shared table. */
WEFT_KERNEL(fill_adc_bins, (pixel_digis, digis), (adc_bins_out, bins)) {
  WEFT_FOR_GROUPS(event, digis.events) {
    WEFT_LOCAL uint32_t entries[ADC_VALUES];
    uint32_t first = digis.offsets[event], rows = digis.offsets[event + 1] - first;
    WEFT_FOR_LANES(adc, ADC_VALUES) entries[adc] = 0;
    WEFT_FOR_LANES(i, rows) weft_atomic_add(&entries[digis.adc[first + i]], 1u);
    WEFT_FOR_LANES(adc, ADC_VALUES) weft_atomic_add(&bins.entries[adc], (uint64_t)entries[adc]);
  }
}

#endif
