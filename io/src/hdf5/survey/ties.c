/* Finding how a block's rows are tied to events. */
#include "../read/cursor.h"
#include "survey.h"

#include <ctype.h>
#include <inttypes.h>

/* Lists of words, in lower case. */
#define START_WORDS "start|first|begin|index|offset|idx|ptr"
#define END_WORDS "end|stop|last|cumul|offset|index|idx|ptr"
#define COUNT_WORDS "count|num|size|len|mult|n_"

static const char *const id_names[ID_COUNT] = {
    "run|runid|runnumber|runnum|runno",
    "lumi|luminosityblock|lumiblock|lumisection",
    "groupid|eventnumber|eventid|event|eventnum|eventno|evt|evtnumber|evtid|evtnum|evid|eventidx",
};

static bool has_word(const char *name, const char *words) {
  for (size_t length; *words; words += length + (words[length] == '|')) {
    length = strcspn(words, "|");
    for (const char *at = name; *at; at++)
      if (strncasecmp(at, words, length) == 0) return true;
  }
  return false;
}

static bool has_integers(const leaf *column) {
  const weft_column *value = &column->stored.value;
  return column->stored.lists == 0 && !weft_type_is_float(value->type) && !value->text &&
         !value->boolean && weft_value_items(value) == 1;
}

/* Whatever its case and underscores. */
static bool is_spelt(const char *name, const char *word, size_t length) {
  for (; *name; name++)
    if (*name != '_' && (length-- == 0 || tolower((unsigned char)*name) != *word++)) return false;
  return length == 0;
}

leaf *find_id(const block *in, int id) {
  size_t length;
  for (const char *word = id_names[id]; *word && !in->is_nexus;
       word += length + (word[length] == '|')) {
    length = strcspn(word, "|");
    FOR_EACH_LEAF(it, in) if (has_integers(it) && is_spelt(it->name, word, length)) return it;
  }
  return NULL;
}

static const profile *profile_of(leaf *column) {
  enum { STEP = 4096 };
  const field *values = column->stored.levels;
  profile *self = &column->profile;
  if (self->taken) return self;
  *self = (profile){.taken = true, .readable = true, .never_falls = true};
  for (span step = {0}; step.first < values->rows && self->readable; step.first += STEP) {
    uint64_t read[STEP];
    step.count = WEFT_MIN(values->rows - step.first, STEP);
    self->readable = field_read_integers(values, step, (int64_t *)read) == WEFT_OK;
    for (uint64_t i = 0; self->readable && i < step.count; self->last = read[i++]) {
      if (step.first + i == 0) self->first = read[0];
      self->never_falls &= read[i] >= self->last;
      self->repeats |= step.first + i > 0 && read[i] == self->last;
      self->sum += read[i];
    }
  }
  self->never_falls &= self->readable;
  return self;
}

weft_status name_columns(survey *self, block *of) {
  mapped_table *table = &of->table;
  arena *memory = &self->contents.file.memory;
  uint32_t count = 0;
  FOR_EACH_LEAF(it, of) count++;
  table->takes_others = of->is_all;
  table->column_count = 0;
  WEFT_TRY(ARENA_NEW(memory, table->columns, count));
  FOR_EACH_LEAF(it, of) {
    if (of->is_all || it->is_index) continue;
    const char *name = column_name(memory, it->reference + strlen(of->path));
    WEFT_TRY(weft_allocated(name));
    table->columns[table->column_count++] = (mapped_column){it->reference, {name}};
  }
  return WEFT_OK;
}

static weft_status walk(survey *self, mapping *trial, block *const *blocks, event_cursor *cursor) {
  for (uint32_t t = 0; t < trial->table_count; t++) {
    WEFT_TRY(name_columns(self, blocks[t]));
    trial->tables[t] = blocks[t]->table;
    trial->tables[t].name = blocks[t]->path;
  }
  for (int id = 0; id < ID_COUNT; id++)
    trial->ids[id] = self->ids[id] ? self->ids[id]->reference : NULL;
  WEFT_TRY(mapping_resolve(trial, &self->contents.file, NULL));
  for (uint32_t t = 0; t < trial->table_count; t++) trial->tables[t].column_count = 0;
  WEFT_TRY(event_file_bind(&self->contents, trial, UINT64_MAX));
  WEFT_TRY(cursor_open(cursor, &self->contents));
  while (cursor_position(cursor) < self->contents.length) {
    weft_source_range range;
    WEFT_TRY(cursor_find(cursor, 0, 1 << 14, 16 << 20, &range));
    cursor_advance(cursor, (uint32_t)range.count);
  }
  return WEFT_OK;
}

