#include "services.h"

#include <stdio.h>

device_name device_name_of(const weft_device *device) {
  device_name name = {"pinned"};
  if (device)
    snprintf(name.text, sizeof name.text, "%s%u", weft_backend_name(weft_device_backend(device)),
             weft_device_index(device));
  return name;
}

const char *activity_name(weft_activity activity) {
  static const char *const names[] = {
      [WEFT_READING] = "read",     [WEFT_LOADING] = "load",     [WEFT_CALLING] = "call",
      [WEFT_WORKING] = "work",     [WEFT_UPLOADING] = "upload", [WEFT_DOWNLOADING] = "download",
      [WEFT_SELECTING] = "select",
  };
  return names[activity];
}

weft_status measure_all(weft_context *ctx, const char *group, const char *label,
                        const named_value *values) {
  for (; values->name; values++)
    WEFT_TRY(weft_measure(ctx, group, label, values->name, values->value));
  return WEFT_OK;
}
