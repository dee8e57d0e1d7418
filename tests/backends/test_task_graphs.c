/* Random graphs of tasks must leave memory as running the tasks in order does. The memory is
 * pinned, so that every device and the host can take any task. */
#include <pthread.h>

#include "tasks.h"

enum { BUFFERS = 12, WORDS = 40, TASKS = 150, ROUNDS = 3, THREADS = 4 };

typedef uint32_t buffer[WORDS];

typedef struct step {
  buffer *buffers;
  uint32_t to, a, b, salt;
} step;

typedef struct graph {
  rig rig;
  weft_flow *flow;
  weft_token *tokens[BUFFERS];
  buffer *buffers, expected[BUFFERS];
  step steps[TASKS];
} graph;

static void apply(const step *s, buffer *buffers) {
  for (int i = 0; i < WORDS; i++)
    buffers[s->to][i] = stirred(buffers[s->to][i], buffers[s->a][i], buffers[s->b][i], s->salt);
}

static weft_status apply_on_host(void *data) {
  apply(data, ((step *)data)->buffers);
  return WEFT_OK;
}

static weft_status submit(const graph *g, step *s) {
  const weft_use uses[] = {{g->tokens[s->a], WEFT_READ},
                           {g->tokens[s->to], WEFT_READ_WRITE},
                           {g->tokens[s->b], WEFT_READ}};
  if (s->salt % 7 == 0) return weft_task_on_host(g->flow, "host", uses, 3, apply_on_host, s);
  uint32_t device = s->salt / 7 % weft_backend_device_count(g->rig.backend);
  uint32_t delay = on_backend("cuda") && s->salt % 5 == 0 ? 100 : 0;
  weft_task *task;
  WEFT_TRY(weft_task_begin(g->flow, weft_backend_device(g->rig.backend, device), "stir", uses, 3,
                           &task));
  return weft_task_end(task,
                       WEFT_LAUNCH(weft_task_stream(task), stir, 1, g->buffers[s->to],
                                   g->buffers[s->a], g->buffers[s->b], WORDS, s->salt, delay));
}

static void graph_open(graph *g, uint64_t seed, bool record) {
  g->rig = rig_open(seed);
  g->buffers = new_block(g->rig.pinned, sizeof g->expected);
  for (int b = 0; b < BUFFERS; b++) {
    g->tokens[b] = new_token(&g->rig);
    for (int i = 0; i < WORDS; i++) g->buffers[b][i] = g->expected[b][i] = test_random(&seed);
  }
  uint32_t used = 2 + seed % (BUFFERS - 1);
  for (int t = 0; t < TASKS; t++) {
    uint64_t bits = test_random(&seed);
    g->steps[t] = (step){g->buffers, (uint8_t)bits % used, (uint8_t)(bits >> 8) % used,
                         (uint8_t)(bits >> 16) % used, bits >> 32};
  }
  g->flow = new_flow(&g->rig, (weft_flow_options){.record = record});
}

static void graph_check_and_close(graph *g) {
  assert_ok(weft_flow_fence(g->flow));
  assert_memory_equal(g->buffers, g->expected, sizeof g->expected);
  weft_traffic traffic = weft_device_traffic(g->rig.device);
  assert_int_equal(traffic.to_device + traffic.to_host, 0);
  assert_int_equal(weft_allocator_usage(g->rig.memory).allocations, 0);
  weft_flow_destroy(g->flow);
  for (int b = 0; b < BUFFERS; b++) weft_token_destroy(g->tokens[b]);
  weft_backend_close(g->rig.backend);
}

static void check_seed(uint64_t seed, bool record) {
  graph g;
  graph_open(&g, seed, record);
  for (int round = 0; round < ROUNDS; round++) {
    for (int t = 0; t < TASKS; t++) {
      if (!record || round == 0) assert_ok(submit(&g, &g.steps[t]));
      apply(&g.steps[t], g.expected);
    }
    if (record) assert_ok(weft_flow_replay(g.flow));
    assert_ok(weft_token_wait(g.tokens[0], WEFT_READ_WRITE));
    assert_int_equal(g.buffers[0][0]++, g.expected[0][0]++);
  }
  graph_check_and_close(&g);
}

static void tasks_run_at_once_keep_their_order(void **state WEFT_UNUSED) {
  for (uint64_t seed = 0; seed < 20; seed++) check_seed(seed, false);
}

static void replayed_tasks_keep_their_order(void **state WEFT_UNUSED) {
  for (uint64_t seed = 0; seed < 20; seed++) check_seed(seed, true);
}

static void *submit_all(void *data) {
  graph *g = data;
  for (int t = 0; t < TASKS; t++) (void)submit(g, &g->steps[t]); /* the fence reports failures */
  return NULL;
}

/* Each buffer gets the same step again and again, so any order of whole tasks gives one result. */
static void several_threads_submit_to_the_same_tokens(void **state WEFT_UNUSED) {
  for (int record = 0; record < 2; record++) {
    graph g;
    graph_open(&g, 1, record);
    for (uint32_t t = 0; t < TASKS; t++) {
      g.steps[t] = (step){g.buffers, 2 + t % 8, 0, 1, t % 8};
      for (int i = 0; i < THREADS; i++) apply(&g.steps[t], g.expected);
    }
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
      assert_int_equal(pthread_create(&threads[i], NULL, submit_all, &g), 0);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    if (record) assert_ok(weft_flow_replay(g.flow));
    graph_check_and_close(&g);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(tasks_run_at_once_keep_their_order),
      cmocka_unit_test(replayed_tasks_keep_their_order),
      cmocka_unit_test(several_threads_submit_to_the_same_tokens),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
