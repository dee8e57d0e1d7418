/* Whether files are all the shards of one job, or whole jobs that may be joined. */
#include "merge.h"

#include "copy.h"
#include "match.h"
#include "overlap.h"

#include <assert.h>
#include <inttypes.h>

typedef struct {
  merger *merge;
  weft_texts given;
  /* Each file is compared with the first of release 0.1.0 and the first of a later one, since the
   * former does not record all that the latter may differ in. [0] is the first of all. */
  weft_store *references[2];
  uint32_t *shard_of;      /* each given file */
  uint64_t lowest_reached; /* the lowest max_events that a shard ended at */
  const char *reached_in;
  bool times_differ;
  uint64_t bytes_read; /* of inputs, to compare them whole */
  overlap_finder overlap;
} checker;

/* The checksum of all of an input, if it is still as its job saw it and is quick to read. */
static bool read_whole(checker *self, const weft_stored_input *input, weft_stored_input *whole) {
  input_file now;
  if (input->bytes > MOST_CHECKED_WHOLE - self->bytes_read ||
      input_file_look(input->path, &now) != WEFT_OK || now.size != input->bytes ||
      now.modified != input->modified)
    return false;
  self->bytes_read += input->bytes;
  return input_fingerprint(input->label, input->path, whole) == WEFT_OK;
}

static weft_status match_shard_inputs(checker *self, const weft_record *was,
                                      const weft_record *is) {
  WEFT_TRY(match_input_count(was->inputs, is->inputs));
  for (uint32_t i = 0; i < is->inputs.count; i++) {
    const weft_stored_input *a = &was->inputs.items[i], *b = &is->inputs.items[i];
    WEFT_TRY(match_input(a, b));
    if (self->times_differ || !input_may_differ(a, b)) continue;
    weft_stored_input whole_a, whole_b;
    if (read_whole(self, a, &whole_a) && read_whole(self, b, &whole_b)) {
      WEFT_TRY(match_input(&whole_a, &whole_b));
      continue;
    }
    /* Each machine may have had its own copy, so this is no reason to refuse. */
    self->times_differ = true;
    WEFT_TRY(warning_add(&self->merge->warnings,
                         "the shards saw the input %s with different modification times, so it may "
                         "have changed between them",
                         a->path));
  }
  return WEFT_OK;
}

static const weft_stored_input *next_setting_file(weft_stored_inputs inputs, uint32_t *index) {
  while (*index < inputs.count && input_is_of_source(&inputs.items[*index])) ++*index;
  return *index < inputs.count ? &inputs.items[(*index)++] : NULL;
}

/* Conditions and the modules' own files are settings too. */
static weft_status match_setting_files(const weft_record *was, const weft_record *is) {
  for (uint32_t i = 0, j = 0;;) {
    const weft_stored_input *a = next_setting_file(was->inputs, &i);
    const weft_stored_input *b = next_setting_file(is->inputs, &j);
    if (!a && !b) return WEFT_OK;
    if (!a || !b)
      return weft_fail(WEFT_ERROR_DATA, "only one of them read %s", a ? a->path : b->path);
    WEFT_TRY(match_input(a, b));
  }
}

static weft_status match(checker *self, weft_store *reference, const weft_store *part) {
  const weft_record *ours = part->record, *theirs = reference->record;
  bool whole = self->merge->whole_jobs;
  if (ours->shards != theirs->shards)
    return weft_fail(WEFT_ERROR_DATA, "it is one of %" PRId64 " shards, not of %" PRId64,
                     ours->shards, theirs->shards);
  weft_status status =
      match_processing(ours, theirs, whole ? ANY_SOURCE : SAME_JOB, &self->merge->warnings);
  if (status == WEFT_OK)
    status = whole ? match_setting_files(ours, theirs) : match_shard_inputs(self, ours, theirs);
  /* It is the files that are at fault, not the command. */
  WEFT_TRY(status == WEFT_ERROR_CONFIG ? WEFT_ERROR_DATA : status);
  WEFT_TRY(layout_match(&reference->plan, &part->plan));
  return layout_learn_units(&reference->memory, &reference->plan, &part->plan);
}

static weft_status note_coverage(checker *self, weft_store *part, const char *path) {
  const weft_record *record = part->record;
  weft_input_ranges ranges;
  WEFT_TRY(weft_store_ranges(part, &ranges));
  self->merge->max_events = WEFT_MAX(self->merge->max_events, record->max_events);
  if (!record->merged.count && ranges_have_hole(ranges))
    return warning_add(&self->merge->warnings, "%s " MAY_HAVE_HOLES, path);
  /* An earlier merge has recorded its own warning. */
  if (record->merged.count || ranges.items[0].coverage == WEFT_COVERS_ALL) return WEFT_OK;
  if (self->merge->whole_jobs)
    return warning_add(&self->merge->warnings,
                       "%s was merged although it ended at max_events %" PRIu64
                       ", so parts of its input may be missing",
                       path, record->max_events);
  if (!self->reached_in || record->max_events < self->lowest_reached) {
    self->lowest_reached = record->max_events;
    self->reached_in = path;
  }
  return WEFT_OK;
}

