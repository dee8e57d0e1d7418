/* The ways in which a file ties rows to events. */
#include "cursor.h"

#include <assert.h>
#include <inttypes.h>

/* Turns counts into ends, in place. Without starts, each event follows the one before. */
static weft_status add_counts(const file_table *table, const located *at, span events,
                              uint64_t row) {
  for (uint64_t e = 0; e < events.count; e++) {
    const int64_t count = at->ends[e];
    if (count < 0 && table->counts.value.type != WEFT_U64)
      return weft_fail(WEFT_ERROR_DATA, "%s: its row %" PRIu64 " has the count %" PRId64,
                       table->counts.reference, events.first + e, count);
    if (at->starts) row = (uint64_t)at->starts[e];
    if ((uint64_t)count > table->shortest->rows)
      return offsets_overrun(&table->counts, (uint64_t)count, table->shortest);
    row += (uint64_t)count;
    if (!at->starts && row > table->shortest->rows)
      return offsets_overrun(&table->counts, row, table->shortest);
    at->ends[e] = (int64_t)row;
  }
  return WEFT_OK;
}

/* An empty event's start is ignored: it becomes the end of the event before. */
static weft_status check_gaps(const file_table *table, const located *at, uint32_t count,
                              int64_t row) {
  const field *last = table->ends.reference ? &table->ends : &table->counts;
  for (uint32_t e = 0; e < count; row = at->ends[e++]) {
    int64_t *start = &at->starts[e], *end = &at->ends[e];
    if (*start == *end) *start = *end = row;
    if (*start < row) return offsets_fall(&table->starts, row, *start);
    if ((uint64_t)*start > table->shortest->rows)
      return offsets_overrun(&table->starts, (uint64_t)*start, table->shortest);
    if (*end < *start) return offsets_fall(last, *start, *end);
    if ((uint64_t)*end > table->shortest->rows)
      return offsets_overrun(last, (uint64_t)*end, table->shortest);
  }
  return WEFT_OK;
}

/* Each event ends where the next begins. After the last entry come the rest of the rows. */
static weft_status locate_by_starts(const field *starts, const located *at, span events,
                                    uint64_t row) {
  const field *rows = at->table->shortest;
  const span later = {events.first + 1, WEFT_MIN(events.count, starts->rows - events.first - 1)};
  WEFT_TRY(field_read_ends(starts, (span){events.first, 1}, row, rows, at->starts));
  WEFT_TRY(field_read_ends(starts, later, (uint64_t)at->starts[0], rows, at->ends));
  if (later.count < events.count) at->ends[later.count] = (int64_t)rows->rows;
  memcpy(at->starts + 1, at->ends, (events.count - 1) * sizeof *at->ends);
  return WEFT_OK;
}

weft_status locate_by_index(const event_cursor *self, uint32_t t, uint32_t count) {
  const located *at = &self->found.tables[t];
  const file_table *table = at->table;
  const span events = {self->event, count};
  const uint64_t row = self->tables[t].row;
  const bool has_ends = table->ends.reference, has_counts = table->counts.reference;
  if (table->mapped->offsets) return locate_by_starts(&table->ends, at, events, row);
  if (!has_ends && !has_counts) return locate_by_starts(&table->starts, at, events, row);
  if (has_ends && !at->starts)
    return field_read_ends(&table->ends, events, row, table->shortest, at->ends);

  if (at->starts) WEFT_TRY(field_read_integers(&table->starts, events, at->starts));
  WEFT_TRY(field_read_integers(has_ends ? &table->ends : &table->counts, events, at->ends));
  if (has_counts) WEFT_TRY(add_counts(table, at, events, row));
  return at->starts ? check_gaps(table, at, count, (int64_t)row) : WEFT_OK;
}

/* Has no branch that depends on the keys, since this work is done by one thread for all. */
static void group_keys(key_groups *self, uint32_t rows) {
  uint64_t *values = self->values, before = values[0];
  uint32_t last = 0;
  for (uint32_t row = 1; row < rows; row++) {
    const uint64_t key = values[row];
    self->ends[last] = row;
    last += key != before;
    values[last] = before = key;
  }
  self->ends[last] = rows;
  self->count = last + 1;
}

