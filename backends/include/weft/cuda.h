/* For code that calls CUDA itself. This is the one header of Weft that needs CUDA's. */
#ifndef WEFT_CUDA_H
#define WEFT_CUDA_H

#include <cuda_runtime_api.h>
#include <weft/stream.h>

/* The native stream, borrowed; its device becomes the calling thread's current one.
 * Null if the stream is not of the `cuda` backend. Thread-safe. */
WEFT_API cudaStream_t weft_cuda_stream(weft_stream *stream);

/* Turns a call's cudaError_t into a weft_status, with a message that names call, file and line. */
#define WEFT_CUDA_CHECK(call) weft_cuda_status_((call), #call, __FILE__, __LINE__)

static inline weft_status weft_cuda_status_(cudaError_t error, const char *call, const char *file,
                                            int line) {
  if (error == cudaSuccess) return WEFT_OK;
  (void)cudaGetLastError(); /* or the next call that asks would be blamed */
  weft_message_set("%s failed at %s:%d: %s (%s)", call, file, line, cudaGetErrorString(error),
                   cudaGetErrorName(error));
  return error == cudaErrorMemoryAllocation ? WEFT_ERROR_MEMORY : WEFT_ERROR_DEVICE;
}

/* WEFT_VARIANT(name, cuda) { body }, in a .cu file, is host code that launches what it likes in
 * place of the kernel. It sees `const name_args *args`, `groups` and `cudaStream_t stream`. */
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