static weft_status check_file(checker *self, weft_store *part, uint32_t i) {
  merger *merge = self->merge;
  const char *path = self->given.items[i];
  const weft_record *record;
  WEFT_TRY(required_record(part, &record));
  if (!record->finished || part->unclosed)
    return weft_fail(WEFT_ERROR_DATA, "%s is unfinished; run its job again with --resume", path);
  WEFT_TRY(input_file_look(path, &merge->files[i]));
  WEFT_TRY(weft_explain(input_file_check(&merge->files[i], part->descriptor), "%s", path));

  if (i == 0) merge->whole_jobs = record->shards == 1;
  if (merge->whole_jobs != (record->shards == 1))
    return weft_fail(WEFT_ERROR_DATA,
                     "%s is a whole job's output, not a shard; merge the shards of each job first",
                     merge->whole_jobs ? self->given.items[0] : path);
  for (int r = 0; r < 2 && self->references[r]; r++)
    WEFT_TRY(weft_explain(match(self, self->references[r], part), "%s does not match %s", path,
                          self->references[r]->path));

  self->shard_of[i] = (uint32_t)record->shard;
  for (uint32_t before = 0; before < i; before++) {
    const char *other = self->given.items[before];
    if (!merge->whole_jobs && self->shard_of[before] == record->shard)
      return weft_fail(WEFT_ERROR_DATA, "shard %" PRId64 " is given twice: as %s and as %s",
                       record->shard, other, path);
    if (merge->files[before].inode == merge->files[i].inode && same_file(other, path))
      return weft_fail(WEFT_ERROR_DATA, "one file is given twice: as %s and as %s", other, path);
  }
  if (merge->whole_jobs) WEFT_TRY(overlap_add(&self->overlap, record, path));
  return note_coverage(self, part, path);
}

static weft_status check_each(checker *self) {
  weft_store **references = self->references;
  for (uint32_t i = 0; i < self->given.count; i++) {
    weft_store *part;
    WEFT_TRY(weft_store_open(self->given.items[i], &part));
    weft_status status = check_file(self, part, i);
    if (status == WEFT_OK && i == 0)
      references[0] = part;
    else if (status == WEFT_OK && !references[1] &&
             record_is_first_release(part->record) !=
                 record_is_first_release(references[0]->record))
      references[1] = part;
    else
      weft_store_close(part);
    WEFT_TRY(status);
  }
  return WEFT_OK;
}

static weft_status order_shards(checker *self, uint32_t shards) {
  merger *merge = self->merge;
  input_file *ordered;
  WEFT_TRY(ARENA_NEW(&merge->memory, ordered, merge->count + 1));
  for (uint32_t i = 0; i < merge->count; i++)
    if (self->shard_of[i] < merge->count) ordered[self->shard_of[i]] = merge->files[i];
  merge->files = ordered;
  uint32_t present = 0;
  while (ordered[present].path) present++;
  if (present != shards)
    return weft_fail(WEFT_ERROR_DATA, "shard %u of %u is missing", present, shards);

  if (!self->reached_in) return WEFT_OK;
  /* A shard that is left over from a trial must not pass for its whole range. */
  if (self->lowest_reached < self->merge->max_events)
    return weft_fail(WEFT_ERROR_DATA,
                     "%s ended at max_events %" PRIu64 "; its job with --resume goes on",
                     self->reached_in, self->lowest_reached);
  return warning_add(&merge->warnings,
                     "shards were merged that ended at max_events %" PRIu64
                     ", so parts of the input may be missing",
                     self->lowest_reached);
}

static weft_status warn_of_overlap(checker *self) {
  const char *paths[2];
  if (!overlap_find(&self->overlap, paths)) return WEFT_OK;
  return warning_add(&self->merge->warnings,
                     "%s and %s were joined although their jobs read the same input, so events "
                     "may count twice",
                     paths[0], paths[1]);
}

weft_status merge_check(merger *self, weft_texts given) {
  assert(given.count > 0);
  checker check = {self, given};
  self->count = given.count;
  WEFT_TRY(ARENA_NEW(&self->memory, self->files, given.count));
  WEFT_TRY(ARENA_NEW(&self->memory, check.shard_of, given.count));
  weft_status status = check_each(&check);
  if (status == WEFT_OK)
    status = self->whole_jobs ? warn_of_overlap(&check)
                              : order_shards(&check, (uint32_t)check.references[0]->record->shards);
  weft_store_close(check.references[0]);
  weft_store_close(check.references[1]);
  overlap_clear(&check.overlap);
  return status;
}
