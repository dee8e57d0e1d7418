/* What the device library costs over code written by hand. Each line times both sides in turn, from
 * the first call until the work is done, and gives the median and quartiles of their ratio. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <weft/memory.h>
#include <weft/task.h>

#include "bench_kernels.h"
#include "native.h"

enum { ROUNDS = 31, LAUNCHES = 4096 };

typedef struct bench {
  weft_backend *backend;
  weft_device *device;
  weft_stream *streams[MOST_CHAINS];
  weft_token *tokens[MOST_CHAINS];
  weft_flow *flow;
  void *x, *y, *counters;
  uint32_t elements;
  int calls, chains; /* of one timing */
} bench;

typedef weft_status contender(bench *b);

static weft_status time_call(bench *b, contender *run, double *microseconds) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  WEFT_TRY(run(b));
  clock_gettime(CLOCK_MONOTONIC, &end);
  *microseconds =
      ((end.tv_sec - start.tv_sec) * 1e6 + (end.tv_nsec - start.tv_nsec) / 1e3) / b->calls;
  return WEFT_OK;
}

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
  qsort(values, ROUNDS, sizeof *values, by_value);
  return values[ROUNDS / 2];
}

static weft_status compare(bench *b, const char *title, contender *weft, contender *by_hand) {
  contender *sides[] = {weft, by_hand};
  double times[2][ROUNDS], ratios[ROUNDS];
  for (int side = 0; side < 2; side++) WEFT_TRY(sides[side](b));
  for (int round = 0; round < ROUNDS; round++) {
    for (int turn = round; turn < round + 2; turn++)
      WEFT_TRY(time_call(b, sides[turn % 2], &times[turn % 2][round]));
    ratios[round] = times[0][round] / times[1][round];
  }
  double ratio = median(ratios);
  printf("%-46s %6.3f  (%.3f to %.3f) %10.2f %10.2f\n", title, ratio, ratios[ROUNDS / 4],
         ratios[ROUNDS - 1 - ROUNDS / 4], median(times[0]), median(times[1]));
  return WEFT_OK;
}

static weft_status portable_kernel(bench *b) {
  for (int i = 0; i < b->calls; i++)
    WEFT_TRY(WEFT_LAUNCH(b->streams[0], add_scaled, weft_groups_for(b->elements), b->y, b->x, 0.5f,
                         b->elements));
  return weft_stream_finish(b->streams[0]);
}

static __attribute__((noinline)) void add_scaled_in_c(float *y, const float *x, float a,
                                                      uint32_t n) {
  for (uint32_t i = 0; i < n; i++) y[i] += a * x[i];
}

static weft_status plain_loop(bench *b) {
  for (int i = 0; i < b->calls; i++) add_scaled_in_c(b->y, b->x, 0.5f, b->elements);
  return WEFT_OK;
}

static weft_status zeros(bench *b, size_t bytes, void **memory) {
  WEFT_TRY(weft_alloc(weft_device_allocator(b->device), NULL, bytes, memory));
  WEFT_TRY(weft_fill(b->streams[0], *memory, 0, bytes));
  return weft_stream_finish(b->streams[0]);
}

static weft_status set_up(bench *b, const char *backend) {
  const weft_backend_options options = {.tuning = WEFT_TUNING_BASELINE}; /* as the plain loop is */
  WEFT_TRY(weft_backend_open(backend, &options, &b->backend));
  b->device = weft_backend_device(b->backend, 0);
  for (int i = 0; i < MOST_CHAINS; i++) {
    WEFT_TRY(weft_stream_create(b->device, &b->streams[i]));
    WEFT_TRY(weft_token_create(b->backend, &b->tokens[i]));
  }
  WEFT_TRY(zeros(b, b->elements * sizeof(float), &b->x));
  WEFT_TRY(zeros(b, b->elements * sizeof(float), &b->y));
  WEFT_TRY(zeros(b, MOST_CHAINS * sizeof(uint32_t), &b->counters));
  weft_device_properties properties;
  WEFT_TRY(weft_device_query(b->device, &properties));
  printf("%s: %s\n", backend, properties.name);
  return WEFT_OK;
}

static void tear_down(bench *b) {
  weft_flow_destroy(b->flow);
  for (int i = 0; i < MOST_CHAINS; i++) weft_token_destroy(b->tokens[i]);
  weft_backend_close(b->backend);
}

