/* `sim` is a checker, so these tests make mistakes on purpose and expect them to show. */
#include <weft/algorithms.h>
#include <weft/task.h>

#include "mistaken_kernels.h"
#include "notices.h"
#include "order_kernels.h"
#include "rig.h"

static bool a_missing_wait_shows(uint64_t seed, bool joined) {
  rig r = rig_open(seed);
  weft_stream *producer = new_stream(r.device);
  uint32_t *value = new_block(r.memory, 4), *seen = new_block(r.pinned, 4);
  assert_ok(WEFT_LAUNCH(producer, store_late, 1, value, 42, 0));
  assert_ok(weft_copy_to_host(r.stream, seen, value, 4));
  weft_event *end;
  assert_ok(weft_event_create(r.device, &end));
  if (joined) assert_ok(weft_event_record(end, producer));
  assert_ok(weft_stream_wait(r.stream, end));
  assert_ok(weft_stream_finish(r.stream));
  bool wrong = *seen != 42;
  weft_backend_close(r.backend);
  return wrong;
}

static void a_consumer_that_does_not_wait_overtakes_its_producer(void **state WEFT_UNUSED) {
  int shown = 0;
  for (uint64_t seed = 0; seed < 40; seed++) {
    assert_true(a_missing_wait_shows(seed, false));
    shown += a_missing_wait_shows(seed, true);
  }
  assert_in_range(shown, 34, 40);
}

