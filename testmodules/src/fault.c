#include "common.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
  FAIL_EVENT,
  FAIL_BATCH,
  TRAP,
  HANG,
  HANG_KERNEL,
  HOARD,
  FLIP,
  SEGFAULT,
  OVERFLOW,
  ABORT,
  EXIT
};
enum { A_MINUTE = 60 * 1000 * 1000 };

typedef struct {
  test_values_port input, values;
  weft_integers events;
  int how;
  uint64_t bytes;
  uint32_t delay;
} fault;

static uint64_t recurse(uint64_t depth) {
  volatile uint64_t
      frame[64]; /* with small ones, the thread sanitizer's own stack overflows first */
  frame[0] = depth;
  return depth ? recurse(depth - 1) ^ frame[0] : 0;
}

static weft_status strike(weft_context *ctx, int how, uint32_t event, uint64_t *values) {
  weft_stream *stream = weft_stream_of(ctx);
  const char *backend = weft_backend_name(weft_device_backend(weft_stream_device(stream)));
  char *hoard;
  switch (how) {
  case FAIL_EVENT: weft_fail_event(ctx, event, "a planted fault"); return WEFT_OK;
  case FAIL_BATCH: return weft_fail(WEFT_ERROR_DATA, "a planted fault");
  case TRAP: return WEFT_LAUNCH(stream, trap, 1, 1);
  case HANG: weft_sleep(A_MINUTE); return WEFT_OK;
  case HANG_KERNEL: return queue_delay(ctx, A_MINUTE);
  case HOARD: return weft_scratch(ctx, (size_t)1 << 40, &hoard);
  case SEGFAULT:
    return *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  case OVERFLOW: return (weft_status)recurse(UINT64_MAX - event);
  case ABORT: abort();
  case EXIT: exit(0);
  default: return WEFT_LAUNCH(stream, flip_bit, strcmp(backend, "cpu") != 0, values, event);
  }
}

static weft_status produce(weft_context *ctx) {
  const fault *self = weft_self(ctx);
  weft_events events = weft_events_of(ctx);
  test_values in;
  test_values_out out;
  char *ballast;
  WEFT_TRY(weft_get(ctx, self->input, &in));
  WEFT_TRY(weft_put_per_event(ctx, self->values, &out));
  WEFT_TRY(weft_scratch(ctx, self->bytes * events.count, &ballast));
  WEFT_TRY(queue_delay(ctx, self->delay));
  WEFT_TRY(queue_scale(ctx, in.value, 1, 0, out.value));
  for (uint32_t e = 0; e < events.count; e++)
    if (events.passed[e] && is_listed(self->events, events.ids[e].event))
      WEFT_TRY(strike(ctx, self->how, e, out.value));
  return WEFT_OK;
}

const weft_module_type fault_type = {
    .name = "test_fault",
    .help = "Copies its input, and with that work queued goes wrong on the given events.",
    .size = sizeof(fault),
    .fields =
        (const weft_field[]){
            VALUES_IN(fault),
            VALUES_OUT(fault),
            DELAY_PARAM(fault),
            WEFT_PARAM(fault, events, "the numbers of those events", .optional = true),
            WEFT_CHOICE(fault, how,
                        "fail_event|fail_batch|trap|hang|hang_kernel|hoard|flip|segfault|"
                        "overflow|abort|exit",
                        "`hoard` asks for 1 TiB; `flip` changes a bit on all backends but cpu",
                        .fallback = "fail_event"),
            WEFT_BYTES(fault, bytes, "scratch memory to take per event", .fallback = "0"),
            {0},
        },
    .device.produce = produce,
};
