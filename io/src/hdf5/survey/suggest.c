/* Choosing the blocks that are of the same events. */
#include "survey.h"

#include <inttypes.h>
#include <weft/internal/survey.h>

static bool is_indexed(const block *it) {
  return mapped_has_rows(&it->table) && !it->table.group_by && !it->table.lh5_rows;
}

static bool has_own_columns(const block *in) {
  FOR_EACH_LEAF(it, in)
    if (!it->is_index) return true;
  return false;
}

/* Its column of events' numbers: the one with the name of `like`, or else the likeliest. */
static leaf *find_numbers(const block *in, const char *like) {
  const char *name = strrchr(like, '/') + 1;
  FOR_EACH_LEAF(it, in)
    if (!in->is_nexus && has_integers(it) && strcmp(it->name, name) == 0) return it;
  return find_id(in, ID_EVENT);
}

/* A block with one row per event, whose numbers all rows of `grouped` match. */
static weft_status find_event_table(survey *self, block *grouped, const block *indexed,
                                    block **found) {
  FOR_EACH_BLOCK(it, self) {
    bool works = false;
    if (mapped_has_rows(&it->table) || (indexed && it->rows != indexed->events)) continue;
    self->ids[ID_EVENT] = find_numbers(it, grouped->table.group_by);
    if (self->ids[ID_EVENT]) WEFT_TRY(try_tables(self, (block *[]){it, grouped}, 2, &works));
    if (!works) continue;
    *found = it;
    return WEFT_OK;
  }
  self->ids[ID_EVENT] = NULL;
  return WEFT_OK;
}

/* The block that says what the events are. Null if the file has no column. */
static weft_status choose_events(survey *self, block **first) {
  block *indexed = NULL, *grouped = NULL, *plain = NULL, *numbered = NULL;
  FOR_EACH_BLOCK(it, self) {
    block **kind = it->table.group_by ? &grouped : is_indexed(it) ? &indexed : &plain;
    if (!*kind && has_own_columns(it)) *kind = it;
  }
  if (grouped) WEFT_TRY(find_event_table(self, grouped, indexed, &numbered));
  *first = numbered ? numbered : indexed ? indexed : grouped ? grouped : plain;
  return WEFT_OK;
}

/* An id stays only if all its values are fit to be one. */
static weft_status choose_ids(survey *self, block *first) {
  for (int id = 0; id < ID_COUNT && !first->table.group_by; id++) {
    FOR_EACH_BLOCK(it, self) {
      bool works = false;
      if (self->ids[id] || mapped_has_rows(&it->table) || it->rows != first->events) continue;
      self->ids[id] = find_id(it, id);
      if (self->ids[id]) WEFT_TRY(try_tables(self, &it, 1, &works));
      if (!works) self->ids[id] = NULL;
    }
  }
  return WEFT_OK;
}

/* The column of a block with no tie that can be held against the events' numbers, or null. */
static const leaf *numbers_to_compare(const survey *self, const block *first, const block *of) {
  const char *known = self->ids[ID_EVENT] ? self->ids[ID_EVENT]->reference : first->table.group_by;
  return known && !mapped_has_rows(&of->table) ? find_numbers(of, known) : NULL;
}

/* Tries `group_by` on a table with at most one row in an event, which has no repeats to show for
 * it. Where keys make the events, any that never fall would work, so most must be of known events.
 */
static weft_status try_as_sparse(survey *self, block *first, block *it, const leaf *key) {
  arena *memory = &self->contents.file.memory;
  it->table.group_by = key->reference;
  WEFT_TRY(try_tables(self, (block *[]){it, first}, 2, &it->chosen));
  if (!it->chosen) return weft_allocated(it->comment = arena_print(memory, "%s", weft_message()));
  it->chosen = 2 * (self->events_tried - first->events) <= it->rows;
  it->comment =
      it->chosen ? arena_print(memory, "%s has the numbers of some of the events.", key->reference)
                 : arena_print(memory, "most values of %s are not the numbers of these events",
                               key->reference);
  return weft_allocated(it->comment);
}

