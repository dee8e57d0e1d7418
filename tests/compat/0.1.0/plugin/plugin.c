#include <weft/module.h>

extern const weft_module_type counter_type, digitiser_type, calibration_type, tally_type,
    define_type, gains_type, select_type, histogram_type, sum_type, csv_type, census_type,
    interrupt_type;

WEFT_PLUGIN(&counter_type, &digitiser_type, &calibration_type, &tally_type, &define_type,
            &gains_type, &select_type, &histogram_type, &sum_type, &csv_type, &census_type,
            &interrupt_type);
