/* A group often holds datasets of several lengths. This finds which of them is the table's. */
#include "resolve.h"

#include <inttypes.h>

#define UNKNOWN UINT64_MAX

#define FOR_EACH_SOUND(it, list)                                                                   \
  for (candidate *it = (list)->first; it; it = it->next)                                           \
    if (!it->column.problem)

/* Of the first named column, or else of all columns if they agree. */
static uint64_t evident_length(const candidates *list) {
  FOR_EACH_SOUND(it, list)
    if (it->named) return it->rows;
  uint64_t length = UNKNOWN;
  FOR_EACH_SOUND(it, list) {
    if (length != UNKNOWN && it->rows != length) return UNKNOWN;
    length = it->rows;
  }
  return length;
}

static const char *first_index(const mapped_table *table) {
  return table->starts   ? table->starts
         : table->ends   ? table->ends
         : table->counts ? table->counts
                         : table->offsets;
}

static weft_status count_events(const mapping *self, hdf5_file *file, const candidates *lists,
                                uint64_t *events) {
  *events = UNKNOWN;
  for (uint32_t t = 0; t < self->table_count && *events == UNKNOWN; t++) {
    const mapped_table *table = lists[t].table;
    field index;
    if (first_index(table)) {
      WEFT_TRY(field_open_integers(file, first_index(table), &index));
      *events = index.rows - (table->offsets && index.rows);
    } else if (!table->group_by) {
      *events = evident_length(&lists[t]);
    }
  }
  return WEFT_OK;
}

/* How far into its columns the table's index reaches. */
static weft_status count_rows_used(hdf5_file *file, const mapped_table *table, uint64_t *used) {
  enum { STEP = 1024 };
  const char *second = table->ends ? table->ends : table->counts;
  field index, other = {0};
  WEFT_TRY(field_open_integers(file, first_index(table), &index));
  if (table->starts && second) WEFT_TRY(field_open_integers(file, second, &other));
  *used = 0;
  for (span step = {0}; step.first < index.rows; step.first += STEP) {
    int64_t first[STEP], last[STEP];
    step.count = WEFT_MIN(index.rows - step.first, STEP);
    WEFT_TRY(field_read_integers(&index, step, first));
    if (other.reference) WEFT_TRY(field_read_integers(&other, step, last));
    for (uint64_t i = 0; i < step.count; i++) {
      const uint64_t value = (uint64_t)first[i];
      if (!other.reference)
        *used = table->counts ? *used + value : value;
      else if (last[i] != (table->ends ? first[i] : 0))
        *used = (uint64_t)last[i] + (table->counts ? value : 0);
    }
  }
  return WEFT_OK;
}

static weft_status undecided(const mapped_table *table, const candidate *a, const candidate *b) {
  return weft_fail(WEFT_ERROR_DATA,
                   "table '%s': %s has %" PRIu64 " row%s, and %s has %" PRIu64
                   "; say with `columns` which belong to it",
                   table->name, a->column.reference, a->rows, plural(a->rows), b->column.reference,
                   b->rows);
}

/* The length at which the index ends. Failing that, the only one that is long enough and is not
 * that of the events. `starts` alone does not say where it ends. */
static weft_status length_by_index(hdf5_file *file, const candidates *list, uint64_t events,
                                   uint64_t *length) {
  const mapped_table *table = list->table;
  const bool open_ended = table->starts && !table->ends && !table->counts;
  const candidate *chosen = NULL, *rival = NULL, *longest = NULL;
  WEFT_TRY(count_rows_used(file, table, length));
  FOR_EACH_SOUND(it, list) {
    if (it->rows == *length && !open_ended) return WEFT_OK;
    if (!longest || it->rows > longest->rows) longest = it;
    if (it->rows < *length || it->rows == events) continue;
    *(chosen && chosen->rows != it->rows ? &rival : &chosen) = it;
  }
  if (rival) return undecided(table, chosen, rival);
  if (longest) *length = chosen ? chosen->rows : longest->rows;
  return WEFT_OK;
}

static weft_status length_of_most(const candidates *list, uint64_t *length) {
  const candidate *chosen = NULL, *rival = NULL;
  uint32_t most = 0;
  FOR_EACH_SOUND(it, list) {
    if (chosen && it->rows == chosen->rows) continue;
    uint32_t alike = 0;
    FOR_EACH_SOUND(other, list) alike += other->rows == it->rows;
    if (alike == most) rival = it;
    if (alike <= most) continue;
    chosen = it;
    rival = NULL;
    most = alike;
  }
  if (rival) return undecided(list->table, chosen, rival);
  if (chosen) *length = chosen->rows;
  return WEFT_OK;
}

static bool has_length(const candidates *list, uint64_t length) {
  FOR_EACH_SOUND(it, list)
    if (it->rows == length) return true;
  return false;
}

/* As a column is that was cut short, or that went on after the others had stopped. */
static bool is_near(uint64_t rows, uint64_t length) {
  return rows > 1 && 2 * rows >= length && rows <= length + WEFT_MAX(length / 4, 1);
}

/* In Weft's own files, the columns that a table lists say which rows its events have. */
static weft_status pass_over_other_offsets(arena *memory, const candidates *list) {
  const field *ends = NULL;
  FOR_EACH_SOUND(it, list) {
    if (it->named && !ends) ends = it->outermost;
    if (it->named || !ends) continue;
    const weft_status status = field_check_same_ends(it->outermost, ends, (span){0, ends->rows});
    it->lost = status == WEFT_ERROR_DATA;
    WEFT_TRY(it->lost
                 ? weft_allocated(it->column.problem = arena_print(memory, "%s", weft_message()))
                 : status);
  }
  return WEFT_OK;
}

weft_status pass_over_other_lengths(mapping *self, hdf5_file *file, candidates *lists) {
  uint64_t events;
  WEFT_TRY(count_events(self, file, lists, &events));
  for (uint32_t t = 0; t < self->table_count; t++) {
    const candidates *list = &lists[t];
    const mapped_table *table = list->table;
    uint64_t length = evident_length(list);
    bool doubtful = false;
    if (table->group_by) {
      field key;
      WEFT_TRY(field_open_integers(file, table->group_by, &key));
      length = key.rows;
    } else if (length == UNKNOWN && first_index(table)) {
      WEFT_TRY(length_by_index(file, list, events, &length));
    } else if (length == UNKNOWN) {
      doubtful = !has_length(list, length = events);
      if (doubtful) WEFT_TRY(length_of_most(list, &length));
    }
    for (candidate *it = list->first; it; it = it->next) {
      if (it->named) continue;
      it->lost = it->unreadable && it->outermost && it->rows == length;
      if (it->column.problem || it->rows == length) continue;
      it->doubtful = doubtful;
      it->lost = !doubtful && it->rows != events && is_near(it->rows, length);
      it->column.problem = arena_print(&self->memory, "%s: it has %" PRIu64 " row%s, not %" PRIu64,
                                       it->column.reference, it->rows, plural(it->rows), length);
      WEFT_TRY(weft_allocated(it->column.problem));
    }
    if (self->of_weft && table->lh5_rows) WEFT_TRY(pass_over_other_offsets(&self->memory, list));
  }
  return WEFT_OK;
}
