/* For handing memory to other libraries in the process, such as PyTorch. All is thread-safe. */
#ifndef WEFT_INTERNAL_SHARING_H
#define WEFT_INTERNAL_SHARING_H

#include <weft/stream.h>

/* Adds an owner, who must call weft_backend_close() too. The last of them closes it. */
WEFT_API void weft_backend_retain(weft_backend *backend);

/* CUDA's number for the device; -1 on the backends whose memory the host can read. */
WEFT_API int weft_device_ordinal(const weft_device *device);

/* The cudaStream_t; null on those backends. */
WEFT_API void *weft_stream_handle(const weft_stream *stream);

/* Makes a GPU the calling thread's current one, for all libraries. */
WEFT_API weft_status weft_device_use(const weft_device *device);

/* Blocks until the work that any library has queued on a GPU is done. */
WEFT_API void weft_device_finish(weft_device *device);

#endif
