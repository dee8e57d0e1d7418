/* What the files of the `cuda` backend share. */
#ifndef WEFT_GPU_H
#define WEFT_GPU_H

#include <weft/cuda.h>

#include "../backend.h"

#define CUDA_TRY(call) WEFT_TRY(WEFT_CUDA_CHECK(call))

/* devices.c */
weft_status gpu_open(weft_backend *backend);
void gpu_close(weft_backend *backend);
weft_status gpu_query(weft_device *device, weft_device_properties *properties);
weft_status gpu_set_limit(weft_device *device, weft_limit limit, size_t *bytes);

/* Makes the device the calling thread's current one. Without that, even a call that names a stream
 * or event would set up a context on GPU 0. */
weft_status gpu_use(const weft_device *device);

/* memory.c */
weft_status gpu_allocate(weft_backend *backend, weft_device *device, size_t bytes, void **memory);
void gpu_release(weft_backend *backend, weft_device *device, void *memory, size_t bytes);

/* wait.c */
weft_status gpu_event_query(weft_event *event, bool *done);
weft_status gpu_event_finish(weft_event *event);

#endif