weft_status try_tables(survey *self, block *const *blocks, uint32_t count, bool *work) {
  mapping trial = {.table_count = count};
  event_cursor cursor = {0};
  weft_status status = ARENA_NEW(&trial.memory, trial.tables, count);
  if (status == WEFT_OK) status = walk(self, &trial, blocks, &cursor);
  cursor_close(&cursor);
  arena_clear(&trial.memory);
  *work = status == WEFT_OK;
  return status == WEFT_ERROR_DATA || status == WEFT_ERROR_CONFIG ? WEFT_OK : status;
}

static bool lies_below(const block *inner, const block *outer) {
  const size_t length = strlen(outer->path);
  return strncmp(inner->path, outer->path, length) == 0 && inner->path[length] == '/';
}

/* The same group, one within the other, or a name that is built from the block's. */
static bool is_near(const leaf *index, const block *rows) {
  const char *own = index->block->path, *name = strrchr(rows->path, '/') + 1;
  char stem[64];
  const int length = (int)strlen(name);
  snprintf(stem, sizeof stem, "%.*s", length - (length > 1), name); /* "hit" of "hits" */
  return strcmp(own, rows->path) == 0 || lies_below(index->block, rows) ||
         (*stem && strcasestr(index->reference, stem));
}

static bool may_count(const leaf *column) {
  return has_integers(column) && (has_word(column->name, COUNT_WORDS) || column->name[0] == 'n');
}

static bool has_block_of(const survey *self, uint64_t rows, const block *except) {
  FOR_EACH_BLOCK(it, self) if (it != except && it->rows == rows) return true;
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

static weft_status find_pair(survey *self, block *rows, leaf *starts) {
  mapped_table *table = &rows->table;
  FOR_EACH_LEAF(other, starts->block) {
    const bool counts = may_count(other),
               ends = has_integers(other) && has_word(other->name, END_WORDS);
    for (int as_counts = ends ? 0 : 1; other != starts && as_counts <= counts; as_counts++) {
      const char **key = as_counts ? &table->counts : &table->ends;
      const profile *seen = profile_of(other);
      /* Far from the block, only an exact fit is evidence. */
      const bool fits = is_near(starts, rows) ? is_near(other, rows)
                                              : (as_counts ? seen->sum : seen->last) == rows->rows;
      bool works = false;
      table->starts = starts->reference;
      *key = other->reference;
      if (fits && (seen->sum > 0 || rows->rows == 0)) WEFT_TRY(try_tables(self, &rows, 1, &works));
      if (works) {
        other->is_index = true;
        WEFT_TRY(take_index(self, rows, starts, &table->starts, "and"));
        return weft_allocated(rows->comment =
                                  arena_print(&self->contents.file.memory, "%s %s fit these rows.",
                                              rows->comment, other->reference));
      }
      table->starts = *key = NULL;
    }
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
    return seen->first == 0 ? take_index(self, rows, index, &table->starts,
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
  FOR_EACH_BLOCK(in, self)
  FOR_EACH_LEAF(it, in) if (strcmp(in->path, path) == 0 && strcmp(it->name, name) == 0) return it;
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

weft_status find_tie(survey *self, block *rows) {
  if (rows->is_nexus) return find_nexus_tie(self, rows);
  /* A column that is near comes before one that only happens to fit. */
  for (int pass = 0; pass < 2 * RULES && !mapped_has_rows(&rows->table); pass++)
    FOR_EACH_BLOCK(other, self)
  FOR_EACH_LEAF(index, other) {
    const bool near = is_near(index, rows);
    if (other == rows || other->rows == 0 || other->is_nexus || !has_integers(index) ||
        near != (pass < RULES) || (other->rows == rows->rows && !lies_below(other, rows)) ||
        (!near && rows->rows < 2) || mapped_has_rows(&rows->table))
      continue;
    WEFT_TRY(try_rule(self, rows, index, pass % RULES));
  }

  leaf *key = mapped_has_rows(&rows->table) ? NULL : find_id(rows, ID_EVENT);
  if (!key || !profile_of(key)->never_falls || !key->profile.repeats) return WEFT_OK;
  rows->table.group_by = key->reference;
  return weft_allocated(rows->comment = arena_print(
                            &self->contents.file.memory,
                            "%s repeats and never falls, so it is taken for the event's number.",
                            key->reference));
}
