#include <weft/cuda.h>

#include "language_kernels.h"

WEFT_VARIANT(name_form, cuda) {
  cudaMemsetAsync(args->out, FORM_CUDA, 1, stream);
}
