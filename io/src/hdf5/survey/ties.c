/* Finding how a block's rows are tied to events. */
#include "survey.h"

#include <inttypes.h>

/* Lists of words, in lower case. */
#define START_WORDS "start|first|begin|index|offset|idx|ptr"
#define END_WORDS "end|stop|last|cumul|offset|index|idx|ptr"
#define COUNT_WORDS "count|num|size|len|mult|n_"

static bool lies_below(const block *inner, const block *outer) {
  const size_t length = strlen(outer->path);
  return strncmp(inner->path, outer->path, length) == 0 && inner->path[length] == '/';
}

/* The same group, one within the other, or a name that is built from the block's. */
static bool is_near(const leaf *index, const block *rows) {
  const char *own = index->block->path;
  return strcmp(own, rows->path) == 0 || lies_below(index->block, rows) ||
         is_named_after(index->reference + (strrchr(own, '/') - own), rows);
}

static bool may_count(const leaf *column) {
  return has_integers(column) && (has_word(column->name, COUNT_WORDS) || column->name[0] == 'n');
}

static bool has_block_of(const survey *self, uint64_t rows, const block *except) {
  FOR_EACH_BLOCK(it, self)
    if (it != except && it->rows == rows) return true;
  return false;
}

static weft_status take_index(survey *self, block *rows, leaf *index, const char **key,
                              const char *because) {
  *key = index->reference;
  index->is_index = true;
  rows->events = index->block->rows - (key == &rows->table.offsets);
  return weft_allocated(
      rows->comment = arena_print(&self->contents.file.memory, "%s %s", index->reference, because));
}

/* Whether each event starts one row after the end of the one before. */
static bool ends_are_inclusive(const field *starts, const field *ends) {
  enum { STEP = 1024 };
  for (uint64_t first = 1; first < starts->rows; first += STEP) {
    const uint64_t count = WEFT_MIN(starts->rows - first, STEP);
    uint64_t start[STEP], before[STEP];
    if (field_read_integers(starts, (span){first, count}, (int64_t *)start) != WEFT_OK ||
        field_read_integers(ends, (span){first - 1, count}, (int64_t *)before) != WEFT_OK)
      return false;
    for (uint64_t e = 0; e < count; e++)
      if (start[e] != before[e] + 1) return false;
  }
  return starts->rows > 1;
}

/* Such as first_hit and last_hit. One of the two is then the index, and the other adds nothing. */
static weft_status try_inclusive_pair(survey *self, block *rows, leaf *starts, leaf *ends) {
  const profile *first = profile_of(starts), *last = profile_of(ends);
  const bool from_one = first->first == 1 && last->last == rows->rows;
  const bool from_zero = is_near(starts, rows)
                             ? last->last < rows->rows && first->last <= rows->rows
                             : first->first == 0 && last->last + 1 == rows->rows;
  if (!(from_one || from_zero) || !first->never_falls || first->last == 0 ||
      !ends_are_inclusive(starts->stored.levels, ends->stored.levels))
    return WEFT_OK;
  starts->is_index = ends->is_index = true;
  if (from_one)
    return take_index(self, rows, ends, &rows->table.ends,
                      "has each event's last row, counted from 1, which is where it ends.");
  return take_index(self, rows, starts, &rows->table.starts,
                    "is always one beyond the last row of the event before, so it will do alone.");
}

/* `key` is the table's `ends` or `counts`, for `other`. */
static weft_status try_pair(survey *self, block *rows, leaf *starts, leaf *other,
                            const char **key) {
  arena *memory = &self->contents.file.memory;
  mapped_table *table = &rows->table;
  const bool as_counts = key == &table->counts;
  const profile *seen = profile_of(other);
  /* Far from the block, only an exact fit is evidence. */
  const bool fits = is_near(starts, rows) ? is_near(other, rows)
                                          : (as_counts ? seen->sum : seen->last) == rows->rows;
  if (!fits || (seen->sum == 0 && rows->rows > 0)) return WEFT_OK;
  bool works;
  table->starts = starts->reference;
  *key = other->reference;
  WEFT_TRY(try_tables(self, &rows, 1, &works));
  if (!works) {
    table->starts = *key = NULL;
    return WEFT_OK;
  }

  const uint64_t unread = rows->rows - (seen->sum - (as_counts ? 0 : profile_of(starts)->sum));
  const char *because =
      unread ? arena_print(memory,
                           "and %s fit, but leave %" PRIu64 " of these %" PRIu64 " rows unread.",
                           other->reference, unread, rows->rows)
             : arena_print(memory, "and %s fit these rows.", other->reference);
  WEFT_TRY(weft_allocated(because));
  other->is_index = true;
  return take_index(self, rows, starts, &table->starts, because);
}

