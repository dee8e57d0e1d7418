#include "notices.h"
#include "tasks.h"

static void store(const rig *r, weft_flow *flow, weft_token *token, uint32_t *to, uint32_t value) {
  weft_task *task;
  assert_ok(weft_task_begin(flow, r->device, "store", WEFT_USES({token, WEFT_WRITE}), &task));
  assert_ok(
      weft_task_end(task, WEFT_LAUNCH(weft_task_stream(task), store_late, 1, to, value, 100)));
}

/* Each reader runs until it has met the other. */
static void readers_overlap(void **state WEFT_UNUSED) {
  if (on_backend("cpu")) skip();
  rig r = rig_open(1);
  weft_flow *flow = new_flow(&r, (weft_flow_options){0});
  weft_token *token = new_token(&r);
  uint32_t *words = rig_zeros(&r, 4 * sizeof *words);
  assert_ok(WEFT_LAUNCH(r.stream, meet, 1, words + 3, 1, words + 3)); /* CUDA loads it now */
  store(&r, flow, token, words, 0);
  notice ends[2];
  for (int i = 0; i < 2; i++) {
    weft_task *task;
    assert_ok(weft_task_begin(flow, r.device, "meet", WEFT_USES({token, WEFT_READ}), &task));
    assert_ok(WEFT_LAUNCH(weft_task_stream(task), meet, 1, words, 2, words + 1 + i));
    assert_ok(weft_task_end(task, notice_ask(&ends[i], weft_task_stream(task))));
  }
  for (int i = 0; i < 2; i++) assert_ok(notice_await(&ends[i]));
  const uint32_t *met = rig_download(&r, words + 1, 2 * sizeof *words);
  assert_true(met[0] == 1 && met[1] == 1);
  weft_flow_destroy(flow);
  weft_token_destroy(token);
  weft_backend_close(r.backend);
}

static void chains_of_writers_cost_one_device_call_a_task(void **state WEFT_UNUSED) {
  if (!on_backend("sim")) skip();
  enum { CHAINS = 16 };
  rig r = rig_open(2);
  weft_flow *flow = new_flow(&r, (weft_flow_options){0});
  weft_token *tokens[CHAINS];
  uint32_t *values = new_block(r.memory, CHAINS * sizeof *values);
  for (int i = 0; i < CHAINS; i++) tokens[i] = new_token(&r);
  uint64_t calls = 0;
  for (int i = 0; i < 10 * CHAINS; i++) {
    if (i == 2 * CHAINS) calls = weft_backend_calls(r.backend);
    store(&r, flow, tokens[i % CHAINS], values + i % CHAINS, i);
  }
  assert_int_equal(weft_backend_calls(r.backend) - calls, 8 * CHAINS);
  weft_flow_destroy(flow);
  for (int i = 0; i < CHAINS; i++) weft_token_destroy(tokens[i]);
  weft_backend_close(r.backend);
}

static void a_token_passes_to_and_from_the_callers_stream(void **state WEFT_UNUSED) {
  rig r = rig_open(3);
  weft_flow *flow = new_flow(&r, (weft_flow_options){0});
  weft_token *token = new_token(&r);
  uint32_t *values = new_block(r.pinned, 2 * sizeof *values);
  values[1] = 0;
  bool ready;
  assert_ok(weft_token_query(token, &ready));
  assert_true(ready);
  store(&r, flow, token, values, 5);
  assert_ok(weft_token_acquire(token, WEFT_READ, r.stream));
  assert_ok(WEFT_LAUNCH(r.stream, stir, 1, values + 1, values, values, 1, 0, 5000));
  assert_ok(weft_token_release(token, WEFT_READ, r.stream));
  store(&r, flow, token, values, 6);
  do assert_ok(weft_token_query(token, &ready));
  while (!ready);
  assert_true(values[0] == 6 && values[1] == stirred(0, 5, 5, 0));
  weft_flow_destroy(flow);
  weft_token_destroy(token);
  weft_backend_close(r.backend);
}

static weft_status fail_on_host(void *data) {
  ++*(int *)data;
  return weft_fail(WEFT_ERROR_DATA, "bad numbers");
}

static void a_failure_reaches_whoever_waits(void **state WEFT_UNUSED) {
  for (int record = 0; record < 2; record++) {
    rig r = rig_open(4);
    weft_flow *flow = new_flow(&r, (weft_flow_options){.record = record});
    weft_token *token = new_token(&r);
    int calls = 0;
    assert_ok(
        weft_task_on_host(flow, "first", WEFT_USES({token, WEFT_WRITE}), fail_on_host, &calls));
    (void)weft_task_on_host(flow, "second", WEFT_USES({token, WEFT_READ}), fail_on_host, &calls);
    if (record) assert_ok(weft_flow_replay(flow));
    assert_fails(weft_token_wait(token, WEFT_READ), WEFT_ERROR_DATA, "task 'first': bad numbers");
    assert_fails(weft_flow_fence(flow), WEFT_ERROR_DATA, "task 'first': bad numbers");
    assert_int_equal(calls, 1);
    weft_flow_destroy(flow);
    assert_fails(weft_token_acquire(token, WEFT_READ, r.stream), WEFT_ERROR_DATA, "bad numbers");
    weft_token_reset(token);
    assert_ok(weft_token_wait(token, WEFT_READ));
    weft_token_destroy(token);
    weft_backend_close(r.backend);
  }
}