/* They begin one row early, so that a fall shows wherever it is. */
static weft_status read_keys(const field *key, table_cursor *at) {
  key_groups *groups = at->keys;
  const uint64_t first = at->searched - (at->searched > 0), *values = groups->values;
  const span rows = {first, WEFT_MIN(key->rows - first, KEYS_AT_ONCE)};
  const uint64_t most = weft_type_is_signed_integer(key->value.type) ? INT64_MAX : UINT64_MAX;
  groups->rows.count = groups->count = groups->searched = 0;
  WEFT_TRY(field_read_integers(key, rows, (int64_t *)groups->values));
  group_keys(groups, (uint32_t)rows.count);
  uint32_t sound = 0;
  for (uint64_t before = 0;
       sound < groups->count && values[sound] >= before && values[sound] <= most;)
    before = values[sound++];
  groups->count = sound;
  groups->rows = (span){first, sound ? groups->ends[sound - 1] : 0};
  groups->searched = sound && first + groups->ends[0] == at->searched;
  if (groups->searched < sound) return WEFT_OK;
  if (values[sound] > most)
    return weft_fail(WEFT_ERROR_DATA,
                     "%s: its row %" PRIu64 " has %" PRId64 ", which is no event's number",
                     key->reference, at->searched, (int64_t)values[sound]);
  return weft_fail(WEFT_ERROR_DATA,
                   "%s: its values fall from %" PRIu64 " to %" PRIu64 " at row %" PRIu64
                   ", and `group_by` needs them sorted",
                   key->reference, values[0], values[1], at->searched);
}

/* The search may have gone beyond the events that were taken. */
static void search_from(table_cursor *at, uint64_t row) {
  key_groups *groups = at->keys;
  at->searched = row;
  if (row < groups->rows.first) groups->searched = groups->count = 0;
  while (groups->searched > 0 && groups->rows.first + groups->ends[groups->searched - 1] > row)
    groups->searched--;
}

/* The key of the row that the search has got to, which must exist. */
static inline weft_status peek_key(const field *key, table_cursor *at, uint64_t *value) {
  assert(at->keys);
  if (at->keys->searched >= at->keys->count) WEFT_TRY(read_keys(key, at));
  *value = at->keys->values[at->keys->searched];
  return WEFT_OK;
}

/* Passes the rows of the event with this number. No row may remain after the file's last event. */
static weft_status pass_rows(const field *key, table_cursor *at, uint64_t number, bool is_last) {
  while (at->searched < key->rows) {
    uint64_t value;
    WEFT_TRY(peek_key(key, at, &value));
    if (value > number && !is_last) break;
    if (value != number)
      return weft_fail(WEFT_ERROR_DATA,
                       "%s: its row %" PRIu64 " has %" PRIu64 ", which matches no event",
                       key->reference, at->searched, value);
    at->searched = at->keys->rows.first + at->keys->ends[at->keys->searched++];
  }
  return WEFT_OK;
}

/* The lowest key that is left becomes the next event. `*made` is false if there is none. */
static weft_status make_event(event_cursor *self, uint32_t e, bool *made) {
  uint64_t lowest = UINT64_MAX, position = 0;
  for (uint32_t t = 0; t < self->found.table_count; t++) {
    const field *key = &self->found.tables[t].table->key;
    uint64_t value = UINT64_MAX;
    if (self->tables[t].searched < key->rows) WEFT_TRY(peek_key(key, &self->tables[t], &value));
    lowest = WEFT_MIN(lowest, value);
    position += self->tables[t].searched;
  }
  self->ids[e] = (weft_event_id){1, 1, lowest};
  self->positions[e] = position;
  *made = position < self->file->length;
  return WEFT_OK;
}

static weft_status check_rising(const event_cursor *self, uint32_t e) {
  const uint64_t before = e ? self->ids[e - 1].event : self->last_number;
  if (self->event + e == 0 || self->ids[e].event > before) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA,
                   "%s: the events' numbers must rise for `group_by`, but %" PRIu64
                   " follows %" PRIu64,
                   self->file->ids[ID_EVENT].reference, self->ids[e].event, before);
}

weft_status locate_by_key(event_cursor *self, uint32_t *count, uint64_t bytes) {
  bool any = false, more = true;
  for (uint32_t t = 0; t < self->found.table_count; t++) {
    if (!self->tables[t].keys) continue;
    search_from(&self->tables[t], self->tables[t].row);
    any = true;
  }
  if (!any) return WEFT_OK;
  const bool makes_events = mapping_groups_all(self->file->mapping);
  uint32_t e = 0;
  for (uint64_t taken = 0; e < *count && taken <= bytes; e++) {
    WEFT_TRY(makes_events ? make_event(self, e, &more) : check_rising(self, e));
    if (!more) break;
    for (uint32_t t = 0; t < self->found.table_count; t++) {
      table_cursor *at = &self->tables[t];
      const located *found = &self->found.tables[t];
      if (!at->keys) continue;
      const uint64_t first = at->searched;
      WEFT_TRY(pass_rows(&found->table->key, at, self->ids[e].event,
                         self->event + e + 1 == self->file->events));
      found->ends[e] = (int64_t)at->searched;
      taken += (at->searched - first) * found->table->row_bytes;
    }
  }
  *count = e;
  return WEFT_OK;
}
