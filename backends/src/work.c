#include "work.h"

#include <errno.h>
#include <setjmp.h>
#include <time.h>

/* The kernel that this thread is running. */
typedef struct running_kernel {
  jmp_buf trapped;
  uint64_t random;
} running_kernel;

static _Thread_local running_kernel *running;

uint64_t random_next(uint64_t *state) {
  uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
  return bits ^ bits >> 31;
}

uint32_t weft_draw_start_(uint32_t count) {
  return count > 1 ? (uint32_t)(random_next(&running->random) % count) : 0;
}

static uint32_t common_factor(uint32_t a, uint32_t b) {
  while (b) {
    uint32_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

uint32_t weft_draw_step_(uint32_t count) {
  if (count < 3) return 1;
  uint32_t step = weft_draw_start_(count);
  while (common_factor(count, step) != 1) step++;
  return step;
}

void weft_host_trap_(void) {
  if (running) longjmp(running->trapped, 1);
}

void weft_host_sleep_(uint32_t microseconds) {
  struct timespec left = {microseconds / 1000000, microseconds % 1000000 * 1000L};
  while (microseconds && nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}

static weft_status run_kernel(const work *item, weft_host_form_ *form, uint64_t seed) {
  running_kernel self;
  self.random = seed;
  if (setjmp(self.trapped)) {
    running = NULL;
    return weft_fail(WEFT_ERROR_DEVICE, "kernel '%s' trapped", item->kernel->name);
  }
  running = &self;
  form(item->from);
  running = NULL;
  return WEFT_OK;
}

weft_status work_run_on_host(const work *item, weft_host_form_ *form, uint64_t seed) {
  switch (item->kind) {
  case WORK_KERNEL: return run_kernel(item, form, seed);
  case WORK_TO_DEVICE:
  case WORK_TO_HOST:
  case WORK_ON_DEVICE: memmove(item->to, item->from, item->bytes); break;
  case WORK_FILL: memset(item->to, item->byte, item->bytes); break;
  case WORK_HOST_CALL: item->call(item->to); break;
  case WORK_RECORD:
  case WORK_WAIT: break;
  }
  return WEFT_OK;
}
