#include "run/blame.h"

#include <inttypes.h>
#include <stdio.h>
#include <weft/internal/event_id.h>

events_text name_events(const batch *of, uint32_t begin, uint32_t end) {
  events_text name;
  if (end - begin == 1)
    snprintf(name.text, sizeof name.text, "event " ID_FORMAT, ID_PARTS(of->ids[begin]));
  else
    snprintf(name.text, sizeof name.text, "events " ID_FORMAT " to " ID_FORMAT,
             ID_PARTS(of->ids[begin]), ID_PARTS(of->ids[end - 1]));
  return name;
}

weft_status blame_event(const slot *self, uint32_t event) {
  return weft_fail(WEFT_ERROR_DATA, "%s: %s", name_events(&self->batch, event, event + 1).text,
                   self->batch.failures[event]);
}

weft_status blame_attempt(slot *self) {
  pthread_mutex_lock(&self->lock);
  weft_status status = weft_error_raise(&self->error);
  const node *culprit = self->culprit;
  pthread_mutex_unlock(&self->lock);

  events_text events = name_events(&self->batch, self->begin, self->end);
  /* A device reports a fault to whoever calls next, so that may not be who caused it. */
  bool certain = culprit && (status != WEFT_ERROR_DEVICE || culprit->place == PLACE_HOST ||
                             self->job->options.diagnose);
  if (certain)
    return weft_explain(status, "%s: %s '%s'", events.text, node_role(culprit), culprit->label);
  if (culprit) weft_explain(status, "noticed in %s '%s'", node_role(culprit), culprit->label);
  return weft_explain(status, "a device failed with %s in flight", events.text);
}

void log_skipped_events(const slot *self) {
  for (uint32_t e = self->begin; e < self->end; e++) {
    if (self->batch.alive[e]) continue;
    weft_message_set("skipped %s: %s", name_events(&self->batch, e, e + 1).text,
                     self->batch.failures[e]);
    job_log(self->job, &self->job->log, WEFT_LOG_WARNING, "job", weft_message());
  }
}

static void print_ranges(const weft_job *job, const batch *of, FILE *out) {
  for (uint32_t first = 0, last; first < of->wanted_end; first = last + 1) {
    const weft_event_id *ids = of->ids;
    last = first;
    if (!intake_wants(job, of, first)) continue;
    while (last + 1 < of->wanted_end && ids[last + 1].lumi == ids[first].lumi &&
           ids[last + 1].event == ids[last].event + 1 && intake_wants(job, of, last + 1))
      last++;
    fprintf(out, "%s" ID_FORMAT, ftell(out) ? "," : "", ID_PARTS(ids[first]));
    if (last > first) fprintf(out, "-%" PRIu64, ids[last].event);
  }
}

char *events_in_flight(const weft_job *job) {
  char *text = NULL;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  if (!out) return NULL;
  for (uint64_t from = 0;;) {
    const batch *next = NULL;
    FOR_EACH_SLOT(it, job)
      if (it->standing.active && it->batch.number >= from &&
          (!next || it->batch.number < next->number))
        next = &it->batch;
    if (!next) break;
    print_ranges(job, next, out);
    from = next->number + 1;
  }
  fclose(out);
  return text;
}
