/* What the services share. */
#ifndef WEFT_SERVICES_SERVICES_H
#define WEFT_SERVICES_SERVICES_H

#include <weft/internal/basics.h>
#include <weft/service.h>

extern const weft_module_type device_setup_type, memory_monitor_type, nvtx_type, timing_type,
    trace_type;

/* Such as "cuda0". For null, which stands for pinned host memory, "pinned". */
typedef struct device_name {
  char text[24];
} device_name;

device_name device_name_of(const weft_device *device);

enum { ACTIVITIES = WEFT_SELECTING + 1 };

/* Such as "upload". */
const char *activity_name(weft_activity activity);

typedef struct named_value {
  const char *name;
  double value;
} named_value;

/* Adds several figures to the report. `values` ends with {0}. */
weft_status measure_all(weft_context *ctx, const char *group, const char *label,
                        const named_value *values);

#endif
