/* How long the per-event algorithms take on three million random floats, cut into events of several
 * sizes, beside CUB's sorts on a GPU. A module times each call in its hook until the stream is
 * done, with the call's own allocations. The figures are medians over batches, in microseconds.
 *
 *   algorithms_bench [BACKEND [BATCHES]] */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <weft/per_event.h>
#include <weft/source.h>
#include <weft/weft.h>

#include "cub_sort.h"

enum { ROWS = 3000000, MOST_BATCHES = 101 };
enum { ARGSORT, CUB, CUB_RADIX, TAKE, COMPACT, SUM, SCAN, ARGMAX, SEARCH, WORKS };
static const char *const names[WORKS] = {"argsort", "CUB",  "radix",  "take",  "compact",
                                         "sum",     "scan", "argmax", "search"};

#define INPUT_COLUMNS(X) X(float, key) X(int32_t, index) X(bool, keep)
WEFT_TABLE(inputs, INPUT_COLUMNS);
#define KEY_COLUMNS(X) X(float, key)
WEFT_TABLE(keys, KEY_COLUMNS);

typedef struct {
  inputs_port in;
  keys_port sorted, kept;
} module;

static uint32_t events, batches, batches_read, batches_timed;
static bool with_cub;
static double times[WORKS][MOST_BATCHES];

static weft_status read_batch(weft_context *ctx) {
  if (batches_read++ == batches) return WEFT_OK;
  uint32_t added, length = ROWS / events;
  inputs_out out;
  WEFT_TRY(weft_add_events(
      ctx, &(weft_source_range){.count = events, .first = {batches_read, 1, 1}}, &added));
  if (added != events) return weft_fail(WEFT_ERROR_CONFIG, "a batch took only %u events", added);
  WEFT_TRY(weft_put(ctx, ((const module *)weft_self(ctx))->in, ROWS, &out));
  for (uint32_t e = 0; e <= events; e++) out.offsets[e] = e * length;
  uint64_t random = batches_read;
  for (uint32_t r = 0; r < ROWS; r++) {
    random = random * 6364136223846793005u + 1442695040888963407u;
    out.key[r] = (float)(int32_t)(random >> 32);
    out.index[r] = (int32_t)(r % length);
    out.keep[r] = out.key[r] > 0;
  }
  return WEFT_OK;
}

typedef struct {
  inputs in;
  keys_out sorted;
  int32_t *order, *indices;
  float *floats;
  cub_sort cub[2];
} arrays;

#ifndef WITH_CUDA
#define cub_sort_run(sort, stream) weft_fail(WEFT_ERROR_UNAVAILABLE, "built without CUDA")
#endif

static weft_status allocate(weft_context *ctx, arrays *a) {
  const module *self = weft_self(ctx);
  WEFT_TRY(weft_get(ctx, self->in, &a->in));
  WEFT_TRY(weft_put_like(ctx, self->sorted, self->in, &a->sorted));
  WEFT_TRY(weft_scratch(ctx, ROWS, &a->order));
  WEFT_TRY(weft_scratch(ctx, ROWS, &a->indices));
  WEFT_TRY(weft_scratch(ctx, ROWS, &a->floats));
  for (int i = 0; with_cub && i < 2; i++) {
    a->cub[i] =
        (cub_sort){i, a->in.key, a->floats, a->in.index, a->indices, a->in.offsets, ROWS, events};
    WEFT_TRY(cub_sort_run(&a->cub[i], weft_stream_of(ctx)));
    WEFT_TRY(weft_allocate(ctx, false, a->cub[i].scratch_bytes, 1, &a->cub[i].scratch));
  }
  return WEFT_OK;
}

static weft_status queue(weft_context *ctx, arrays *a, int work) {
  const module *self = weft_self(ctx);
  weft_jagged key = weft_by_event(a->in, a->in.key);
  switch (work) {
  case ARGSORT: return weft_argsort(ctx, key, WEFT_RISING, a->order);
  case TAKE: return weft_take(ctx, self->sorted, self->in, a->order);
  case COMPACT: return weft_compact(ctx, self->kept, self->in, a->in.keep);
  case SUM: return weft_reduce(ctx, key, WEFT_SUM, a->floats);
  case SCAN: return weft_scan(ctx, key, a->floats);
  case ARGMAX: return weft_argmax(ctx, key, a->indices);
  case SEARCH:
    return weft_search(ctx, weft_by_event(a->sorted, a->sorted.key), key, WEFT_LEFT, a->indices);
  default: return with_cub ? cub_sort_run(&a->cub[work - CUB], weft_stream_of(ctx)) : WEFT_OK;
  }
}

static weft_status expect_cubs_order(weft_context *ctx, const arrays *a) {
  int32_t *both;
  size_t bytes = ROWS * sizeof *both;
  WEFT_TRY(weft_host_scratch(ctx, 2 * ROWS, &both));
  WEFT_TRY(weft_copy_to_host(weft_stream_of(ctx), both, a->order, bytes));
  WEFT_TRY(weft_copy_to_host(weft_stream_of(ctx), both + ROWS, a->indices, bytes));
  WEFT_TRY(weft_stream_finish(weft_stream_of(ctx)));
  if (memcmp(both, both + ROWS, bytes) == 0) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "CUB gives another order");
}

