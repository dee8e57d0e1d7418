/* Device memory and pinned memory. The latter goes through the first device, which has a context
 * since its probe. */
#include <string.h>

#include "gpu.h"

/* cudaHostAlloc clears small pages one by one, and every launch waits meanwhile. */
static weft_status pin_large(size_t bytes, void **memory) {
  WEFT_TRY(host_allocate(bytes, memory));
  memset(*memory, 0, bytes);
  weft_status status = WEFT_CUDA_CHECK(cudaHostRegister(*memory, bytes, cudaHostRegisterPortable));
  if (status != WEFT_OK) free(*memory);
  return status;
}

weft_status gpu_allocate(weft_backend *backend, weft_device *device, size_t bytes, void **memory) {
  WEFT_TRY(gpu_use(device ? device : backend->devices));
  if (device) return WEFT_CUDA_CHECK(cudaMalloc(memory, bytes));
  if (bytes >= LARGE_HOST_BLOCK) return pin_large(bytes, memory);
  return WEFT_CUDA_CHECK(cudaHostAlloc(memory, bytes, cudaHostAllocPortable));
}

void gpu_release(weft_backend *backend, weft_device *device, void *memory, size_t bytes) {
  if (gpu_use(device ? device : backend->devices) != WEFT_OK) return;
  if (device)
    cudaFree(memory);
  else if (bytes < LARGE_HOST_BLOCK)
    cudaFreeHost(memory);
  else if (cudaHostUnregister(memory) == cudaSuccess) /* a lost device keeps it */
    free(memory);
}
