/* For a process that will use one device of many. Finding out whether a GPU works makes a context
 * there, and a GPU in exclusive mode then refuses all other processes. */
#ifndef WEFT_INTERNAL_CLAIM_H
#define WEFT_INTERNAL_CLAIM_H

#include <weft/device.h>

/* Opens a backend by its name, but touches no device. Some that it lists may not be usable. Neither
 * a device nor pinned memory may be used before a claim has succeeded. */
WEFT_API weft_status weft_backend_open_unclaimed(const char *name,
                                                 const weft_backend_options *options,
                                                 weft_backend **backend);

/* WEFT_ERROR_UNAVAILABLE, with why, if the device is taken or does not work. Not thread-safe. */
WEFT_API weft_status weft_device_claim(weft_device *device);

#endif
