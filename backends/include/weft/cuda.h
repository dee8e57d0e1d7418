/* For code that calls CUDA itself, such as cuFFT or a kernel of your own. This is the one header of
 * Weft that needs CUDA's. A `.cu` file includes it for a WEFT_VARIANT of the kind `cuda`.
 *
 * Threads: any.
 * Since: 0.1. */
#ifndef WEFT_CUDA_H
#define WEFT_CUDA_H

#include <cuda_runtime_api.h>
#include <weft/stream.h>

/* Gives CUDA's own stream, and makes its device the calling thread's current one. Gives null if the
 * stream is not of the `cuda` backend.
 * Hooks: any, or outside a job.
 * Pointers: the result belongs to `stream`; do not destroy it. */
WEFT_API cudaStream_t weft_cuda_stream(weft_stream *stream);

/* Turns the `cudaError_t` of a call into a weft_status, with a message that names the call, file
 * and line. A lack of memory is WEFT_ERROR_MEMORY, and any other failure WEFT_ERROR_DEVICE.
 * Hooks: any, or outside a job.
 * Pointers: none. */
#define WEFT_CUDA_CHECK(call) weft_cuda_status_((call), #call, __FILE__, __LINE__)

static inline weft_status weft_cuda_status_(cudaError_t error, const char *call, const char *file,
                                            int line) {
  if (error == cudaSuccess) return WEFT_OK;
  (void)cudaGetLastError(); /* or the next call that asks would be blamed */
  weft_message_set("%s failed at %s:%d: %s (%s)", call, file, line, cudaGetErrorString(error),
                   cudaGetErrorName(error));
  return error == cudaErrorMemoryAllocation ? WEFT_ERROR_MEMORY : WEFT_ERROR_DEVICE;
}

/* What WEFT_VARIANT(name, cuda) becomes. */
#define WEFT_VARIANT_cuda_(name)                                                                   \
  static void name##_cuda_body_(const name##_args *args, uint32_t groups, cudaStream_t stream);    \
  WEFT_HIDDEN_ int name##_cuda_(const void *args, uint32_t groups, void *stream) {                 \
    (void)cudaGetLastError();                                                                      \
    name##_cuda_body_((const name##_args *)args, groups, (cudaStream_t)stream);                    \
    return cudaGetLastError();                                                                     \
  }                                                                                                \
  static void name##_cuda_body_(const name##_args *args, uint32_t groups WEFT_UNUSED,              \
                                cudaStream_t stream)

#endif
