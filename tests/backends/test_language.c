#include "language_kernels.h"
#include "support.h"

WEFT_VARIANT(name_form, avx2) {
  *args->out = FORM_AVX2;
}

int main(void) {
  weft_backend *backend = test_open_backend(NULL);
  weft_stream *stream;
  assert_ok(weft_stream_create(weft_backend_device(backend, 0), &stream));
  uint8_t form = 0;
  assert_ok(WEFT_LAUNCH(stream, name_form, 1, &form));
  weft_backend_close(backend);
  return form == 0;
}
