#ifndef WEFT_GPU_PROBE_H
#define WEFT_GPU_PROBE_H

#include <cuda_runtime_api.h>
#include <weft/export.h>

enum { GPU_PROBE_ANSWER = 0x77656674 };

WEFT_EXTERN cudaError_t gpu_probe_launch(int *out, cudaStream_t stream);

/* That this build has code for, such as 75 for compute capability 7.5. 0 if nvcc does not tell. */
WEFT_EXTERN int gpu_oldest_architecture(void);

#endif
