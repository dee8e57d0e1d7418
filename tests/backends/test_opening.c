#include "rig.h"

static void with_no_gpu_cuda_is_unavailable_and_says_why(void **state WEFT_UNUSED) {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  weft_backend *backend;
  assert_fails(weft_backend_open("cuda", NULL, &backend), WEFT_ERROR_UNAVAILABLE,
               "no usable GPU: ");
  assert_null(backend);
  assert_ok(weft_backend_open("cpu", NULL, &backend));
  assert_string_equal(weft_backend_name(backend), "cpu");
  weft_backend_close(backend);
}

static void bad_names_and_options_are_refused(void **state WEFT_UNUSED) {
  weft_backend *backend;
  assert_fails(weft_backend_open("cudda", NULL, &backend), WEFT_ERROR_CONFIG,
               "did you mean 'cuda'");
  assert_fails(weft_backend_open("sim", &(weft_backend_options){.sim.devices = 65}, &backend),
               WEFT_ERROR_CONFIG, "at most 64");
  weft_backend_close(NULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(with_no_gpu_cuda_is_unavailable_and_says_why),
      cmocka_unit_test(bad_names_and_options_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
