#include <pthread.h>

#include "order_kernels.h"
#include "rig.h"

static void a_pinned_block_is_not_reused_under_a_copy(void **state WEFT_UNUSED) {
  rig r = rig_open(1);
  uint32_t *on_device = new_block(r.memory, 4);
  for (uint32_t round = 1; round <= 10; round++) {
    void *first, *second;
    assert_ok(weft_alloc(r.pinned, r.stream, 4, &first));
    *(uint32_t *)first = round;
    assert_ok(WEFT_LAUNCH(r.stream, store_late, 1, on_device, 0, 10000));
    assert_ok(weft_copy_to_device(r.stream, on_device, first, 4));
    weft_free(r.pinned, r.stream, first);
    assert_ok(weft_alloc(r.pinned, r.stream, 4, &second));
    *(uint32_t *)second = 1000;
    assert_int_equal(*(uint32_t *)rig_download(&r, on_device, 4), round);
  }
  weft_backend_close(r.backend);
}

static void large_pinned_blocks_carry_data_and_go_back_to_the_system(void **state WEFT_UNUSED) {
  rig r = rig_open(1);
  for (uint8_t mebibytes = 3; mebibytes <= 9; mebibytes++) {
    const size_t bytes = (size_t)mebibytes << 20;
    uint8_t *on_device = new_block(r.memory, bytes), *pinned = new_block(r.pinned, bytes);
    assert_ok(weft_fill(r.stream, on_device, mebibytes, bytes));
    assert_ok(weft_copy_to_host(r.stream, pinned, on_device, bytes - 1));
    assert_ok(weft_copy_to_host(r.stream, pinned + bytes - 1, on_device, 1));
    assert_ok(weft_stream_finish(r.stream));
    assert_int_equal(pinned[0], mebibytes);
    assert_memory_equal(pinned, pinned + 1, bytes - 1);
    weft_free(r.pinned, NULL, pinned);
    weft_allocator_trim(r.pinned);
    assert_int_equal(weft_allocator_usage(r.pinned).cached, 0);
  }
  weft_backend_close(r.backend);
}

static void a_device_block_in_use_goes_to_its_own_stream_alone(void **state WEFT_UNUSED) {
  if (on_backend("cpu")) skip();
  rig r = rig_open(2);
  weft_stream *other = new_stream(r.device);
  void *busy = new_block(r.memory, 4), *spare = new_block(r.memory, 4), *taken;
  assert_ok(WEFT_LAUNCH(r.stream, store_late, 1, busy, 1, 200000));
  weft_free(r.memory, r.stream, busy);
  assert_ok(weft_alloc(r.memory, other, 4, &taken));
  assert_ptr_not_equal(taken, busy);
  assert_ok(weft_alloc(r.memory, r.stream, 4, &taken));
  assert_ptr_equal(taken, busy);
  weft_free(r.memory, r.stream, spare);
  assert_ok(weft_stream_finish(r.stream));
  assert_ptr_equal(new_block(r.memory, 4), spare);
  weft_backend_close(r.backend);
}

static void blocks_are_aligned_and_waste_a_quarter_at_most(void **state WEFT_UNUSED) {
  rig r = rig_open(3);
  for (size_t bytes = 0; bytes < 20 << 20; bytes += bytes / 7 + 61) {
    void *memory = new_block(r.memory, bytes);
    assert_int_equal((uintptr_t)memory % 256, 0);
    assert_in_range(weft_allocator_usage(r.memory).live, bytes, bytes + bytes / 4 + 256);
    weft_free(r.memory, NULL, memory);
    weft_allocator_trim(r.memory);
  }
  weft_memory_usage usage = weft_allocator_usage(r.memory);
  assert_int_equal(usage.live + usage.cached, 0);
  weft_backend_close(r.backend);
}

static void memory_stays_flat_while_sizes_vary(void **state WEFT_UNUSED) {
  enum { HELD = 8, LARGEST = 60000 };
  rig r = rig_open(4);
  void *held[HELD] = {0};
  uint64_t random = 4;
  for (int batch = 0; batch < 10000; batch++) {
    weft_free(r.memory, NULL, held[batch % HELD]);
    held[batch % HELD] = new_block(r.memory, LARGEST / 2 + test_random(&random) % (LARGEST / 2));
  }
  weft_memory_usage usage = weft_allocator_usage(r.memory);
  assert_int_equal(usage.allocations, 10000);
  assert_in_range(usage.misses, HELD, 3 * HELD);
  assert_true(usage.peak < 2 * HELD * LARGEST);
  weft_backend_close(r.backend);
}