#define ASSERT_CAUGHT(kernel, text)                                                                \
  do {                                                                                             \
    rig r = rig_open(0);                                                                           \
    assert_ok(WEFT_LAUNCH(r.stream, kernel, 1, new_block(r.memory, 256)));                         \
    assert_fails(weft_stream_finish(r.stream), WEFT_ERROR_DEVICE, "kernel '" #kernel "' ");        \
    assert_true(test_message_has(text));                                                           \
    weft_backend_close(r.backend);                                                                 \
  } while (0)

static void a_broken_rule_of_the_loops_is_named(void **state WEFT_UNUSED) {
  ASSERT_CAUGHT(returns_early, "break or return");
  ASSERT_CAUGHT(breaks_off, "break or return");
  ASSERT_CAUGHT(breaks_off_rows, "break or return");
  ASSERT_CAUGHT(returns_from_rows, "break or return");
  ASSERT_CAUGHT(breaks_off_once, "break or return");
  ASSERT_CAUGHT(lacks_groups, "outside a group loop");
  ASSERT_CAUGHT(scans_in_a_lane, "inside a lane loop");
  ASSERT_CAUGHT(nests_elements, "inside another loop");
  ASSERT_CAUGHT(lacks_once, "every lane of a GPU would repeat");
}

static void fresh_and_freed_blocks_hold_poison(void **state WEFT_UNUSED) {
  rig r = rig_open_with((weft_backend_options){.sim.poison = 0x0F});
  for (size_t bytes = 300; bytes < 40 << 20; bytes *= 10) {
    uint8_t *memory = new_block(r.pinned, bytes);
    assert_true(memory[0] == 0xAA && memory[bytes - 1] == 0xAA);
    memory[0] = memory[bytes - 1] = 1;
    weft_free(r.pinned, r.stream, memory);
    assert_int_equal(memory[0], 1);
    assert_ok(weft_stream_finish(r.stream));
    assert_true(memory[0] == 0xAA && memory[bytes - 1] == 0xAA);
  }
  weft_backend_close(r.backend);
}

static void what_belongs_to_another_device_is_rejected(void **state WEFT_UNUSED) {
  rig r = rig_open(1);
  weft_device *other = weft_backend_device(r.backend, 1);
  uint32_t *foreign = new_block(weft_device_allocator(other), 1024),
           *own = new_block(r.memory, 256);
  uint32_t host = 0;
  const weft_status misuse = WEFT_ERROR_MISUSE;
  assert_fails(WEFT_LAUNCH(r.stream, store_late, 1, foreign + 9, 1, 0), misuse,
               "kernel 'store_late' on device 0 was given memory of device 1");
  assert_fails(weft_copy_to_device(r.stream, foreign, &host, 4), misuse, "another device");
  assert_fails(weft_copy_on_device(r.stream, own, foreign, 4), misuse, "another device");
  assert_fails(weft_copy_to_host(r.stream, own, own, 4), misuse, "the host's end");
  assert_fails(weft_fill(r.stream, &host, 0, 4), misuse, "memory of the host");
  assert_fails(weft_fill(r.stream, own, 0, 257), misuse, "overruns");
  weft_event *event;
  assert_ok(weft_event_create(other, &event));
  assert_fails(weft_event_record(event, r.stream), misuse, "another device");
  void *memory;
  assert_fails(weft_alloc(weft_device_allocator(other), r.stream, 4, &memory), misuse, "another");
  weft_backend_close(r.backend);
}

static void a_full_device_gives_up_its_cache_first(void **state WEFT_UNUSED) {
  rig r = rig_open_with((weft_backend_options){.sim.memory = 4096});
  weft_free(r.memory, NULL, new_block(r.memory, 1024));
  void *memory = new_block(r.memory, 4096);
  assert_fails(weft_alloc(r.memory, NULL, 1, &memory), WEFT_ERROR_MEMORY, "out of memory");
  weft_backend_close(r.backend);
}

typedef struct small_job {
  weft_backend *backend;
  weft_stream *stream;
  weft_flow *flow;
  weft_token *token;
  void *on_device, *pinned;
} small_job;

static weft_status queue_sum(weft_stream *stream, uint32_t *numbers) {
  WEFT_TRY(weft_fill(stream, numbers, 1, 16));
  WEFT_TRY(weft_sort_by_key(stream, numbers, numbers, 4, numbers + 4, numbers + 8));
  return weft_prefix_sum(stream, numbers + 4, 4, numbers);
}

static weft_status run_small_job(small_job *job, bool record) {
  weft_device *device = weft_backend_device(job->backend, 0);
  WEFT_TRY(weft_stream_create(device, &job->stream));
  WEFT_TRY(weft_alloc(weft_device_allocator(device), NULL, 48, &job->on_device));
  WEFT_TRY(weft_alloc(weft_pinned_allocator(job->backend), NULL, 16, &job->pinned));
  WEFT_TRY(weft_token_create(job->backend, &job->token));
  WEFT_TRY(weft_flow_create(job->backend, &(weft_flow_options){record}, &job->flow));
  weft_task *task;
  WEFT_TRY(weft_task_begin(job->flow, device, "sum", WEFT_USES({job->token, WEFT_WRITE}), &task));
  WEFT_TRY(weft_task_end(task, queue_sum(weft_task_stream(task), job->on_device)));
  if (record) WEFT_TRY(weft_flow_replay(job->flow));
  WEFT_TRY(weft_token_acquire(job->token, WEFT_READ, job->stream));
  WEFT_TRY(weft_copy_to_host(job->stream, job->pinned, job->on_device, 16));
  notice end;
  weft_status status = notice_ask(&end, job->stream);
  if (status == WEFT_OK) status = notice_await(&end);
  assert_int_equal(((uint32_t *)job->pinned)[3], 0x03030303); /* over, even if the wait failed */
  return status;
}

static void every_call_can_fail_and_nothing_leaks(void **state WEFT_UNUSED) {
  for (int record = 0; record < 2; record++) {
    int failures = 0;
    for (uint64_t call = 1, calls = 1; call <= calls + 1; call++) {
      small_job job = {test_open_backend(&(weft_backend_options){.sim.fail_call = call})};
      weft_status status = run_small_job(&job, record);
      assert_true(status == WEFT_OK || test_message_has("was made to fail"));
      failures += status != WEFT_OK;
      weft_flow_destroy(job.flow);
      weft_token_destroy(job.token);
      weft_allocator *memory = weft_device_allocator(weft_backend_device(job.backend, 0));
      weft_free(memory, job.stream, job.on_device);
      assert_int_equal(weft_allocator_usage(memory).live, 0);
      calls = weft_backend_calls(job.backend);
      weft_backend_close(job.backend);
    }
    assert_true(failures >= 15);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_consumer_that_does_not_wait_overtakes_its_producer),
      cmocka_unit_test(a_broken_rule_of_the_loops_is_named),
      cmocka_unit_test(fresh_and_freed_blocks_hold_poison),
      cmocka_unit_test(what_belongs_to_another_device_is_rejected),
      cmocka_unit_test(a_full_device_gives_up_its_cache_first),
      cmocka_unit_test(every_call_can_fail_and_nothing_leaks),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
