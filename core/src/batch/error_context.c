#include "batch/error_context.h"

#include <stdio.h>
#include <string.h>
#include <weft/internal/event_id.h>

/* printf may not be called in a signal handler. */
static char *append_number(char *end, uint64_t number) {
  if (number >= 10) end = append_number(end, number / 10);
  *end = (char)('0' + number % 10);
  return end + 1;
}

static char *append_id(char *end, weft_event_id id) {
  end = stpcpy(append_number(end, id.run), ":");
  end = stpcpy(append_number(end, id.lumi), ":");
  return append_number(end, id.event);
}

events_text name_events(event_span events) {
  events_text name;
  char *end = append_id(stpcpy(name.text, events.count == 1 ? "event " : "events "), events.first);
  if (events.count > 1) end = append_id(stpcpy(end, " to "), events.last);
  *end = '\0';
  return name;
}

weft_status explain_failed_event(const batch *of, uint32_t event) {
  return weft_fail(WEFT_ERROR_DATA, "%s: %s", name_events(batch_span(of, event, event + 1)).text,
                   of->failures[event]);
}

weft_status explain_failed_attempt(const attempt *self) {
  weft_status status = weft_error_raise(&self->failure.error);
  const node *culprit = self->failure.culprit;
  events_text events = name_events(batch_span(self->batch, self->begin, self->end));
  /* A device reports a fault to whoever calls next, so that may not be who caused it. */
  bool certain = culprit && (status != WEFT_ERROR_DEVICE || culprit->space == SPACE_HOST ||
                             self->resources->env->options.diagnose);
  if (certain)
    return weft_explain(status, "%s: %s '%s'", events.text, node_role(culprit), culprit->label);
  if (culprit) weft_explain(status, "noticed in %s '%s'", node_role(culprit), culprit->label);
  return weft_explain(status, "a device failed with %s in flight", events.text);
}

void log_skipped_events(const attempt *self) {
  job_log *log = &self->resources->env->log;
  for (uint32_t e = self->begin; self->batch->failed_count && e < self->end; e++) {
    if (self->batch->alive[e]) continue;
    weft_message_set("skipped %s: %s", name_events(batch_span(self->batch, e, e + 1)).text,
                     self->batch->failures[e]);
    log_write(log, &log->own, WEFT_LOG_WARNING, "job", weft_message());
  }
}

char *list_wanted_events(batch *of) {
  char *text = NULL;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  if (!out) return NULL;
  const weft_event_id *ids = batch_ids(of);
  for (uint32_t first = 0, last; first < of->wanted_end; first = last + 1) {
    last = first;
    if (!batch_wants(of, first)) continue;
    while (last + 1 < of->wanted_end && ids[last + 1].lumi == ids[first].lumi &&
           ids[last + 1].event == ids[last].event + 1 && batch_wants(of, last + 1))
      last++;
    fprintf(out, "%s" ID_FORMAT, ftell(out) ? "," : "", ID_PARTS(ids[first]));
    if (last > first) fprintf(out, "-%" PRIu64, ids[last].event);
  }
  fclose(out);
  return text;
}
