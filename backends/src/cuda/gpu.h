/* What the files of the `cuda` backend share. */
#ifndef WEFT_GPU_H
#define WEFT_GPU_H

#include <weft/cuda.h>

#include "../backend.h"

#define CUDA_TRY(call) WEFT_TRY(WEFT_CUDA_CHECK(call))

/* The backend's state. It is constant once the backend is open and has a claimed device. */
typedef struct gpus {
  int visible;
  int home;          /* a GPU that has a context, through which memory is pinned; -1 before */
  bool can_register; /* cudaHostRegister works */
  int ordinals[];    /* CUDA's number for each device */
} gpus;

/* devices.c */
weft_status gpu_open(weft_backend *backend);
void gpu_close(weft_backend *backend);
weft_status gpu_claim(weft_device *device);
int gpu_ordinal(const weft_device *device);
weft_status gpu_query(weft_device *device, weft_device_properties *properties);
weft_status gpu_set_limit(weft_device *device, weft_limit limit, size_t *bytes);

/* Makes the device the calling thread's current one. Without that, even a call that names a stream
 * or event would set up a context on GPU 0. */
weft_status gpu_use(const weft_device *device);
weft_status gpu_use_home(const weft_backend *backend);

/* memory.c */
bool gpu_can_register(void); /* on the current GPU */
weft_status gpu_allocate(weft_backend *backend, weft_device *device, size_t bytes, void **memory);
void gpu_release(weft_backend *backend, weft_device *device, void *memory, size_t bytes);

/* wait.c */
weft_status gpu_event_query(weft_event *event, bool *done);
weft_status gpu_event_finish(weft_event *event);

#endif
