#include "cursor.h"

#include <assert.h>
#include <inttypes.h>

weft_status cursor_open(event_cursor *self, const event_file *file) {
  const mapping *with = file->mapping;
  self->file = file;
  WEFT_TRY(WEFT_NEW(self->tables, with->table_count));
  WEFT_TRY(WEFT_NEW(self->found.tables, with->table_count));
  for (uint32_t t = 0; t < with->table_count; t++) {
    if (with->tables[t].unread) continue;
    const uint32_t added = self->found.table_count++;
    self->found.tables[added].table = &file->tables[t];
    if (with->tables[t].group_by) WEFT_TRY(WEFT_NEW(self->tables[added].keys, 1));
  }
  return WEFT_OK;
}

void cursor_close(event_cursor *self) {
  for (uint32_t t = 0; t < self->found.table_count; t++) {
    free(self->tables[t].keys);
    free(self->found.tables[t].starts);
    free(self->found.tables[t].ends);
  }
  free(self->tables);
  free(self->found.tables);
  free(self->ids);
  free(self->positions);
  *self = (event_cursor){0};
}

uint64_t cursor_position(const event_cursor *self) {
  if (!mapping_groups_all(self->file->mapping)) return self->event;
  uint64_t rows = 0;
  for (uint32_t t = 0; t < self->found.table_count; t++) rows += self->tables[t].row;
  return rows;
}

#define RENEW(array, count) (free(array), WEFT_NEW(array, count))

static weft_status reserve(event_cursor *self, uint32_t events) {
  if (events <= self->capacity) return WEFT_OK;
  self->capacity = 0;
  WEFT_TRY(RENEW(self->ids, events));
  WEFT_TRY(RENEW(self->positions, events));
  for (uint32_t t = 0; t < self->found.table_count; t++) {
    located *at = &self->found.tables[t];
    const mapped_table *table = at->table->mapped;
    if (mapped_has_rows(table)) WEFT_TRY(RENEW(at->ends, events));
    if (table->starts || table->offsets) WEFT_TRY(RENEW(at->starts, events));
  }
  self->capacity = events;
  return WEFT_OK;
}

static bool has_ids(const event_file *file) {
  return file->ids[ID_RUN].reference || file->ids[ID_LUMI].reference ||
         file->ids[ID_EVENT].reference;
}

/* An id that is left out is `first`, and rises by `step`. */
static weft_status read_id(const field *from, span events, uint64_t most, uint64_t first,
                           uint64_t step, uint64_t *ids) {
  if (!from->reference) {
    for (uint64_t e = 0; e < events.count; e++) ids[e] = first + e * step;
    return WEFT_OK;
  }
  WEFT_TRY(field_read_integers(from, events, (int64_t *)ids));
  const bool is_signed = weft_type_is_signed_integer(from->value.type);
  if (is_signed) most = WEFT_MIN(most, INT64_MAX);
  for (uint64_t e = 0; e < events.count; e++)
    if (ids[e] > most)
      return weft_fail(
          WEFT_ERROR_DATA,
          "%s: its row %" PRIu64 " has %s%" PRIu64 ", and an id must be from 0 to %" PRIu64,
          from->reference, events.first + e, is_signed && ids[e] > INT64_MAX ? "-" : "",
          is_signed && ids[e] > INT64_MAX ? -ids[e] : ids[e], most);
  return WEFT_OK;
}

weft_status read_ids(const event_file *file, uint64_t first_position, span events,
                     weft_event_id *ids) {
  for (uint64_t done = 0; done < events.count; done += IDS_AT_ONCE) {
    const span step = {events.first + done, WEFT_MIN(events.count - done, IDS_AT_ONCE)};
    uint64_t runs[IDS_AT_ONCE], lumis[IDS_AT_ONCE], numbers[IDS_AT_ONCE];
    WEFT_TRY(read_id(&file->ids[ID_RUN], step, UINT32_MAX, 1, 0, runs));
    WEFT_TRY(read_id(&file->ids[ID_LUMI], step, UINT32_MAX, 1, 0, lumis));
    WEFT_TRY(read_id(&file->ids[ID_EVENT], step, UINT64_MAX, first_position + step.first + 1, 1,
                     numbers));
    for (uint64_t e = 0; e < step.count; e++)
      ids[done + e] = (weft_event_id){(uint32_t)runs[e], (uint32_t)lumis[e], numbers[e]};
  }
  return WEFT_OK;
}

/* In steps, since the run may end soon. */
static weft_status read_ids_of_run(event_cursor *self, uint64_t first_position, uint32_t *count) {
  for (uint32_t e = 0; e < *count;) {
    const uint32_t end = WEFT_MIN(e + IDS_AT_ONCE, *count);
    WEFT_TRY(read_ids(self->file, first_position, (span){self->event + e, end - e}, self->ids + e));
    while (e < end && self->ids[e].run == self->ids[0].run) e++;
    if (e < end) *count = e;
  }
  return WEFT_OK;
}

