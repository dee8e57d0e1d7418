#include <weft/internal/claim.h>

#include "../backends/rig.h"
#include "fake_node.h"

enum { SMALL = 1000, LARGE = 8 << 20 };

static void a_whole_backend_has_the_gpus_that_work(void **state WEFT_UNUSED) {
  node = (fake_node){.taken = 0x1, .too_old = 0x4};
  weft_backend *backend;
  assert_ok(weft_backend_open("cuda", NULL, &backend));
  assert_int_equal(weft_backend_device_count(backend), 2);
  new_block(weft_pinned_allocator(backend), SMALL);
  weft_backend_close(backend);
}

static void only_the_claimed_gpu_gets_a_context(void **state WEFT_UNUSED) {
  node = (fake_node){.taken = 0x2};
  weft_backend *backend;
  assert_ok(weft_backend_open_unclaimed("cuda", NULL, &backend));
  assert_int_equal(weft_backend_device_count(backend), 4);
  assert_fails(weft_device_claim(weft_backend_device(backend, 1)), WEFT_ERROR_UNAVAILABLE, "GPU 1");
  weft_device *own = weft_backend_device(backend, 2);
  assert_ok(weft_device_claim(own));
  new_block(weft_device_allocator(own), SMALL);
  node.current = 0; /* as in a new thread */
  new_block(weft_pinned_allocator(backend), SMALL);
  new_block(weft_pinned_allocator(backend), LARGE);
  node.current = 0;
  weft_backend_close(backend);
  assert_int_equal(node.contexts, 0x4);
}

static void memory_is_freed_the_way_it_was_pinned(void **state WEFT_UNUSED) {
  for (int can_register = 0; can_register <= 1; can_register++) {
    node = (fake_node){.cannot_register = !can_register};
    weft_backend *backend;
    assert_ok(weft_backend_open("cuda", NULL, &backend));
    new_block(weft_pinned_allocator(backend), SMALL);
    new_block(weft_pinned_allocator(backend), LARGE);
    assert_int_equal(node.registered, can_register);
    assert_int_equal(node.allocated, 2 - can_register);
    weft_backend_close(backend);
    assert_int_equal(node.registered, 0);
    assert_int_equal(node.allocated, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_whole_backend_has_the_gpus_that_work),
      cmocka_unit_test(only_the_claimed_gpu_gets_a_context),
      cmocka_unit_test(memory_is_freed_the_way_it_was_pinned),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
