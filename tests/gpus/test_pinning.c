/* A real GPU, with and without cudaHostRegister. */
#include <cuda_runtime_api.h>

#include "../backends/rig.h"

static bool supported;

cudaError_t real_register(void *, size_t, unsigned) __asm__("__real_cudaHostRegister");
cudaError_t our_register(void *, size_t, unsigned) __asm__("__wrap_cudaHostRegister");

cudaError_t our_register(void *memory, size_t bytes, unsigned flags) {
  return supported ? real_register(memory, bytes, flags) : cudaErrorNotSupported;
}

static enum cudaMemoryType type_of(const void *memory) {
  struct cudaPointerAttributes attributes;
  assert_int_equal(cudaPointerGetAttributes(&attributes, memory), cudaSuccess);
  return attributes.type;
}

static void pin_copy_and_free(void) {
  enum { BYTES = 8 << 20 };
  rig r = rig_open(1);
  uint64_t *sent = new_block(r.pinned, BYTES), seed = 1;
  assert_int_equal(type_of(sent), cudaMemoryTypeHost);
  for (size_t i = 0; i < BYTES / sizeof *sent; i++) sent[i] = test_random(&seed);
  assert_memory_equal(rig_download(&r, rig_upload(&r, sent, BYTES), BYTES), sent, BYTES);
  weft_backend_close(r.backend);
  assert_int_equal(cudaGetLastError(), cudaSuccess);
  assert_int_equal(type_of(sent), cudaMemoryTypeUnregistered);
}

static void large_blocks_are_pinned_with_it(void **state WEFT_UNUSED) {
  supported = true;
  pin_copy_and_free();
}

static void large_blocks_are_pinned_without_it(void **state WEFT_UNUSED) {
  supported = false;
  pin_copy_and_free();
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(large_blocks_are_pinned_with_it),
      cmocka_unit_test(large_blocks_are_pinned_without_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