/* Sets the spans for the first `count` of the events that were located. */
static void cut(event_cursor *self, uint32_t count) {
  self->found.events = (span){self->event, count};
  for (uint32_t t = 0; t < self->found.table_count; t++) {
    located *at = &self->found.tables[t];
    at->rows = self->found.events;
    if (!at->ends) continue;
    uint32_t e = 0;
    while (at->starts && e < count - 1 && at->starts[e] == at->ends[e]) e++;
    at->rows.first = at->starts ? (uint64_t)at->starts[e] : self->tables[t].row;
    at->rows.count = (uint64_t)at->ends[count - 1] - at->rows.first;
  }
}

/* Shortens the piece until it is one event, or has at most `limit` bytes. */
static weft_status fit(event_cursor *self, uint32_t count, uint64_t limit, uint64_t *bytes) {
  for (;;) {
    cut(self, count);
    *bytes = 0;
    for (uint32_t t = 0; t < self->found.table_count; t++) {
      uint64_t of_table;
      WEFT_TRY(table_bytes(self->found.tables[t].table, self->found.tables[t].rows, &of_table));
      *bytes += of_table;
    }
    if (count == 1 || *bytes <= limit) return WEFT_OK;
    const double share = WEFT_MIN((double)limit / (double)*bytes, 0.95);
    count = WEFT_MAX((uint32_t)(share * count), 1);
  }
}

static weft_status find(event_cursor *self, uint64_t first_position, uint32_t count, uint64_t limit,
                        uint64_t *bytes) {
  if (has_ids(self->file)) WEFT_TRY(read_ids_of_run(self, first_position, &count));
  WEFT_TRY(locate_by_key(self, &count, limit));
  for (uint32_t t = 0; t < self->found.table_count; t++)
    if (self->found.tables[t].ends && !self->tables[t].keys)
      WEFT_TRY(locate_by_index(self, t, count));
  return fit(self, count, limit, bytes);
}

weft_status cursor_find(event_cursor *self, uint64_t first_position, uint32_t events,
                        uint64_t bytes, weft_source_range *range) {
  const event_file *file = self->file;
  const uint64_t position = cursor_position(self);
  assert(events > 0 && position < file->length);
  file->file.policy->batch++;
  events = (uint32_t)WEFT_MIN(events, file->length - position);
  WEFT_TRY(reserve(self, events));
  *range = (weft_source_range){.first = {1, 1, first_position + position + 1},
                               .position = first_position + position};
  weft_status status;
  while ((status = find(self, first_position, events, bytes, &range->bytes)) == WEFT_ERROR_DATA &&
         events > 1)
    events /= 2;
  WEFT_TRY(status);

  range->count = self->found.events.count;
  if (mapping_groups_all(file->mapping)) range->positions = self->positions;
  if (range->positions || has_ids(file)) range->ids = self->ids;
  for (uint64_t e = 0; range->positions && e < range->count; e++)
    self->positions[e] += first_position;
  return WEFT_OK;
}

void cursor_advance(event_cursor *self, uint32_t count) {
  assert(count > 0 && count <= self->found.events.count);
  cut(self, count);
  for (uint32_t t = 0; t < self->found.table_count; t++)
    if (self->found.tables[t].ends)
      self->tables[t].row = (uint64_t)self->found.tables[t].ends[count - 1];
  self->last_number = self->ids[count - 1].event;
  self->event += count;
}

/* Counts and keys tell where an event begins only together with all those before it. */
static bool must_walk(const event_cursor *self) {
  for (uint32_t t = 0; t < self->found.table_count; t++) {
    const mapped_table *table = self->found.tables[t].table->mapped;
    if (table->group_by || (table->counts && !table->starts)) return true;
  }
  return false;
}

static weft_status jump(event_cursor *self, uint64_t event) {
  for (uint32_t t = 0; t < self->found.table_count; t++) {
    const located *at = &self->found.tables[t];
    const mapped_table *table = at->table->mapped;
    if (!(table->ends || table->lh5_rows) || table->starts) continue;
    span before;
    WEFT_TRY(field_follow(&at->table->ends, (span){0, event}, at->table->shortest, &before));
    self->tables[t].row = before.count;
  }
  self->event = event;
  return WEFT_OK;
}

weft_status cursor_seek(event_cursor *self, uint64_t position) {
  enum { STEP_EVENTS = 1 << 14, STEP_BYTES = 16 << 20 };
  assert(position <= self->file->length);
  if (position <= cursor_position(self)) return WEFT_OK;
  if (!must_walk(self)) return jump(self, position);
  for (uint64_t at; (at = cursor_position(self)) < position;) {
    weft_source_range range;
    WEFT_TRY(
        cursor_find(self, 0, (uint32_t)WEFT_MIN(position - at, STEP_EVENTS), STEP_BYTES, &range));
    while (range.positions && range.positions[range.count - 1] >= position) range.count--;
    cursor_advance(self, (uint32_t)range.count);
  }
  return WEFT_OK;
}
