#include "batch/event_selection.h"

#include <stdio.h>

enum { MOST_NAMED = 50 };

/* Ranges may overlap, and a list may have a million. So an event is looked up once, by bisection,
 * and leaves its mark on the last range that begins at or before it. */
typedef struct chosen_range {
  const spec_events *asked;
  uint64_t reach; /* the last event of this range, or of an earlier one of the same lumi */
  bool met;       /* the input has a chosen event from here up to the next range */
  uint64_t least; /* of those */
} chosen_range;

static int compare_ids(weft_event_id a, weft_event_id b) {
  if (a.run != b.run) return a.run < b.run ? -1 : 1;
  if (a.lumi != b.lumi) return a.lumi < b.lumi ? -1 : 1;
  return (a.event > b.event) - (a.event < b.event);
}

static weft_event_id first_id(const chosen_range *range) {
  return (weft_event_id){range->asked->run, range->asked->lumi, range->asked->first};
}

static int by_first_id(const void *a, const void *b) {
  return compare_ids(first_id(a), first_id(b));
}

static bool in_lumi_of(const chosen_range *range, weft_event_id id) {
  return range->asked->run == id.run && range->asked->lumi == id.lumi;
}

weft_status selection_init(event_selection *self, environment *env) {
  const spec_options *options = &env->spec->options;
  self->count = options->event_range_count;
  WEFT_TRY(ARENA_NEW(&env->memory, self->ranges, self->count));
  for (uint32_t i = 0; i < self->count; i++) self->ranges[i].asked = &options->event_ranges[i];
  qsort(self->ranges, self->count, sizeof *self->ranges, by_first_id);
  for (chosen_range *range = self->ranges; range != self->ranges + self->count; range++) {
    bool follows = range != self->ranges && in_lumi_of(range - 1, first_id(range));
    range->reach = WEFT_MAX(range->asked->last, follows ? range[-1].reach : 0);
  }
  return WEFT_OK;
}

bool selection_chooses(event_selection *self, weft_event_id id) {
  uint32_t low = 0, high = self->count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (compare_ids(first_id(&self->ranges[middle]), id) <= 0)
      low = middle + 1;
    else
      high = middle;
  }
  if (low == 0) return self->count == 0;
  chosen_range *range = &self->ranges[low - 1];
  if (!in_lumi_of(range, id) || id.event > range->reach) return false;
  range->least = range->met ? WEFT_MIN(range->least, id.event) : id.event;
  range->met = true;
  return true;
}

static int as_asked(const void *a, const void *b) {
  const spec_events *x = ((const chosen_range *)a)->asked, *y = ((const chosen_range *)b)->asked;
  return (x > y) - (x < y);
}

/* Event numbers have gaps, so a range is absent only if all of it is. */
void selection_warn_of_absent(event_selection *self, environment *env) {
  for (uint32_t i = self->count; i-- > 1;) {
    chosen_range *range = &self->ranges[i - 1];
    if (range->met || !in_lumi_of(range + 1, first_id(range))) continue;
    range->met = range[1].met;
    range->least = range[1].least;
  }
  if (self->count) qsort(self->ranges, self->count, sizeof *self->ranges, as_asked);

  char names[MOST_NAMED * (SPEC_EVENTS_TEXT + 1)], *end = names;
  uint32_t absent = 0;
  for (const chosen_range *range = self->ranges; range != self->ranges + self->count; range++)
    if (!(range->met && range->least <= range->asked->last) && absent++ < MOST_NAMED)
      end += sprintf(end, "%s%s", end == names ? "" : ",", range->asked->text);
  if (absent)
    weft_logger_write(&env->options.logger, WEFT_LOG_WARNING, "job",
                      "the input lacks %u of the %u ids or ranges asked for: %s%s", absent,
                      self->count, names, absent > MOST_NAMED ? ",..." : "");
}