static weft_status measure_cpu(bench *b) {
  *b = (bench){.elements = 1 << 16, .calls = 100};
  WEFT_TRY(set_up(b, "cpu"));
  return compare(b, "  portable kernel / plain C loop", portable_kernel, plain_loop);
}

#ifdef WITH_CUDA
static weft_status cuda_kernel(bench *b) {
  for (int i = 0; i < b->calls; i++)
    WEFT_TRY(native_add_scaled(b->streams[0], b->y, b->x, 0.5f, b->elements));
  return weft_stream_finish(b->streams[0]);
}

static weft_status bare_launches(bench *b) {
  WEFT_TRY(native_ticks(b->streams, b->counters, b->chains, b->calls));
  for (int i = 0; i < b->chains; i++) WEFT_TRY(weft_stream_finish(b->streams[i]));
  return WEFT_OK;
}

static weft_status queue_tasks(bench *b) {
  uint32_t *counters = b->counters;
  for (int i = 0; i < b->calls; i++) {
    int chain = i % b->chains;
    weft_task *task;
    WEFT_TRY(weft_task_begin(b->flow, b->device, "tick",
                             WEFT_USES({b->tokens[chain], WEFT_READ_WRITE}), &task));
    WEFT_TRY(weft_task_end(task, WEFT_LAUNCH(weft_task_stream(task), tick, 1, counters + chain)));
  }
  return WEFT_OK;
}

static weft_status tasks_on_streams(bench *b) {
  WEFT_TRY(queue_tasks(b));
  return weft_flow_fence(b->flow);
}

static weft_status replayed_tasks(bench *b) {
  WEFT_TRY(weft_flow_replay(b->flow));
  return weft_flow_fence(b->flow);
}

/* A lost or overlapping launch would show in the counters. */
static weft_status check_counters(bench *b) {
  uint32_t counters[MOST_CHAINS];
  WEFT_TRY(weft_copy_to_host(b->streams[0], counters, b->counters, sizeof counters));
  WEFT_TRY(weft_fill(b->streams[0], b->counters, 0, sizeof counters));
  WEFT_TRY(weft_stream_finish(b->streams[0]));
  for (int i = 0; i < b->chains; i++)
    if (counters[i] != (uint32_t)(2 * (ROUNDS + 1) * b->calls / b->chains))
      return weft_fail(WEFT_ERROR_DATA, "chain %d counted %u launches", i, counters[i]);
  return WEFT_OK;
}

static weft_status measure_tasks(bench *b, const char *title, int chains, bool record) {
  b->chains = chains;
  b->calls = LAUNCHES;
  weft_flow_destroy(b->flow);
  WEFT_TRY(weft_flow_create(b->backend, &(weft_flow_options){.record = record}, &b->flow));
  if (record) WEFT_TRY(queue_tasks(b));
  WEFT_TRY(compare(b, title, record ? replayed_tasks : tasks_on_streams, bare_launches));
  return check_counters(b);
}

static weft_status measure_cuda(bench *b) {
  *b = (bench){.elements = 1 << 26, .calls = 20};
  WEFT_TRY(set_up(b, "cuda"));
  WEFT_TRY(compare(b, "  portable kernel / CUDA kernel", portable_kernel, cuda_kernel));
  WEFT_TRY(measure_tasks(b, "  task / bare launch, 1 chain", 1, false));
  WEFT_TRY(measure_tasks(b, "  task / bare launch, 16 chains", MOST_CHAINS, false));
  WEFT_TRY(measure_tasks(b, "  replayed task / bare launch, 1 chain", 1, true));
  return measure_tasks(b, "  replayed task / bare launch, 16 chains", MOST_CHAINS, true);
}
#else
static weft_status measure_cuda(bench *b) {
  *b = (bench){0};
  return weft_fail(WEFT_ERROR_UNAVAILABLE, "built without CUDA");
}
#endif

int main(void) {
  printf("%-46s %6s  %-16s %10s %10s\n", "", "ratio", "(quartiles)", "Weft, us", "by hand");
  bench b;
  weft_status status = measure_cpu(&b);
  tear_down(&b);
  if (status == WEFT_OK) {
    status = measure_cuda(&b);
    tear_down(&b);
  }
  if (status == WEFT_ERROR_UNAVAILABLE) printf("cuda: skipped: %s\n", weft_message());
  if (status == WEFT_OK || status == WEFT_ERROR_UNAVAILABLE) return 0;
  fprintf(stderr, "device_bench: %s\n", weft_message());
  return 1;
}
