/* How fast a kernel's loop of a function is with Weft's maths, beside glibc's and CUDA's. Each line
 * times both sides in turn, on arguments from 0 to 8, and gives the medians. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <weft/memory.h>

#include "loops.h"

enum { ROUNDS = 21, LAUNCHES = 4 };

typedef struct bench {
  weft_backend *backend;
  weft_stream *stream;
  void *on_host, *x, *out;
  uint32_t n;
} bench;

static weft_status draw_arguments(const bench *b, size_t item) {
  unsigned short seed[3] = {0};
  for (uint32_t i = 0; i < b->n; i++) {
    if (item == sizeof(float))
      ((float *)b->on_host)[i] = (float)(8 * erand48(seed));
    else
      ((double *)b->on_host)[i] = 8 * erand48(seed);
  }
  WEFT_TRY(weft_copy_to_device(b->stream, b->x, b->on_host, b->n * item));
  return weft_stream_finish(b->stream);
}

static weft_status time_loop(const bench *b, const loop *side, int calls, double *picoseconds) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int i = 0; i < LAUNCHES; i++)
    WEFT_TRY(side->launch(b->stream, b->n / 256, b->x, b->out, b->n, calls));
  WEFT_TRY(weft_stream_finish(b->stream));
  clock_gettime(CLOCK_MONOTONIC, &end);
  *picoseconds = ((end.tv_sec - start.tv_sec) * 1e12 + (end.tv_nsec - start.tv_nsec) * 1e3) /
                 LAUNCHES / b->n / calls;
  return WEFT_OK;
}

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
  qsort(values, ROUNDS, sizeof *values, by_value);
  return values[ROUNDS / 2];
}

static weft_status compare(const bench *b, int index, int calls) {
  const loop *ours = &weft_loops[index], *theirs = &platform_loops[index];
  double our_times[ROUNDS], their_times[ROUNDS], ratios[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    WEFT_TRY(time_loop(b, ours, calls, &our_times[round]));
    WEFT_TRY(time_loop(b, theirs, calls, &their_times[round]));
    ratios[round] = their_times[round] / our_times[round];
  }
  printf("  %-6s %-7s %5d %8.2f %10.2f %10.2f\n", ours->name,
         ours->item == sizeof(float) ? "float" : "double", calls, median(ratios), median(our_times),
         median(their_times));
  return WEFT_OK;
}

static weft_status measure(bench *b, const char *backend, bool many_calls) {
  WEFT_TRY(weft_backend_open(backend, NULL, &b->backend));
  weft_device *device = weft_backend_device(b->backend, 0);
  weft_device_properties properties;
  WEFT_TRY(weft_device_query(device, &properties));
  printf("%s: %s\n", backend, properties.name);
  const size_t bytes = b->n * sizeof(double);
  WEFT_TRY(weft_stream_create(device, &b->stream));
  WEFT_TRY(weft_alloc(weft_pinned_allocator(b->backend), NULL, bytes, &b->on_host));
  WEFT_TRY(weft_alloc(weft_device_allocator(device), NULL, bytes, &b->x));
  WEFT_TRY(weft_alloc(weft_device_allocator(device), NULL, bytes, &b->out));
  for (int i = 0; weft_loops[i].name; i++) {
    if (i == 0 || weft_loops[i].item != weft_loops[i - 1].item)
      WEFT_TRY(draw_arguments(b, weft_loops[i].item));
    WEFT_TRY(compare(b, i, 1));
    if (many_calls) WEFT_TRY(compare(b, i, MANY_CALLS));
  }
  return WEFT_OK;
}

int main(void) {
  printf("%22s %8s %10s %10s\n", "calls", "speed", "Weft, ps", "platform");
  bench cpu = {.n = 1 << 14}, cuda = {.n = 1 << 26};
  weft_status status = measure(&cpu, "cpu", false);
  if (status == WEFT_OK) status = measure(&cuda, "cuda", true);
  if (status == WEFT_ERROR_UNAVAILABLE)
    printf("cuda: skipped: %s\n", weft_message());
  else if (status != WEFT_OK)
    fprintf(stderr, "math_bench: %s\n", weft_message());
  weft_backend_close(cpu.backend);
  weft_backend_close(cuda.backend);
  return status != WEFT_OK && status != WEFT_ERROR_UNAVAILABLE;
}
