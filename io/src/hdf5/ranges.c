/* Which ranges of the input a file covers. A merged file lists them. In a job's own file there is
 * one, which follows from its shard and its last commit. */
#include "record.h"

/* Release 0.1.0 left no trace of a merge but a line of history for each shard. */
static weft_coverage coverage_of_old_merge(const weft_record *record, weft_coverage as_one_job) {
  uint32_t shards = 0;
  bool resumed = false;
  for (const char *line = record->history; *line; line += *line == '\n') {
    resumed = strncmp(line, "shard ", 6) != 0;
    shards += !resumed;
    line += strcspn(line, "\n");
  }
  /* With fewer events than one shard's limit, no shard has reached it. */
  return shards > 1 && (resumed || as_one_job == WEFT_COVERS_START) ? WEFT_COVERS_UNKNOWN
                                                                    : as_one_job;
}

weft_status record_ranges(arena *memory, const weft_record *record, const weft_commit *last,
                          weft_input_ranges *ranges) {
  *ranges = record->merged;
  if (ranges->count) return WEFT_OK;
  weft_coverage coverage =
      record->finished && last->read < record->max_events ? WEFT_COVERS_ALL : WEFT_COVERS_START;
  if (record_is_first_release(record)) coverage = coverage_of_old_merge(record, coverage);
  WEFT_TRY(ARENA_NEW(memory, ranges->items, 1));
  ranges->items[ranges->count++] = (weft_input_range){.shard = (uint32_t)record->shard,
                                                      .shards = (uint32_t)record->shards,
                                                      .position = last->position,
                                                      .read = last->read,
                                                      .coverage = coverage};
  return WEFT_OK;
}

bool ranges_have_hole(weft_input_ranges ranges) {
  for (uint32_t i = 0; i < ranges.count; i++) {
    const weft_input_range *range = &ranges.items[i];
    bool job_goes_on = i + 1 < ranges.count && range[1].job == range->job;
    if (range->coverage == WEFT_COVERS_UNKNOWN ||
        (range->coverage != WEFT_COVERS_ALL && job_goes_on))
      return true;
  }
  return false;
}

uint32_t ranges_job_count(weft_input_ranges ranges) {
  return ranges.count ? ranges.items[ranges.count - 1].job + 1 : 0;
}
