#include <time.h>

#include "notices.h"
#include "order_kernels.h"
#include "rig.h"

static void a_device_describes_itself(void **state WEFT_UNUSED) {
  rig r = rig_open(0);
  weft_device_properties p;
  assert_ok(weft_device_query(r.device, &p));
  assert_true(p.name[0] && p.multiprocessors && p.alignment >= 256);
  assert_in_range(p.free_memory, 1, p.total_memory);
  assert_int_equal(p.warp_size, on_backend("cuda") ? 32 : 0);
  assert_null(weft_backend_device(r.backend, weft_backend_device_count(r.backend)));
  size_t granted;
  assert_ok(weft_device_set_limit(r.device, WEFT_LIMIT_STACK, 2048, &granted));
  assert_true(granted >= 2048);
  weft_backend_close(r.backend);
}

static void a_stream_waits_for_an_event_even_once_destroyed(void **state WEFT_UNUSED) {
  for (uint64_t seed = 0; seed < 8; seed++) {
    rig r = rig_open(seed);
    weft_stream *producer = new_stream(r.device);
    uint32_t *value = rig_zeros(&r, sizeof *value);
    weft_event *ready;
    assert_ok(weft_event_create(r.device, &ready));
    assert_ok(WEFT_LAUNCH(producer, store_late, 1, value, 42, 3000));
    assert_ok(weft_event_record(ready, producer));
    assert_ok(weft_stream_wait(r.stream, ready));
    weft_event_destroy(ready);
    weft_stream_destroy(producer);
    assert_int_equal(*(uint32_t *)rig_download(&r, value, sizeof *value), 42);
    weft_backend_close(r.backend);
  }
}

static void events_are_done_until_recorded_and_tell_the_time(void **state WEFT_UNUSED) {
  rig r = rig_open(1);
  uint32_t *value = new_block(r.memory, sizeof *value);
  weft_event *start, *end;
  assert_ok(weft_event_create_timed(r.device, &start));
  assert_ok(weft_event_create_timed(r.device, &end));
  bool done;
  double seconds;
  assert_ok(weft_event_query(end, &done));
  assert_true(done);
  assert_fails(weft_event_seconds(start, end, &seconds), WEFT_ERROR_MISUSE, "recorded");
  assert_ok(weft_event_record(start, r.stream));
  assert_ok(WEFT_LAUNCH(r.stream, store_late, 1, value, 1, 5000));
  assert_ok(weft_event_record(end, r.stream));
  if (on_backend("sim"))
    assert_fails(weft_event_seconds(start, end, &seconds), WEFT_ERROR_MISUSE, "are done");
  do assert_ok(weft_event_query(end, &done));
  while (!done);
  assert_ok(weft_event_seconds(start, end, &seconds));
  assert_true(seconds > 0.004);
  weft_backend_close(r.backend);
}

static void pageable_memory_is_the_callers_again_on_return(void **state WEFT_UNUSED) {
  rig r = rig_open(2);
  uint32_t pageable = 7, *first = new_block(r.memory, 4), *second = new_block(r.memory, 4);
  assert_ok(weft_copy_to_device(r.stream, first, &pageable, 4));
  pageable = 8;
  assert_ok(weft_copy_on_device(r.stream, second, first, 4));
  assert_ok(weft_copy_to_host(r.stream, &pageable, second, 4));
  assert_int_equal(pageable, 7);
  assert_ok(weft_copy_to_host(r.stream, NULL, NULL, 0));
  assert_ok(weft_copy_on_device(r.stream, first + 1, first, 4));
  assert_fails(weft_copy_on_device(r.stream, first + 1, first, 5), WEFT_ERROR_MISUSE, "overlap");
  assert_fails(weft_copy_on_device(r.stream, first, first + 1, 5), WEFT_ERROR_MISUSE, "overlap");
  weft_traffic traffic = weft_device_traffic(r.device);
  assert_int_equal(traffic.to_device, on_backend("cpu") ? 0 : 4);
  assert_int_equal(traffic.to_host, traffic.to_device);
  weft_backend_close(r.backend);
}

