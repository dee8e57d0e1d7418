#include <signal.h>
#include <sys/resource.h>

#include "rig.h"

static void with_no_gpu_cuda_is_unavailable_and_says_why(void **state WEFT_UNUSED) {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  weft_backend *backend;
  assert_fails(weft_backend_open("cuda", NULL, &backend), WEFT_ERROR_UNAVAILABLE,
               "no usable GPU: ");
  assert_null(backend);
  weft_message_set("nothing");
  assert_ok(weft_backend_open("auto", NULL, &backend));
  assert_true(test_message_has("no usable GPU: "));
  assert_string_equal(weft_backend_name(backend), "cpu");
  weft_backend_close(backend);
}

static void bad_names_and_options_are_refused(void **state WEFT_UNUSED) {
  weft_backend *backend;
  assert_fails(weft_backend_open("cudda", NULL, &backend), WEFT_ERROR_CONFIG,
               "did you mean 'cuda'");
  assert_fails(weft_backend_open("sim", &(weft_backend_options){.sim.devices = 65}, &backend),
               WEFT_ERROR_CONFIG, "at most 64");
  assert_fails(weft_backend_open("cpu", &(weft_backend_options){.tuning = 4}, &backend),
               WEFT_ERROR_CONFIG, "no tuning 4");
  weft_backend_close(NULL);
}

static void sim_poisons_under_a_limit_on_file_sizes(void **state WEFT_UNUSED) {
  signal(SIGXFSZ, SIG_DFL);
  struct rlimit before;
  assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, before.rlim_max}), 0);
  weft_backend *backend;
  weft_status opened = weft_backend_open("sim", NULL, &backend);
  assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
  assert_ok(opened);
  const uint8_t *memory = new_block(weft_pinned_allocator(backend), 1 << 20);
  assert_int_equal(memory[(1 << 20) - 1], 0xA5);
  weft_backend_close(backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(with_no_gpu_cuda_is_unavailable_and_says_why),
      cmocka_unit_test(bad_names_and_options_are_refused),
      cmocka_unit_test(sim_poisons_under_a_limit_on_file_sizes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
