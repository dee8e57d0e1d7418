#include <weft/module.h>

extern const weft_module_type hot_pixels_type, hot_filter_type, adc_histogram_type, adc_sum_type;

#ifdef WEFT_HAS_CUDA
WEFT_PLUGIN(&hot_pixels_type, &hot_filter_type, &adc_histogram_type, &adc_sum_type);
#else
WEFT_PLUGIN(&hot_pixels_type, &hot_filter_type, &adc_histogram_type);
#endif
