/* The events that `options.events` chooses, and those of them that the input lacks. */
#include <stdio.h>

#include "job/state.h"

enum { MOST_NAMED = 50 };

static bool covers(const spec_events *range, weft_event_id id) {
  return range->run == id.run && range->lumi == id.lumi && range->first <= id.event &&
         id.event <= range->last;
}

bool job_chooses(const weft_job *job, weft_event_id id) {
  const spec_options *options = &job->spec->options;
  for (uint32_t i = 0; i < options->event_range_count; i++)
    if (covers(&options->event_ranges[i], id)) return true;
  return options->event_range_count == 0;
}

void job_note_chosen(weft_job *job, weft_event_id id) {
  const spec_options *options = &job->spec->options;
  for (uint32_t i = 0; i < options->event_range_count; i++)
    job->ranges_met[i] |= covers(&options->event_ranges[i], id);
}

static bool saw_all_input(const weft_job *job) {
  return job->outcome == WEFT_FINISHED && job->options.shards <= 1 && job->intake.start == 0 &&
         job->intake.taken < job->spec->options.max_events;
}

/* Event numbers have gaps, so a range is absent only if all of it is. */
void job_warn_of_absent(const weft_job *job) {
  if (!saw_all_input(job)) return;
  const spec_options *options = &job->spec->options;
  char names[MOST_NAMED * (SPEC_EVENTS_TEXT + 1)], *end = names;
  uint32_t absent = 0;
  for (uint32_t i = 0; i < options->event_range_count; i++)
    if (!job->ranges_met[i] && absent++ < MOST_NAMED)
      end += sprintf(end, "%s%s", end == names ? "" : ",", options->event_ranges[i].text);
  if (absent)
    weft_logger_write(&job->options.logger, WEFT_LOG_WARNING, "job",
                      "the input lacks %u of the %u ids or ranges asked for: %s%s", absent,
                      options->event_range_count, names, absent > MOST_NAMED ? ",..." : "");
}