static void a_budget_empties_the_cache_and_then_refuses(void **state WEFT_UNUSED) {
  rig r = rig_open(5);
  weft_allocator_set_budget(r.memory, 1 << 20);
  weft_free(r.memory, NULL, new_block(r.memory, 768 << 10));
  new_block(r.memory, 512 << 10);
  new_block(r.memory, 512 << 10);
  void *refused;
  assert_fails(weft_alloc(r.memory, NULL, 1, &refused), WEFT_ERROR_MEMORY, "budget of 1048576");
  assert_null(refused);
  assert_int_equal(weft_allocator_usage(r.memory).peak, 1 << 20);
  assert_fails(weft_alloc(r.pinned, NULL, SIZE_MAX, &refused), WEFT_ERROR_MEMORY, "pinned");
  weft_backend_close(r.backend);
}

typedef struct stamper {
  const rig *rig;
  pthread_t thread;
  uint8_t stamp;
  bool intact;
} stamper;

static weft_status stamp_and_verify(stamper *self, weft_stream *stream, size_t bytes) {
  const rig *r = self->rig;
  void *on_device, *sent, *back;
  WEFT_TRY(weft_alloc(r->memory, stream, bytes, &on_device));
  WEFT_TRY(weft_alloc(r->pinned, stream, bytes, &sent));
  WEFT_TRY(weft_alloc(r->pinned, NULL, bytes, &back));
  memset(sent, self->stamp, bytes);
  WEFT_TRY(weft_copy_to_device(stream, on_device, sent, bytes));
  weft_free(r->pinned, stream, sent);
  WEFT_TRY(weft_copy_to_host(stream, back, on_device, bytes));
  weft_free(r->memory, stream, on_device);
  WEFT_TRY(weft_stream_finish(stream));
  for (size_t i = 0; i < bytes; i++) self->intact &= ((uint8_t *)back)[i] == self->stamp;
  weft_free(r->pinned, NULL, back);
  return WEFT_OK;
}

static void *stamp_blocks(void *data) {
  stamper *self = data;
  uint64_t random = self->stamp;
  for (int round = 0; round < 150 && self->intact; round++) {
    weft_stream *stream;
    self->intact = weft_stream_create(self->rig->device, &stream) == WEFT_OK &&
                   stamp_and_verify(self, stream, 1 + test_random(&random) % 3000) == WEFT_OK &&
                   self->intact;
    weft_stream_destroy(stream);
    if (round % 50 == 49) weft_allocator_trim(self->rig->memory);
  }
  return NULL;
}

static void sixteen_threads_never_share_a_block(void **state WEFT_UNUSED) {
  rig r = rig_open(6);
  stamper all[16];
  for (int i = 0; i < 16; i++) {
    all[i] = (stamper){.rig = &r, .stamp = i + 1, .intact = true};
    assert_int_equal(pthread_create(&all[i].thread, NULL, stamp_blocks, &all[i]), 0);
  }
  for (int i = 0; i < 16; i++) pthread_join(all[i].thread, NULL);
  for (int i = 0; i < 16; i++) assert_true(all[i].intact);
  assert_int_equal(weft_allocator_usage(r.memory).live + weft_allocator_usage(r.pinned).live, 0);
  weft_backend_close(r.backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_pinned_block_is_not_reused_under_a_copy),
      cmocka_unit_test(large_pinned_blocks_carry_data_and_go_back_to_the_system),
      cmocka_unit_test(a_device_block_in_use_goes_to_its_own_stream_alone),
      cmocka_unit_test(blocks_are_aligned_and_waste_a_quarter_at_most),
      cmocka_unit_test(memory_stays_flat_while_sizes_vary),
      cmocka_unit_test(a_budget_empties_the_cache_and_then_refuses),
      cmocka_unit_test(sixteen_threads_never_share_a_block),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
