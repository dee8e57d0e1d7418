#include <weft/module.h>

extern const weft_module_type source_type, step_type, host_step_type, dual_step_type, fetch_type,
    loop_type, hits_type, host_hits_type, sum_type, conditions_type, calibrate_type, box_type,
    unbox_type, workspace_type, histogram_type, total_type, digest_type, outside_type, fault_type,
    misuse_type, pause_type, fill_type, adc_type, sums_type, counter_type, witness_type,
    periodic_type, derived_type, alike_type;

WEFT_PLUGIN(&source_type, &step_type, &host_step_type, &dual_step_type, &fetch_type, &loop_type,
            &hits_type, &host_hits_type, &sum_type, &conditions_type, &calibrate_type, &box_type,
            &unbox_type, &workspace_type, &histogram_type, &total_type, &digest_type, &outside_type,
            &fault_type, &misuse_type, &pause_type, &fill_type, &adc_type, &sums_type,
            &counter_type, &witness_type, &periodic_type, &derived_type, &alike_type);
