/* all_floats [BACKEND [STRIDE [FUNCTION...]]]
 *
 * Gives all 2^32 floats to each function of one argument, on BACKEND (cuda by default) and on both
 * instruction sets of cpu, and fails if any bits differ. It also fails if a result is more than
 * 2 ulp from that for doubles. With a STRIDE it takes only one in that many blocks of inputs, and
 * with FUNCTIONs only those. */
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/kernel.h>
#include <weft/memory.h>

#include "functions.h"

enum { BLOCK = 1 << 18, BLOCKS = 1 << 14, MOST_THREADS = 64 };
enum { BEST_CPU, BASELINE_CPU, OTHER, BACKENDS };

static weft_backend *backends[BACKENDS];
static uint32_t stride = 1;
static atomic_uint next_block;

typedef struct worker {
  pthread_t thread;
  const function *f;
  weft_stream *streams[BACKENDS];
  float *x, *results[BACKENDS], *on_device;
  double *wide;
  uint64_t inputs, different;
  double worst;
} worker;

static void check(weft_status status) {
  if (status == WEFT_OK) return;
  fprintf(stderr, "all_floats: %s\n", weft_message());
  exit(2);
}

static void *allocate(weft_allocator *allocator, size_t item) {
  void *memory;
  check(weft_alloc(allocator, NULL, BLOCK * item, &memory));
  return memory;
}

static void set_up(worker *w) {
  weft_allocator *pinned = weft_pinned_allocator(backends[OTHER]);
  for (int b = 0; b < BACKENDS; b++) {
    check(weft_stream_create(weft_backend_device(backends[b], 0), &w->streams[b]));
    w->results[b] = allocate(pinned, sizeof(float));
  }
  w->x = allocate(pinned, sizeof(float));
  w->wide = allocate(pinned, sizeof(double));
  w->on_device =
      allocate(weft_device_allocator(weft_backend_device(backends[OTHER], 0)), sizeof(float));
}

static double error_in_ulp(float got, double wanted) {
  if (isnan(wanted) || isnan(got)) return isnan(wanted) && isnan(got) ? 0 : INFINITY;
  if (isinf((float)wanted)) return got == (float)wanted ? 0 : INFINITY;
  uint64_t bits;
  memcpy(&bits, &wanted, sizeof bits);
  bits &= UINT64_C(0x7FF) << 52;
  double power;
  memcpy(&power, &bits, sizeof power);
  return fabs(got - wanted) * 0x1p23 / (power > 0x1p-126 ? power : 0x1p-126);
}

static void compare_block(worker *w, uint32_t block) {
  const size_t bytes = BLOCK * sizeof(float);
  const uint32_t groups = weft_groups_for(BLOCK);
  for (uint32_t i = 0; i < BLOCK; i++) {
    const uint32_t bits = block * BLOCK + i;
    memcpy(&w->x[i], &bits, sizeof bits);
    w->wide[i] = w->x[i];
  }
  check(weft_copy_to_device(w->streams[OTHER], w->on_device, w->x, bytes));
  check(w->f->launch_floats(w->streams[OTHER], groups, w->on_device, NULL, w->on_device, BLOCK));
  check(weft_copy_to_host(w->streams[OTHER], w->results[OTHER], w->on_device, bytes));
  for (int b = 0; b < OTHER; b++)
    check(w->f->launch_floats(w->streams[b], groups, w->x, NULL, w->results[b], BLOCK));
  check(w->f->launch_doubles(w->streams[BEST_CPU], groups, w->wide, NULL, w->wide, BLOCK));
  check(weft_stream_finish(w->streams[OTHER]));

  uint64_t different = 0;
  double worst = w->worst;
  for (uint32_t i = 0; i < BLOCK; i++) {
    uint32_t bits[BACKENDS];
    for (int b = 0; b < BACKENDS; b++) memcpy(&bits[b], &w->results[b][i], sizeof *bits);
    different += bits[BEST_CPU] != bits[OTHER] || bits[BASELINE_CPU] != bits[OTHER];
    const double error = error_in_ulp(w->results[OTHER][i], w->wide[i]);
    if (error > worst) worst = error;
  }
  w->inputs += BLOCK, w->different += different, w->worst = worst;
}

static void *work(void *self) {
  for (uint32_t block; (block = atomic_fetch_add(&next_block, stride)) < BLOCKS;)
    compare_block(self, block);
  return NULL;
}

static bool is_right(const function *f, worker *workers, long threads) {
  next_block = 0;
  for (worker *w = workers; w < workers + threads; w++) {
    w->f = f, w->inputs = w->different = 0, w->worst = 0;
    if (pthread_create(&w->thread, NULL, work, w) != 0)
      check(weft_fail(WEFT_ERROR_MEMORY, "cannot start a thread"));
  }
  unsigned long long inputs = 0, different = 0;
  double worst = 0;
  for (worker *w = workers; w < workers + threads; w++) {
    pthread_join(w->thread, NULL);
    inputs += w->inputs, different += w->different, worst = fmax(worst, w->worst);
  }
  printf("%-14s %llu inputs, %llu differ, at most %.3f ulp\n", f->name, inputs, different, worst);
  fflush(stdout);
  return different == 0 && worst <= 2;
}

static const function *function_named(const char *name) {
  const function *f = functions;
  while (f->name && (f->binary || strcmp(f->name, name) != 0)) f++;
  if (!f->name) check(weft_fail(WEFT_ERROR_CONFIG, "'%s' is no function of one argument", name));
  return f;
}

int main(int argc, char **argv) {
  if (argc > 2) stride = (uint32_t)strtoul(argv[2], NULL, 10);
  if (stride < 1 || stride > BLOCKS)
    check(weft_fail(WEFT_ERROR_CONFIG, "the stride must be 1 to %d", BLOCKS));
  check(weft_backend_open("cpu", NULL, &backends[BEST_CPU]));
  check(weft_backend_open("cpu", &(weft_backend_options){.tuning = WEFT_TUNING_BASELINE},
                          &backends[BASELINE_CPU]));
  check(weft_backend_open(argc > 1 ? argv[1] : "cuda", NULL, &backends[OTHER]));

  static worker workers[MOST_THREADS];
  const long cores = sysconf(_SC_NPROCESSORS_ONLN),
             threads = cores < MOST_THREADS ? cores : MOST_THREADS;
  for (long i = 0; i < threads; i++) set_up(&workers[i]);
  bool right = true;
  for (int i = 3; i < argc; i++) right &= is_right(function_named(argv[i]), workers, threads);
  for (const function *f = functions; argc <= 3 && f->name; f++)
    if (!f->binary) right &= is_right(f, workers, threads);
  for (int b = 0; b < BACKENDS; b++) weft_backend_close(backends[b]);
  return !right;
}
