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

/* They begin one row early, so that a fall shows wherever it is. */
static weft_status read_keys(const field *key, table_cursor *at) {
  const uint64_t first = at->searched - (at->searched > 0);
  const span rows = {first, WEFT_MIN(key->rows - first, KEYS_AT_ONCE)};
  const bool is_signed = weft_type_is_signed_integer(key->value.type);
  at->key_rows.count = 0;
  WEFT_TRY(field_read_integers(key, rows, (int64_t *)at->keys));
  const uint64_t *keys = at->keys, most = is_signed ? INT64_MAX : UINT64_MAX;
  uint64_t sound = 0;
  for (uint64_t before = 0; sound < rows.count && keys[sound] >= before && keys[sound] <= most;)
    before = keys[sound++];
  at->key_rows = (span){first, sound};
  if (first + sound > at->searched) return WEFT_OK;
  if (keys[sound] > most)
    return weft_fail(WEFT_ERROR_DATA,
                     "%s: its row %" PRIu64 " has %" PRId64 ", which is no event's number",
                     key->reference, at->searched, (int64_t)at->keys[sound]);
  return weft_fail(WEFT_ERROR_DATA,
                   "%s: its values fall from %" PRIu64 " to %" PRIu64 " at row %" PRIu64
                   ", and `group_by` needs them sorted",
                   key->reference, at->keys[0], at->keys[1], at->searched);
}

/* The key of the row that the search has got to, which must exist. */
static inline weft_status peek_key(const field *key, table_cursor *at, uint64_t *value) {
  assert(at->keys);
  if (at->searched - at->key_rows.first >= at->key_rows.count) WEFT_TRY(read_keys(key, at));
  *value = at->keys[at->searched - at->key_rows.first];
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
    const uint64_t *first = at->keys + (at->searched - at->key_rows.first), *next = first;
    while (next < at->keys + at->key_rows.count && *next == number) next++;
    at->searched += (uint64_t)(next - first);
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
    self->tables[t].searched = self->tables[t].row;
    any |= self->tables[t].keys != NULL;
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
