#include "library/by_element_kernels.h"
#include "library/by_lane_kernels.h"
#include "rig.h"

enum { N = 5000 };

static void a_library_function_gives_the_same_bits_on_host_and_device(void **state WEFT_UNUSED) {
  rig r = rig_open(1);
  double *x = new_block(r.pinned, N * sizeof *x);
  for (int i = 0; i < N; i++) x[i] = i / 833.0 - 3;
  const double *device_x = rig_upload(&r, x, N * sizeof *x);
  for (int by_lane = 0; by_lane < 2; by_lane++) {
    double *device_y = new_block(r.memory, N * sizeof *x);
    uint32_t *device_branches = new_block(r.memory, N * sizeof(uint32_t)), reached = 0;
    assert_ok(
        by_lane
            ? WEFT_LAUNCH(r.stream, respond_by_lane, 1, device_x, N, device_y, device_branches)
            : WEFT_LAUNCH(r.stream, respond_by_element, 9, device_x, N, device_y, device_branches));
    const double *y = rig_download(&r, device_y, N * sizeof *x);
    const uint32_t *branches = rig_download(&r, device_branches, N * sizeof *branches);
    for (int i = 0; i < N; i++) {
      uint32_t branch;
      double expected = response(x[i], &branch);
      assert_memory_equal(&y[i], &expected, sizeof expected);
      assert_int_equal(branches[i], branch);
      reached |= 1u << branch;
    }
    assert_int_equal(reached, (1u << RESPONSE_BRANCHES) - 1);
  }
  weft_backend_close(r.backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_library_function_gives_the_same_bits_on_host_and_device),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
