/* What the test modules share. */
#ifndef WEFT_TESTMODULES_COMMON_H
#define WEFT_TESTMODULES_COMMON_H

#include "kernels.h"

#include <inttypes.h>
#include <stdio.h>
#include <weft/module.h>

#define VALUES_IN(module)                                                                          \
  WEFT_INPUT(module, input, test_values, WEFT_PER_EVENT, "a value per event")
#define VALUES_OUT(module) WEFT_OUTPUT(module, values, test_values, WEFT_PER_EVENT, "the result")
#define DELAY_PARAM(module) WEFT_PARAM(module, delay, "microseconds per batch", .fallback = "0")

/* Keeps the module's stream busy, so that what it queues next runs late. */
static inline weft_status queue_delay(weft_context *ctx, uint32_t microseconds) {
  return WEFT_LAUNCH(weft_stream_of(ctx), delay, microseconds != 0, microseconds);
}

/* out = in * times + plus, for each event. */
static inline weft_status queue_scale(weft_context *ctx, const uint64_t *in, uint64_t times,
                                      uint64_t plus, uint64_t *out) {
  uint32_t count = weft_events_of(ctx).count;
  return WEFT_LAUNCH(weft_stream_of(ctx), scale, weft_groups_for(count), NULL, in, NULL, times,
                     plus, count, out);
}

/* For a test that needs every line, which the log does not promise. */
static inline void tell(const weft_context *ctx, const char *what, uint64_t number) {
  fprintf(stderr, "%s %s %" PRIu64 "\n", weft_label(ctx), what, number);
}

static inline bool is_listed(weft_integers list, uint64_t number) {
  for (uint32_t i = 0; i < list.count; i++)
    if ((uint64_t)list.items[i] == number) return true;
  return false;
}

#endif