static void a_pinned_block_passes_between_devices(void **state WEFT_UNUSED) {
  rig r = rig_open(3);
  uint32_t *pinned = new_block(r.pinned, 4), expected = *pinned = 1;
  weft_event *passed = NULL;
  for (uint32_t batch = 0; batch < 20; batch++) {
    weft_device *device =
        weft_backend_device(r.backend, batch % weft_backend_device_count(r.backend));
    weft_stream *stream = new_stream(device);
    void *value;
    if (passed) assert_ok(weft_stream_wait(stream, passed));
    assert_ok(weft_alloc(weft_device_allocator(device), stream, 4, &value));
    assert_ok(weft_copy_to_device(stream, value, pinned, 4));
    assert_ok(WEFT_LAUNCH(stream, stir, 1, value, value, value, 1, batch, 200));
    assert_ok(weft_copy_to_host(stream, pinned, value, 4));
    weft_free(weft_device_allocator(device), stream, value);
    weft_event_destroy(passed);
    assert_ok(weft_event_create(device, &passed));
    assert_ok(weft_event_record(passed, stream));
    weft_stream_destroy(stream);
    expected = stirred(expected, expected, expected, batch);
  }
  assert_ok(weft_event_finish(passed));
  assert_int_equal(*pinned, expected);
  weft_backend_close(r.backend);
}

/* The first kernel ends only when a second has started, which the other stream's notice allows. */
static void a_slow_stream_delays_no_other_notice(void **state WEFT_UNUSED) {
  if (on_backend("cpu")) skip();
  rig r = rig_open(4);
  weft_stream *slow = new_stream(r.device);
  uint32_t *words = rig_zeros(&r, 4 * sizeof *words);
  assert_ok(WEFT_LAUNCH(r.stream, meet, 1, words + 3, 1, words + 2)); /* CUDA loads it now */
  assert_ok(WEFT_LAUNCH(slow, meet, 1, words, 2, words + 1));
  notice of_slow, of_quick;
  assert_ok(notice_ask(&of_slow, slow));
  assert_ok(notice_ask(&of_quick, r.stream));
  assert_ok(notice_await(&of_quick));
  assert_ok(WEFT_LAUNCH(r.stream, meet, 1, words, 2, words + 2));
  assert_ok(weft_stream_finish(r.stream));
  assert_ok(notice_await(&of_slow));
  assert_int_equal(*(uint32_t *)rig_download(&r, words + 1, 4), 1);
  weft_backend_close(r.backend);
}

static void long_waits_burn_no_processor_time(void **state WEFT_UNUSED) {
  rig r = rig_open(5);
  uint32_t *value = new_block(r.memory, sizeof *value);
  assert_ok(WEFT_LAUNCH(r.stream, store_late, 1, value, 1, 0));
  notice first, second;
  assert_ok(notice_ask(&first, r.stream));
  assert_ok(notice_await(&first));
  clock_t start = clock();
  assert_ok(WEFT_LAUNCH(r.stream, store_late, 1, value, 2, 300000));
  assert_ok(notice_ask(&second, r.stream));
  assert_ok(weft_stream_finish(r.stream));
  assert_ok(notice_await(&second));
  assert_true((double)(clock() - start) / CLOCKS_PER_SEC < 0.1);
  weft_backend_close(r.backend);
}

static void closing_delivers_what_is_due(void **state WEFT_UNUSED) {
  rig r = rig_open(6);
  notice due;
  assert_ok(WEFT_LAUNCH(r.stream, store_late, 1, new_block(r.memory, 4), 1, 10000));
  assert_ok(notice_ask(&due, r.stream));
  weft_backend_close(r.backend);
  assert_int_equal(sem_trywait(&due.delivered), 0);
}

/* On a real GPU nothing works after this, so it comes last. */
static void a_trap_reaches_every_waiter(void **state WEFT_UNUSED) {
  rig r = rig_open(7);
  weft_stream *other = new_stream(r.device);
  weft_status launched = WEFT_LAUNCH(r.stream, trap_late, 1, 50000);
  if (on_backend("cpu")) {
    assert_fails(launched, WEFT_ERROR_DEVICE, "kernel 'trap_late' trapped");
  } else {
    assert_ok(launched);
    notice due;
    weft_status asked = notice_ask(&due, r.stream);
    assert_fails(asked == WEFT_OK ? notice_await(&due) : asked, WEFT_ERROR_DEVICE,
                 on_backend("sim") ? "kernel 'trap_late' trapped" : ".c:");
    assert_fails(weft_stream_finish(other), WEFT_ERROR_DEVICE, "");
  }
  weft_message_set("the first cause");
  weft_backend_close(r.backend);
  assert_string_equal(weft_message(), "the first cause");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_device_describes_itself),
      cmocka_unit_test(a_stream_waits_for_an_event_even_once_destroyed),
      cmocka_unit_test(events_are_done_until_recorded_and_tell_the_time),
      cmocka_unit_test(pageable_memory_is_the_callers_again_on_return),
      cmocka_unit_test(a_pinned_block_passes_between_devices),
      cmocka_unit_test(a_slow_stream_delays_no_other_notice),
      cmocka_unit_test(long_waits_burn_no_processor_time),
      cmocka_unit_test(closing_delivers_what_is_due),
      cmocka_unit_test(a_trap_reaches_every_waiter),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