static weft_status find_pair(survey *self, block *rows, leaf *starts) {
  mapped_table *table = &rows->table;
  FOR_EACH_LEAF(other, starts->block) {
    if (other == starts || mapped_has_rows(table)) continue;
    const bool may_end = has_integers(other) && has_word(other->name, END_WORDS);
    if (may_end) WEFT_TRY(try_inclusive_pair(self, rows, starts, other));
    if (may_end && !mapped_has_rows(table))
      WEFT_TRY(try_pair(self, rows, starts, other, &table->ends));
    if (may_count(other) && !mapped_has_rows(table))
      WEFT_TRY(try_pair(self, rows, starts, other, &table->counts));
  }
  return WEFT_OK;
}

/* The rules, from the one that the data bears out best. */
enum { BY_PAIR, BY_ENDS, BY_COUNTS, BY_STARTS, RULES };

static weft_status try_rule(survey *self, block *rows, leaf *index, int rule) {
  mapped_table *table = &rows->table;
  const bool named_as_start = has_word(index->name, START_WORDS), near = is_near(index, rows);
  if (rule == BY_PAIR) return named_as_start ? find_pair(self, rows, index) : WEFT_OK;
  if (rule == BY_COUNTS) {
    if (!may_count(index) || profile_of(index)->sum != rows->rows || !index->profile.readable)
      return WEFT_OK;
    return take_index(self, rows, index, &table->counts, "adds up to the number of these rows.");
  }
  if (!(rule == BY_STARTS ? named_as_start && near : has_word(index->name, END_WORDS)))
    return WEFT_OK;
  const profile *seen = profile_of(index);
  if (!seen->never_falls || seen->last > rows->rows) return WEFT_OK;
  if (rule == BY_STARTS)
    return seen->first == 0 && seen->last > 0
               ? take_index(self, rows, index, &table->starts,
                            "rises from 0, and stays within these rows.")
               : WEFT_OK;
  if (seen->last != rows->rows) return WEFT_OK;

  /* From 0 to the end, it could be any of three: the first or the last event may be empty. */
  const uint64_t entries = index->block->rows;
  const bool has_peers = index->block->first->next || has_block_of(self, entries, index->block);
  if (seen->first != 0 || has_word(index->name, "end|stop|last|cumul"))
    return take_index(self, rows, index, &table->ends, "rises to the number of these rows.");
  if (!has_peers || has_block_of(self, entries - 1, rows))
    return take_index(self, rows, index, &table->offsets,
                      "rises from 0 to the number of these rows, so it is taken to have one entry "
                      "more than there are events.");
  return take_index(
      self, rows, index, &table->starts,
      "rises from 0 to the number of these rows, so the last event is taken to be empty.");
}

static leaf *find_leaf(const survey *self, const char *path, const char *name) {
  FOR_EACH_BLOCK(in, self) {
    FOR_EACH_LEAF(it, in)
      if (strcmp(in->path, path) == 0 && strcmp(it->name, name) == 0) return it;
  }
  return NULL;
}

static weft_status find_nexus_tie(survey *self, block *rows) {
  const leaf *pixels = find_leaf(self, rows->path, "event_id"),
             *times = find_leaf(self, rows->path, "event_time_offset");
  leaf *index = find_leaf(self, rows->path, "event_index");
  const bool has_neutrons = (pixels && pixels->block == rows) || (times && times->block == rows);
  if (!has_neutrons || !index || index->block == rows) return WEFT_OK;
  return take_index(self, rows, index, &rows->table.starts,
                    "has the first row of each pulse, as NXevent_data says.");
}

static bool may_hold_index(const block *other, const block *rows) {
  return other != rows && other->rows > 0 && !other->is_nexus && !is_namesake(other, rows) &&
         (other->rows != rows->rows || lies_below(other, rows));
}

/* Among the columns that are near the block, or among those that are not. */
static weft_status find_index(survey *self, block *rows, int rule, bool near) {
  FOR_EACH_BLOCK(other, self) {
    if (!may_hold_index(other, rows)) continue;
    FOR_EACH_LEAF(index, other) {
      if (mapped_has_rows(&rows->table)) return WEFT_OK;
      if (has_integers(index) && is_near(index, rows) == near)
        WEFT_TRY(try_rule(self, rows, index, rule));
    }
  }
  return WEFT_OK;
}

weft_status find_tie(survey *self, block *rows) {
  if (rows->is_nexus) return find_nexus_tie(self, rows);
  /* A column that is near comes before one that only happens to fit. */
  for (int rule = 0; rule < RULES; rule++) WEFT_TRY(find_index(self, rows, rule, true));
  for (int rule = 0; rule < RULES && rows->rows > 1; rule++)
    WEFT_TRY(find_index(self, rows, rule, false));

  leaf *key = mapped_has_rows(&rows->table) ? NULL : find_id(rows, ID_EVENT);
  if (!key || !profile_of(key)->never_falls || !key->profile.repeats) return WEFT_OK;
  rows->table.group_by = key->reference;
  return weft_allocated(rows->comment = arena_print(
                            &self->contents.file.memory,
                            "%s repeats and never falls, so it is taken for the event's number.",
                            key->reference));
}
