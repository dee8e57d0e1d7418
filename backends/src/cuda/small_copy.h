#ifndef WEFT_GPU_SMALL_COPY_H
#define WEFT_GPU_SMALL_COPY_H

#include <cuda_runtime_api.h>
#include <weft/export.h>

/* Loads the kernel on the current device. Left to its first launch, that could wait for others. */
WEFT_EXTERN cudaError_t gpu_small_copy_load(void);

WEFT_EXTERN cudaError_t gpu_small_copy(void *to, const void *from, size_t bytes,
                                       cudaStream_t stream);

#endif
