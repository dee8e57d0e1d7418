/* Stands in for the `cuda` backend in a build without nvcc. */
#include "../backend.h"

static weft_status refuse(weft_backend *backend WEFT_UNUSED) {
  return weft_fail(WEFT_ERROR_UNAVAILABLE, "no usable GPU: this build of Weft has no CUDA support");
}

const backend_ops cuda_ops = {.name = "cuda", .open = refuse};