/* Why the block is not of the same events as the first. Null if nothing speaks against it. */
static const char *objection(survey *self, const block *first, const block *it, const leaf *key) {
  arena *memory = &self->contents.file.memory;
  const leaf *numbers = self->ids[ID_EVENT];
  if (it->table.group_by)
    return first->table.group_by || numbers ? NULL : "nothing ties its rows to these events";
  if (is_namesake(it, first)) return "it looks like another channel, whose events may be others";
  if (first->table.group_by) return "nothing ties its rows to these events";
  if (it->events != first->events)
    return arena_print(memory, "it would make %" PRIu64 " event%s, not %" PRIu64, it->events,
                       plural(it->events), first->events);
  if (key && key != numbers &&
      field_check_same_ends(key->stored.levels, numbers->stored.levels, (span){0, it->rows}) !=
          WEFT_OK)
    return arena_print(memory, "the events' numbers in %s are not those of %s", key->reference,
                       numbers->reference);
  return NULL;
}

static weft_status consider(survey *self, block *first, block *it) {
  arena *memory = &self->contents.file.memory;
  const leaf *key = numbers_to_compare(self, first, it);
  /* Channels often count their events each for itself, so numbers that agree prove nothing there.
   */
  if (key && !is_namesake(it, first) && (first->table.group_by || it->rows < first->events))
    return try_as_sparse(self, first, it, key);

  const char *against = objection(self, first, it, key);
  if (!against)
    WEFT_TRY(try_tables(self, (block *[]){it, first}, it == first ? 1 : 2, &it->chosen));
  if (!it->chosen)
    it->comment = against ? against : arena_print(memory, "%s", weft_message());
  else if (it->table.lh5_rows)
    it->comment =
        "These are lists of lists with the same outer lengths, so they make a table of rows.";
  else if (!it->comment && it != first)
    it->comment =
        "It has as many rows as there are events, so it is taken to be of the same events.";
  return weft_allocated(!memory->starved);
}

static weft_status suggest(survey *self) {
  block *first;
  WEFT_TRY(find_blocks(self));
  FOR_EACH_BLOCK(it, self) WEFT_TRY(find_tie(self, it));
  WEFT_TRY(choose_events(self, &first));
  if (!first && self->unreadable)
    return weft_fail(WEFT_ERROR_DATA, "it has no dataset that Weft can read as a column; %s",
                     self->unreadable->problem);
  if (!first) return weft_fail(WEFT_ERROR_DATA, "it has no dataset that Weft can read as a column");
  WEFT_TRY(choose_ids(self, first));
  WEFT_TRY(consider(self, first, first));
  if (!first->chosen) return weft_fail(WEFT_ERROR_DATA, "%s", first->comment);
  first->events = self->events_tried; /* which is news if `group_by` makes them */
  FOR_EACH_BLOCK(it, self)
    if (it != first && has_own_columns(it)) WEFT_TRY(consider(self, first, it));

  FOR_EACH_BLOCK(it, self)
    if (it->chosen) WEFT_TRY(name_columns(self, it));
  return name_tables(self);
}

weft_status weft_survey_print_source(const char *path, FILE *to) {
  survey self = {0};
  weft_status status = hdf5_file_open(&self.contents.file, path, NULL);
  const bool own = status == WEFT_OK && has_own_layout(&self.contents.file);
  if (status == WEFT_OK && !own) status = suggest(&self);
  if (status == WEFT_OK) print_files(path, to);
  if (status == WEFT_OK && own)
    print_comment(to, 2, "It is Weft's own, and describes its tables itself.");
  if (status == WEFT_OK && !own && self.contents.file.unclosed)
    print_comment(to, 2, "A job refuses this file as it is: " UNCLOSED_BY_OTHER ".");
  if (status == WEFT_OK && !own) print_tables(&self, to);
  hdf5_file_close(&self.contents.file);
  return weft_explain(status, "%s", path);
}
