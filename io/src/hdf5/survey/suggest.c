/* Choosing the blocks that are of the same events. */
#include "survey.h"

#include <inttypes.h>
#include <weft/internal/survey.h>

static bool is_indexed(const block *it) {
  return mapped_has_rows(&it->table) && !it->table.group_by && !it->table.lh5_rows;
}

static bool has_own_columns(const block *in) {
  FOR_EACH_LEAF(it, in) if (!it->is_index) return true;
  return false;
}

/* Of the same name as the key if there is one, or else the likeliest. */
static leaf *find_numbers(const block *in, const block *grouped) {
  const char *key = strrchr(grouped->table.group_by, '/') + 1;
  FOR_EACH_LEAF(it, in) if (strcmp(it->name, key) == 0) return it;
  return find_id(in, ID_EVENT);
}

/* A block with one row per event, whose numbers all rows of `grouped` match. */
static weft_status find_event_table(survey *self, block *grouped, const block *indexed,
                                    block **found) {
  FOR_EACH_BLOCK(it, self) {
    bool works = false;
    if (mapped_has_rows(&it->table) || (indexed && it->rows != indexed->events)) continue;
    self->ids[ID_EVENT] = find_numbers(it, grouped);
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
  for (int id = 0; id < ID_COUNT && !first->table.group_by; id++) FOR_EACH_BLOCK(it, self) {
      bool works = false;
      if (self->ids[id] || mapped_has_rows(&it->table) || it->rows != first->events) continue;
      self->ids[id] = find_id(it, id);
      if (self->ids[id]) WEFT_TRY(try_tables(self, &it, 1, &works));
      if (!works) self->ids[id] = NULL;
    }
  return WEFT_OK;
}

static bool is_namesake(const block *a, const block *b) {
  return !a->is_nexus && strcmp(a->path, b->path) != 0 &&
         strcmp(strrchr(a->path, '/'), strrchr(b->path, '/')) == 0;
}

static weft_status consider(survey *self, block *first, block *it) {
  arena *memory = &self->contents.file.memory;
  const leaf *key = find_id(it, ID_EVENT);
  /* A table with at most one row in an event has no repeats to show for it. */
  const bool may_be_sparse = !mapped_has_rows(&it->table) && it->rows < first->events &&
                             self->ids[ID_EVENT] && key &&
                             strcmp(key->name, self->ids[ID_EVENT]->name) == 0;
  if (may_be_sparse) {
    it->table.group_by = key->reference;
    it->comment = arena_print(memory, "%s has the numbers of some of the events.", key->reference);
  }

  const char *against = NULL;
  if (is_namesake(it, first))
    against = "it looks like another channel, whose events may be others";
  else if (it->table.group_by ? !first->table.group_by && !self->ids[ID_EVENT]
                              : first->table.group_by != NULL)
    against = "nothing ties its rows to these events";
  else if (!it->table.group_by && it->events != first->events)
    against = arena_print(memory, "its number of events is %" PRIu64 ", not %" PRIu64, it->events,
                          first->events);
  else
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

static bool is_taken(const survey *self, const char *name) {
  FOR_EACH_BLOCK(it, self)
  if (it->table.name && strcmp(it->table.name, name) == 0) return true;
  return !strcmp(name, "run") || !strcmp(name, "lumi") ||
         !strcmp(name, "event"); /* no output takes these */
}

static weft_status name_table(survey *self, block *it) {
  arena *memory = &self->contents.file.memory;
  const char *last = strrchr(it->path, '/') + 1;
  if (!*last) last = mapped_has_rows(&it->table) ? "rows" : "events";
  if (it->table.lh5_rows) last = arena_print(memory, "%s_rows", last);
  if (it->is_nexus) last = mapped_has_rows(&it->table) ? "neutrons" : "pulses";
  const char *wanted = last ? column_name(memory, last) : NULL, *name = wanted;
  for (unsigned n = 2; name && is_taken(self, name); n++)
    name = arena_print(memory, "%s_%u", wanted, n);
  return weft_allocated(it->table.name = name);
}

static weft_status suggest(survey *self) {
  block *first;
  WEFT_TRY(find_blocks(self));
  FOR_EACH_BLOCK(it, self) WEFT_TRY(find_tie(self, it));
  WEFT_TRY(choose_events(self, &first));
  if (!first) return weft_fail(WEFT_ERROR_DATA, "it has no dataset that Weft can read as a column");
  WEFT_TRY(choose_ids(self, first));
  WEFT_TRY(consider(self, first, first));
  if (!first->chosen) return weft_fail(WEFT_ERROR_DATA, "%s", first->comment);
  FOR_EACH_BLOCK(it, self)
  if (it != first && has_own_columns(it)) WEFT_TRY(consider(self, first, it));

  FOR_EACH_BLOCK(it, self) {
    if (!it->chosen) continue;
    WEFT_TRY(name_columns(self, it));
    WEFT_TRY(name_table(self, it));
  }
  return WEFT_OK;
}

weft_status weft_survey_print_source(const char *path, FILE *to) {
  survey self = {0};
  weft_status status = hdf5_file_open(&self.contents.file, path, NULL);
  const bool own = status == WEFT_OK && has_own_layout(&self.contents.file);
  if (status == WEFT_OK && !own) status = suggest(&self);
  if (status == WEFT_OK) print_files(path, to);
  if (status == WEFT_OK && own)
    print_comment(to, 2, "It is Weft's own, and describes its tables itself.");
  if (status == WEFT_OK && !own) print_tables(&self, to);
  hdf5_file_close(&self.contents.file);
  return weft_explain(status, "%s", path);
}
