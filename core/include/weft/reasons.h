/* How a kernel fails one event. The hook makes a reason, and passes it to its kernels by value.
 *
 *   // in the hook
 *   WEFT_TRY(weft_make_reason(ctx, &bad_channel, "a channel is not below %d", CHANNELS));
 *   // in the kernel
 *   if (raw.channel[r] >= CHANNELS) weft_fail_event_for(bad_channel, event);
 *
 * After each hook of a module that has made a reason, Weft waits for its stream and fetches 4 bytes
 * for each event. Other modules pay nothing.
 *
 * Since: 0.2. */
#ifndef WEFT_REASONS_H
#define WEFT_REASONS_H

#include <weft/context.h>
#include <weft/kernel.h>

/* Something that may be wrong with an event. */
typedef struct weft_reason {
  uint32_t *by_event_;
  uint32_t events_, number_;
} weft_reason;

/* Makes a reason, whose message is formatted as by printf(). It serves this hook and those that
 * follow it on the batch, but not `consume`.
 * Hooks: the batch hooks and `each_event` of producers, filters and sources, and an analyzer's
 *   `prepare`.
 * Threads: that of the hook.
 * Pointers: the batch owns what `*reason` points to. The message is copied. */
WEFT_API weft_status weft_make_reason(weft_context *ctx, weft_reason *reason, const char *format,
                                      ...) WEFT_PRINTF(3);

/* Fails the event with this index in the batch, as weft_fail_event() does. The kernel goes on, and
 * must leave valid offsets and lists. An event that fails for several reasons gets the one that was
 * made first. An index beyond the batch is a weft_trap().
 * Hooks: those that the reason serves, and their kernels, wherever an atomic may stand.
 * Threads: any.
 * Pointers: arguments are borrowed only for the call. */
WEFT_FUNCTION void weft_fail_event_for(weft_reason reason, uint32_t event) {
  if (event < reason.events_)
    weft_atomic_min(&reason.by_event_[event], reason.number_);
  else
    weft_trap();
}

#endif
