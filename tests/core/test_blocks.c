/* Scopes, and blocks that outlive them. */
#include "support.h"

#include "memory/scope.h"

static void a_retained_block_outlives_its_scope(void **state WEFT_UNUSED) {
  weft_backend *backend = test_open_backend(NULL);
  weft_allocator *allocator = weft_pinned_allocator(backend);
  scope batch = {0};
  scoped_allocator in = {&batch, allocator};
  char *kept, *other;
  assert_ok(scope_allocate(&in, 1000, &kept));
  uint64_t of_one = weft_allocator_usage(allocator).live;
  assert_ok(scope_allocate(&in, 1000, &other));
  assert_null(scope_find_block(&batch, &batch));
  block *found = scope_find_block(&batch, kept + 999);
  assert_ptr_equal(found->data, kept);

  block_retain(found);
  scope_clear(&batch);
  assert_int_equal(weft_allocator_usage(allocator).live, of_one);
  block_release(found);
  assert_int_equal(weft_allocator_usage(allocator).live, 0);
  weft_backend_close(backend);
}

static void freed_blocks_are_reused_and_can_be_trimmed(void **state WEFT_UNUSED) {
  weft_backend *backend = test_open_backend(NULL);
  weft_allocator *allocator = weft_pinned_allocator(backend);
  scope batch = {0};
  scoped_allocator in = {&batch, allocator};
  for (int round = 0; round < 3; round++) {
    for (size_t bytes = 1; bytes <= 16 << 20; bytes *= 4)
      assert_ok(scope_allocate(&in, bytes, &(void *){0}));
    scope_clear(&batch);
  }
  weft_memory_usage usage = weft_allocator_usage(allocator);
  assert_int_equal(usage.allocations, 3 * usage.misses);
  assert_int_equal(usage.live, 0);
  assert_int_equal(usage.cached, usage.peak);
  weft_allocator_trim(allocator);
  assert_int_equal(weft_allocator_usage(allocator).cached, 0);
  weft_backend_close(backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(freed_blocks_are_reused_and_can_be_trimmed),
                                     cmocka_unit_test(a_retained_block_outlives_its_scope)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
