/* Device memory and pinned memory. */
#include <string.h>
#include <unistd.h>

#include "gpu.h"

/* Some integrated and virtual GPUs cannot. */
bool gpu_can_register(void) {
  size_t bytes = (size_t)sysconf(_SC_PAGESIZE);
  void *page = aligned_alloc(bytes, bytes);
  bool can = page && cudaHostRegister(page, bytes, cudaHostRegisterPortable) == cudaSuccess;
  if (can) cudaHostUnregister(page);
  (void)cudaGetLastError();
  free(page);
  return can;
}

/* cudaHostAlloc clears small pages one by one, and every launch waits meanwhile. */
static bool is_registered(const weft_backend *backend, size_t bytes) {
  return bytes >= LARGE_HOST_BLOCK && ((const gpus *)backend->state)->can_register;
}

static weft_status allocate_and_register(size_t bytes, void **memory) {
  WEFT_TRY(host_allocate(bytes, memory));
  memset(*memory, 0, bytes);
  weft_status status = WEFT_CUDA_CHECK(cudaHostRegister(*memory, bytes, cudaHostRegisterPortable));
  if (status != WEFT_OK) free(*memory);
  return status;
}

weft_status gpu_allocate(weft_backend *backend, weft_device *device, size_t bytes, void **memory) {
  WEFT_TRY(device ? gpu_use(device) : gpu_use_home(backend));
  if (device) return WEFT_CUDA_CHECK(cudaMalloc(memory, bytes));
  if (is_registered(backend, bytes)) return allocate_and_register(bytes, memory);
  return WEFT_CUDA_CHECK(cudaHostAlloc(memory, bytes, cudaHostAllocPortable));
}

void gpu_release(weft_backend *backend, weft_device *device, void *memory, size_t bytes) {
  if ((device ? gpu_use(device) : gpu_use_home(backend)) != WEFT_OK) return;
  if (device)
    cudaFree(memory);
  else if (!is_registered(backend, bytes))
    cudaFreeHost(memory);
  else if (cudaHostUnregister(memory) == cudaSuccess) /* a lost device keeps it */
    free(memory);
}