static void misuse_is_an_error_and_no_deadlock(void **state WEFT_UNUSED) {
  for (int record = 0; record < 2; record++) {
    rig r = rig_open(5);
    weft_flow *flow = new_flow(&r, (weft_flow_options){.record = record});
    weft_token *token = new_token(&r);
    weft_task *outer, *inner;
    assert_ok(weft_task_begin(flow, r.device, "outer", WEFT_USES({token, WEFT_READ}), &outer));
    assert_fails(weft_task_begin(flow, r.device, "inner", WEFT_USES({token, WEFT_READ}), &inner),
                 WEFT_ERROR_MISUSE, "task 'inner': this thread has not ended");
    if (record)
      assert_fails(weft_stream_finish(weft_task_stream(outer)), WEFT_ERROR_MISUSE, "recorded");
    assert_ok(weft_task_end(outer, WEFT_OK));
    assert_fails(weft_flow_replay(flow), WEFT_ERROR_MISUSE, record ? "inner" : "not recorded");
    weft_flow_destroy(flow);
    weft_token_destroy(token);
    weft_backend_close(r.backend);
  }
}

/* CUDA refuses these too, but loses the whole capture. */
static void nothing_passes_into_or_out_of_a_recording(void **state WEFT_UNUSED) {
  rig r = rig_open(7);
  weft_flow *flow = new_flow(&r, (weft_flow_options){.record = true});
  weft_token *token = new_token(&r);
  weft_event *inside, *outside;
  assert_ok(weft_event_create_timed(r.device, &inside));
  assert_ok(weft_event_create(r.device, &outside));
  assert_ok(weft_event_record(outside, r.stream));
  weft_task *task;
  assert_ok(weft_task_begin(flow, r.device, "recorded", NULL, 0, &task));
  weft_stream *stream = weft_task_stream(task);
  assert_ok(weft_event_record(inside, stream));
  const weft_status misuse = WEFT_ERROR_MISUSE;
  double seconds;
  assert_fails(weft_stream_wait(stream, outside), misuse, "recorded flow");
  assert_fails(weft_stream_wait(r.stream, inside), misuse, "recorded flow");
  assert_fails(weft_event_finish(inside), misuse, "recorded flow");
  assert_fails(weft_event_seconds(inside, inside, &seconds), misuse, "recorded flow");
  assert_fails(weft_token_acquire(token, WEFT_WRITE, stream), misuse, "name its tokens");
  assert_fails(weft_token_release(token, WEFT_WRITE, stream), misuse, "name its tokens");
  assert_ok(weft_task_end(task, weft_fill(stream, new_block(r.memory, 4), 0, 4)));
  assert_ok(weft_flow_replay(flow));
  assert_ok(weft_flow_fence(flow));
  weft_flow_destroy(flow);
  assert_ok(weft_event_record(inside, r.stream));
  assert_ok(weft_event_finish(inside));
  weft_token_destroy(token);
  weft_backend_close(r.backend);
}

static void a_task_on_no_device_is_refused_by_its_name(void **state WEFT_UNUSED) {
  rig r = rig_open(8);
  weft_flow *flow = new_flow(&r, (weft_flow_options){0});
  char name[80];
  snprintf(name, sizeof name, "%62s\u00B5s", "in ");
  weft_task *task;
  assert_fails(weft_task_begin(flow, weft_backend_device(r.backend, 99), name, NULL, 0, &task),
               WEFT_ERROR_MISUSE, "in ': the device is null");
  weft_flow_destroy(flow);
  weft_backend_close(r.backend);
}

static weft_status do_nothing(void *data WEFT_UNUSED) {
  return WEFT_OK;
}

static void the_graph_is_written_for_graphviz(void **state WEFT_UNUSED) {
  rig r = rig_open(6);
  weft_flow *flow = new_flow(&r, (weft_flow_options){.keep_graph = true});
  weft_token *token = new_token(&r);
  uint32_t *value = new_block(r.memory, 4);
  store(&r, flow, token, value, 1);
  assert_ok(weft_task_on_host(flow, "a \"b\\", WEFT_USES({token, WEFT_READ}), do_nothing, NULL));
  assert_ok(weft_task_on_host(flow, "c&", WEFT_USES({token, WEFT_READ}), do_nothing, NULL));
  store(&r, flow, token, value, 2);
  char text[1024] = "";
  FILE *file = fmemopen(text, sizeof text, "w");
  assert_ok(weft_flow_write_graphviz(flow, file));
  fclose(file);
  assert_string_equal(text, "digraph tasks {\n"
                            "  t0 [label=\"store\\ndevice 0\", shape=box];\n"
                            "  t1 [label=\"a \\\"b\\\\\\nhost\"];\n"
                            "  t0 -> t1 [label=\"token 1\"];\n"
                            "  t2 [label=\"c&amp;\\nhost\"];\n"
                            "  t0 -> t2 [label=\"token 1\"];\n"
                            "  t3 [label=\"store\\ndevice 0\", shape=box];\n"
                            "  t2 -> t3 [label=\"token 1\"];\n"
                            "  t1 -> t3 [label=\"token 1\"];\n"
                            "}\n");
  weft_flow_destroy(flow);
  weft_token_destroy(token);
  weft_backend_close(r.backend);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(readers_overlap),
      cmocka_unit_test(chains_of_writers_cost_one_device_call_a_task),
      cmocka_unit_test(a_token_passes_to_and_from_the_callers_stream),
      cmocka_unit_test(a_failure_reaches_whoever_waits),
      cmocka_unit_test(misuse_is_an_error_and_no_deadlock),
      cmocka_unit_test(nothing_passes_into_or_out_of_a_recording),
      cmocka_unit_test(a_task_on_no_device_is_refused_by_its_name),
      cmocka_unit_test(the_graph_is_written_for_graphviz),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
