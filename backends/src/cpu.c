/* The `cpu` backend: one device, which does all work at once on the calling thread. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <weft/internal/pool.h>

#include "backend.h"

enum { HUGE_PAGE = 2 << 20 };

static weft_tuning best_tuning(void) {
#ifdef __x86_64__
#define HAS __builtin_cpu_supports
  if (!(HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("popcnt"))) return WEFT_TUNING_BASELINE;
  if (HAS("avx512f") && HAS("avx512bw") && HAS("avx512cd") && HAS("avx512dq") && HAS("avx512vl"))
    return WEFT_TUNING_BEST;
  return WEFT_TUNING_AVX2;
#else
  return WEFT_TUNING_BASELINE;
#endif
}

static weft_status cpu_open(weft_backend *backend) {
  backend->device_count = 1;
  backend->options.tuning = WEFT_MAX(backend->options.tuning, best_tuning());
  return WEFT_OK;
}

static void read_processor_name(weft_device_properties *properties) {
  FILE *file = fopen("/proc/cpuinfo", "re");
  if (!file) return;
  for (char line[512]; fgets(line, sizeof line, file);)
    if (sscanf(line, "model name : %255[^\n]", properties->name) == 1) break;
  fclose(file);
}

void host_describe(weft_device_properties *properties) {
  uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
  properties->multiprocessors = weft_usable_cores();
  properties->total_memory = page * (uint64_t)sysconf(_SC_PHYS_PAGES);
  properties->free_memory = page * (uint64_t)sysconf(_SC_AVPHYS_PAGES);
}

static weft_status cpu_query(weft_device *device WEFT_UNUSED, weft_device_properties *properties) {
  snprintf(properties->name, sizeof properties->name, "CPU");
  read_processor_name(properties);
  host_describe(properties);
  return WEFT_OK;
}

static weft_host_form_ *choose_form(const weft_kernel_ *kernel, weft_tuning tuning) {
  if (tuning <= WEFT_TUNING_BEST && kernel->tuned_avx512) return kernel->tuned_avx512;
  if (tuning <= WEFT_TUNING_AVX2 && kernel->tuned_avx2) return kernel->tuned_avx2;
  if (tuning <= WEFT_TUNING_BASELINE && kernel->tuned_cpu) return kernel->tuned_cpu;
  if (tuning <= WEFT_TUNING_AVX2 && kernel->avx2) return kernel->avx2;
  return kernel->cpu;
}

static weft_status cpu_submit(weft_stream *stream, const work *item) {
  if (item->kind == WORK_RECORD && item->event->kind == EVENT_TIMED)
    item->event->seconds = weft_seconds();
  weft_tuning tuning = stream->device->backend->options.tuning;
  return work_run_on_host(item, item->kernel ? choose_form(item->kernel, tuning) : NULL, 0);
}

weft_status host_event_seconds(weft_event *start, weft_event *end, double *seconds) {
  *seconds = end->seconds - start->seconds;
  return WEFT_OK;
}

weft_status host_allocate(size_t bytes, void **memory) {
  bool large = bytes >= LARGE_HOST_BLOCK;
  if (posix_memalign(memory, large ? HUGE_PAGE : BLOCK_ALIGNMENT, bytes) != 0)
    return weft_fail(WEFT_ERROR_MEMORY, "out of host memory");
  if (large) madvise(*memory, bytes, MADV_HUGEPAGE);
  return WEFT_OK;
}

static weft_status cpu_allocate(weft_backend *backend WEFT_UNUSED, weft_device *device WEFT_UNUSED,
                                size_t bytes, void **memory) {
  return host_allocate(bytes, memory);
}

static void cpu_release(weft_backend *backend WEFT_UNUSED, weft_device *device WEFT_UNUSED,
                        void *memory, size_t bytes WEFT_UNUSED) {
  free(memory);
}

const backend_ops cpu_ops = {
    .name = "cpu",
    .synchronous = true,
    .open = cpu_open,
    .query = cpu_query,
    .submit = cpu_submit,
    .event_seconds = host_event_seconds,
    .allocate = cpu_allocate,
    .release = cpu_release,
};
