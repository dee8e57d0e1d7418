#include "run/watchdog.h"

#include "run/blame.h"

static weft_status accuse(const slot *stuck, const node *module, double limit) {
  const graph *g = &stuck->job->graph;
  const char *role = node_role(module);
  if (stuck->pulse.in_call) {
    weft_message_set("%s '%s' has not returned after %g s (options.timeout)", role, module->label,
                     limit);
  } else {
    weft_message_set("the work of %s '%s' has not finished after %g s (options.timeout)", role,
                     module->label, limit);
    FOR_EACH_NODE(it, g->producers)
      if (module->lane && it->lane == module->lane && it->index < module->index)
        weft_message_set("%s; it is queued behind '%s'", weft_message(), it->label);
  }
  if (!stuck->standing.active) return WEFT_ERROR_TIMEOUT;
  uint32_t begin = stuck->pulse.begin, end = stuck->pulse.end;
  if (node_is(module, WEFT_SOURCE) || begin >= end || end > stuck->batch.count) {
    begin = 0;
    end = stuck->batch.count;
  }
  return weft_explain(WEFT_ERROR_TIMEOUT, "%s", name_events(&stuck->batch, begin, end).text);
}

typedef struct {
  const slot *slot;
  const node *module;
  double seconds;
} suspect;

weft_status watchdog_check(const weft_job *job, sighting *sightings) {
  double now = weft_seconds(), limit = job->spec->options.timeout;
  if (limit == 0) return WEFT_OK;
  const double longest_gap = 0.5; /* between two looks; in a longer one the process was suspended */
  suspect call = {0}, wait = {0};
  FOR_EACH_SLOT(it, job) {
    sighting *seen = &sightings[it->index];
    const node *module = it->pulse.node;
    uint64_t beat = it->pulse.beat;
    double stood = seen->seconds + WEFT_MIN(now - seen->time, longest_gap);
    *seen = (sighting){beat, now, module && beat == seen->beat ? stood : 0};
    suspect *longest = it->pulse.in_call ? &call : &wait;
    if (module && seen->seconds > longest->seconds) *longest = (suspect){it, module, seen->seconds};
  }
  if (call.slot && call.seconds >= limit) return accuse(call.slot, call.module, limit);
  /* A wait may only be for a worker that a hung call keeps, so give that call time to be found. */
  if (wait.slot && wait.seconds >= (call.seconds > limit / 2 ? 2 * limit : limit))
    return accuse(wait.slot, wait.module, limit);
  return WEFT_OK;
}
