/* How a kernel fails one event. The module describes what may go wrong, and passes that reason to
 * its kernels by value. Weft then looks at the outcome after each hook, which costs the module one
 * more wait for its stream. A module that makes no reason pays nothing. */
#ifndef WEFT_REASONS_H
#define WEFT_REASONS_H

#include <weft/context.h>
#include <weft/kernel.h>

typedef struct weft_reason {
  uint32_t *by_event_;
  uint32_t events_, number_;
} weft_reason;

/* For the hooks of a producer or filter, a source's `produce` and an analyzer's `prepare`. It
 * serves this hook and those that follow it on the batch, but for `consume`. */
WEFT_API weft_status weft_make_reason(weft_context *ctx, weft_reason *reason, const char *format,
                                      ...) WEFT_PRINTF(3);

/* As weft_fail_event(), from wherever an atomic may stand. The kernel goes on, and must leave valid
 * offsets and lists. An event that fails for several reasons gets the one that was made first. */
WEFT_FUNCTION void weft_fail_event_for(weft_reason reason, uint32_t event) {
  if (event < reason.events_)
    weft_atomic_min(&reason.by_event_[event], reason.number_);
  else
    weft_trap();
}

#endif
