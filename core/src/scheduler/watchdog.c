#include "scheduler/watchdog.h"

#include "batch/error_context.h"

/* The slot that has stood still for longest, in a call or in a wait. */
typedef struct {
  mailbox *mailbox;
  const node *module;
  double seconds;
} stall;

static weft_status report_timeout(const environment *env, stall found, bool in_call) {
  const node *module = found.module;
  double limit = env->spec->options.timeout;
  if (in_call) {
    weft_message_set("%s '%s' has not returned after %g s (options.timeout)", node_role(module),
                     module->label, limit);
  } else {
    weft_message_set("the work of %s '%s' has not finished after %g s (options.timeout)",
                     node_role(module), module->label, limit);
    FOR_EACH_NODE(it, env->graph->producers)
      if (module->stream && it->stream == module->stream && it->index < module->index)
        weft_message_set("%s; it is queued behind '%s'", weft_message(), it->label);
  }
  event_span events = mailbox_events(found.mailbox);
  if (!events.count) return WEFT_ERROR_TIMEOUT;
  return weft_explain(WEFT_ERROR_TIMEOUT, "%s", name_events(events).text);
}

weft_status watchdog_check(const environment *env, watchdog_sample *samples) {
  double now = weft_seconds(), limit = env->spec->options.timeout;
  if (limit == 0) return WEFT_OK;
  const double longest_gap = 0.5; /* between two looks; in a longer one the process was suspended */
  stall call = {0}, wait = {0};
  for (watchdog_sample *last = samples; last != samples + env->slot_count; last++) {
    const heartbeat *heart = &last->mailbox->heartbeat;
    const node *module = heart->module;
    uint64_t beat = heart->beat;
    double stood = last->seconds + WEFT_MIN(now - last->time, longest_gap);
    *last = (watchdog_sample){last->mailbox, beat, now, module && beat == last->beat ? stood : 0};
    stall *longest = heart->in_call ? &call : &wait;
    if (last->seconds > longest->seconds) *longest = (stall){last->mailbox, module, last->seconds};
  }
  if (call.module && call.seconds >= limit) return report_timeout(env, call, true);
  /* A wait may only be for a worker that a hung call keeps, so give that call time to be found. */
  if (wait.module && wait.seconds >= (call.seconds > limit / 2 ? 2 * limit : limit))
    return report_timeout(env, wait, false);
  return WEFT_OK;
}
