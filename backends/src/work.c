#include "work.h"

#include <errno.h>
#include <setjmp.h>
#include <time.h>

/* The kernel that this thread is running. */
typedef struct running_kernel {
  jmp_buf trapped;
  uint64_t random;
  weft_loop_ loop;           /* the innermost */
  const char *volatile deed; /* that ended it */
} running_kernel;

static _Thread_local running_kernel *running;

uint64_t random_next(uint64_t *state) {
  uint64_t bits = *state += UINT64_C(0x9E3779B97F4A7C15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
  return bits ^ bits >> 31;
}

static uint32_t draw_below(uint32_t count) {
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
  uint32_t step = draw_below(count);
  while (common_factor(count, step) != 1) step++;
  return step;
}

static void end_kernel(const char *deed) {
  running->deed = deed;
  longjmp(running->trapped, 1);
}

uint32_t weft_enter_loop_(weft_loop_ kind, uint32_t count) {
  if (kind != WEFT_LANES_ && running->loop != WEFT_NO_LOOP_)
    end_kernel("has an element or group loop inside another loop");
  if (kind == WEFT_LANES_ && running->loop != WEFT_GROUPS_)
    end_kernel(running->loop == WEFT_LANES_
                   ? "has a lane loop, WEFT_ONCE or group function inside a lane loop"
                   : "has a lane loop, WEFT_ONCE or group function outside a group loop");
  running->loop = kind;
  return draw_below(count);
}

void weft_leave_loop_(uint32_t iterations_left) {
  if (iterations_left) end_kernel("leaves a loop by break or return; use continue");
  running->loop = running->loop == WEFT_LANES_ ? WEFT_GROUPS_ : WEFT_NO_LOOP_;
}

void weft_check_atomic_(void) {
  if (running && running->loop != WEFT_ELEMENTS_ && running->loop != WEFT_LANES_)
    end_kernel("has an atomic that every lane of a GPU would repeat; put it in an element or lane "
               "loop, or after WEFT_ONCE");
}

void weft_host_trap_(void) {
  if (running) end_kernel("trapped");
}

void weft_host_sleep_(uint32_t microseconds) {
  struct timespec left = {microseconds / 1000000, microseconds % 1000000 * 1000L};
  while (microseconds && nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}

static weft_status run_kernel(const work *item, weft_host_form_ *form, uint64_t seed) {
  running_kernel self;
  self.random = seed;
  self.loop = WEFT_NO_LOOP_;
  if (setjmp(self.trapped)) {
    running = NULL;
    return weft_fail(WEFT_ERROR_DEVICE, "kernel '%s' %s", item->kernel->name, self.deed);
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
