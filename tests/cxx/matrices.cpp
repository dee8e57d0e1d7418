#include "matrix_kernels.hpp"

/* Host code's own copies, with vector code and glibc's functions, must not stand in for the
 * kernel's. */
__attribute__((used)) static void algebra_on_the_host(const float *matrix, outcome *out) {
  do_algebra(matrix, *out);
}

weft_status launch_algebra(weft_stream *stream, const float *matrices, outcome *out, uint32_t n) {
  return WEFT_LAUNCH(stream, algebra, weft_groups_for(n), matrices, out, n);
}
