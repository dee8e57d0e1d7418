/* The device library without the framework. usage: device BACKEND */
#include "device_kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <weft/algorithms.h>
#include <weft/memory.h>
#include <weft/task.h>

enum { COUNT = 64, BINS = 8, ARRAYS = 6 };

WEFT_VARIANT(scramble, cpu) {
  for (uint32_t i = 0; i < args->count; i++) args->keys[i] = i * 37 % 101;
}

static void must(weft_status status) {
  if (status == WEFT_OK) return;
  fprintf(stderr, "%s\n", weft_message());
  exit(1);
}

static weft_status count_call(void *calls) {
  ++*(int *)calls;
  return WEFT_OK;
}

static void run_tasks(weft_device *device, weft_token *token, uint32_t (*arrays)[COUNT]) {
  const weft_flow_options options = {true, false};
  weft_flow *flow;
  weft_task *task;
  int calls = 0;
  must(weft_flow_create(weft_device_backend(device), &options, &flow));
  must(weft_task_begin(flow, device, "scramble", WEFT_USES({token, WEFT_WRITE}), &task));
  must(weft_task_end(task, WEFT_LAUNCH(weft_task_stream(task), scramble, weft_groups_for(COUNT),
                                       arrays[0], COUNT)));
  const weft_use reading = {token, WEFT_READ};
  must(weft_task_on_host(flow, "count", &reading, 1, count_call, &calls));
  must(weft_flow_replay(flow));
  must(weft_flow_replay(flow));
  must(weft_flow_fence(flow));
  weft_flow_destroy(flow);
  printf("%d calls\n", calls);
}

static void run_algorithms(weft_stream *stream, uint32_t (*arrays)[COUNT]) {
  must(weft_prefix_sum(stream, arrays[0], COUNT, arrays[1]));
  must(weft_sort_by_key(stream, arrays[0], arrays[1], COUNT, arrays[2], arrays[3]));
  must(weft_histogram(stream, arrays[0], COUNT, BINS, arrays[4]));
  must(WEFT_LAUNCH(stream, reduce, 1, arrays[0], COUNT, arrays[5]));
}

int main(int argc, char **argv) {
  const weft_backend_options options = {WEFT_TUNING_BASELINE, {1, 7, 0, 1 << 24, 0}};
  weft_backend *backend;
  must(weft_backend_open(argc > 1 ? argv[1] : NULL, &options, &backend));
  weft_device *device = weft_backend_device(backend, weft_backend_device_count(backend) - 1);
  weft_device_properties properties;
  must(weft_device_query(device, &properties));
  printf("%s %u, %s\n", weft_backend_name(backend), weft_device_index(device),
         properties.name[0] ? "named" : "nameless");

  weft_stream *stream;
  weft_event *done;
  weft_token *token;
  void *on_device, *on_host;
  const size_t bytes = sizeof(uint32_t[ARRAYS][COUNT]);
  must(weft_stream_create(device, &stream));
  must(weft_event_create(device, &done));
  must(weft_token_create(backend, &token));
  must(weft_alloc(weft_device_allocator(device), NULL, bytes, &on_device));
  must(weft_alloc(weft_pinned_allocator(backend), NULL, bytes, &on_host));
  must(weft_fill(stream, on_device, 0, bytes));
  must(weft_token_release(token, WEFT_WRITE, stream));

  run_tasks(device, token, on_device);
  must(weft_token_acquire(token, WEFT_READ_WRITE, stream));
  run_algorithms(stream, on_device);
  must(weft_copy_to_host(stream, on_host, on_device, bytes));
  must(weft_event_record(done, stream));
  must(weft_event_finish(done));
  for (int array = 0; array < ARRAYS; array++)
    for (int i = 0; i < BINS; i++)
      printf("%u%c", ((uint32_t *)on_host)[array * COUNT + i], i + 1 < BINS ? ' ' : '\n');

  const weft_traffic traffic = weft_device_traffic(device);
  weft_free(weft_pinned_allocator(backend), NULL, on_host);
  const weft_memory_usage usage = weft_allocator_usage(weft_pinned_allocator(backend));
  printf("%d bytes back, %d live\n", (int)traffic.to_host, (int)usage.live);
  weft_token_destroy(token);
  weft_event_destroy(done);
  weft_stream_destroy(stream);
  weft_backend_close(backend);
  return 0;
}