/* Polls, because waking from a sleep takes as long as some of the work does. */
static weft_status time_work(weft_context *ctx, arrays *a, int work, weft_event *end) {
  struct timespec before, after;
  WEFT_TRY(weft_stream_finish(weft_stream_of(ctx)));
  clock_gettime(CLOCK_MONOTONIC, &before);
  WEFT_TRY(queue(ctx, a, work));
  WEFT_TRY(weft_event_record(end, weft_stream_of(ctx)));
  for (bool done = false; !done;) WEFT_TRY(weft_event_query(end, &done));
  clock_gettime(CLOCK_MONOTONIC, &after);
  times[work][batches_timed] =
      (after.tv_sec - before.tv_sec) * 1e6 + (after.tv_nsec - before.tv_nsec) / 1e3;
  return work == CUB && with_cub && !batches_timed ? expect_cubs_order(ctx, a) : WEFT_OK;
}

static weft_status time_all(weft_context *ctx) {
  arrays a;
  weft_event *end;
  WEFT_TRY(allocate(ctx, &a));
  WEFT_TRY(weft_event_create(weft_stream_device(weft_stream_of(ctx)), &end));
  weft_status status = WEFT_OK;
  for (int work = 0; work < WORKS && status == WEFT_OK; work++)
    status = time_work(ctx, &a, work, end);
  weft_event_destroy(end);
  batches_timed++;
  return status;
}

static weft_status ignore(weft_context *ctx WEFT_UNUSED) {
  return WEFT_OK;
}

static const weft_module_type types[] = {
    {.name = "random",
     .kind = WEFT_SOURCE,
     .size = sizeof(module),
     .fields = (const weft_field[]){WEFT_OUTPUT(module, in, inputs, WEFT_ROWS, "random keys"), {0}},
     .read = read_batch},
    {.name = "timer",
     .size = sizeof(module),
     .fields = (const weft_field[]){WEFT_INPUT(module, in, inputs, WEFT_ROWS, "the keys"),
                                    WEFT_OUTPUT(module, sorted, keys, WEFT_ROWS, "in order"),
                                    WEFT_OUTPUT(module, kept, keys, WEFT_ROWS, "about half"),
                                    {0}},
     .device.produce = time_all},
    {.name = "reader",
     .kind = WEFT_ANALYZER,
     .size = sizeof(module),
     .fields =
         (const weft_field[]){WEFT_INPUT(module, kept, keys, WEFT_ROWS, "so that the timer runs"),
                              {0}},
     .device.consume = ignore},
};

static const char job_text[] = "options: {slots: 1, threads: 1, batch: 1000000}\n"
                               "source: {type: random}\n"
                               "modules:\n"
                               "  timer: {type: timer, in: source.in}\n"
                               "  reader: {type: reader, kept: timer.kept}\n";

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static weft_status measure(weft_registry *registry, weft_config *config) {
  weft_job *job;
  batches_read = batches_timed = 0;
  WEFT_TRY(weft_job_create(registry, config, NULL, &job));
  weft_status status = weft_job_run(job);
  weft_job_destroy(job);
  WEFT_TRY(status);
  double medians[WORKS];
  printf("%8u %8u", events, ROWS / events);
  for (int work = 0; work < WORKS; work++) {
    qsort(times[work], batches, sizeof(double), by_value);
    medians[work] = times[work][batches / 2];
    if (with_cub || (work != CUB && work != CUB_RADIX)) printf(" %8.0f", medians[work]);
  }
  double best = medians[CUB] < medians[CUB_RADIX] ? medians[CUB] : medians[CUB_RADIX];
  if (with_cub) printf(" %8.2f", best / medians[ARGSORT]);
  printf("\n");
  return WEFT_OK;
}

static weft_status measure_all(const char *backend, weft_registry **registry,
                               weft_config **config) {
  static const uint32_t lengths[] = {3, 30, 100, 300, 1000, 2000, 5000, 30000, 1000000};
  WEFT_TRY(weft_registry_create(registry));
  for (size_t i = 0; i < sizeof types / sizeof *types; i++)
    WEFT_TRY(weft_registry_add(*registry, &types[i]));
  WEFT_TRY(weft_config_parse("bench", job_text, config));
  WEFT_TRY(weft_config_set_text(*config, "options.backend", backend));
  printf("%8s %8s", "events", "rows");
  for (int work = 0; work < WORKS; work++)
    if (with_cub || (work != CUB && work != CUB_RADIX)) printf(" %8s", names[work]);
  printf(with_cub ? "    speed against the faster of CUB's\n" : "\n");
  for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
    events = ROWS / lengths[i];
    WEFT_TRY(measure(*registry, *config));
  }
  return WEFT_OK;
}

int main(int argc, char **argv) {
  const char *backend = argc > 1 ? argv[1] : "cuda";
  with_cub = strcmp(backend, "cuda") == 0;
  batches = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 21;
  if (batches < 1 || batches > MOST_BATCHES || (!with_cub && strcmp(backend, "cpu") != 0)) {
    fprintf(stderr, "usage: algorithms_bench [cuda|cpu [1 to %d batches]]\n", MOST_BATCHES);
    return 2;
  }
  weft_registry *registry = NULL;
  weft_config *config = NULL;
  weft_status status = measure_all(backend, &registry, &config);
  if (status != WEFT_OK) fprintf(stderr, "algorithms_bench: %s\n", weft_message());
  weft_config_destroy(config);
  weft_registry_destroy(registry);
  return status != WEFT_OK;
}
