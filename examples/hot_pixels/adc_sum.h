/* What the module, which is C, shares with its kernel, which is CUDA C++. */
#ifndef ADC_SUM_H
#define ADC_SUM_H

#include <weft/pixel.h>
#include <weft/stream.h>

#define ADC_SUM_COLUMNS(X) X(uint64_t, sum)
WEFT_TABLE(adc_sums, ADC_SUM_COLUMNS);

WEFT_EXTERN weft_status adc_sum_launch(weft_stream *stream, pixel_digis digis, adc_sums_out out);

#endif
