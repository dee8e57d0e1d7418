#include <weft/internal/services_types.h>

#include "services.h"

const weft_module_type *const weft_services_types[] = {
    &device_setup_type, &memory_monitor_type, &timing_type, &trace_type, &nvtx_type, NULL,
};
