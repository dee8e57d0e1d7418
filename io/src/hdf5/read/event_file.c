#include "event_file.h"

#include "convert.h"

#include <inttypes.h>

static weft_status match_column(mapped_column *mapped, arena *memory, const weft_column *stored) {
  weft_column offered = mapped->value, own = *stored;
  if (mapped->converted && column_converts(stored, &offered))
    own = column_converted(stored, &offered);
  offered.unit = mapped->unit;
  if (weft_schema_agrees(&(weft_schema){NULL, 1, &own}, &(weft_schema){NULL, 1, &offered}) !=
      WEFT_OK)
    return weft_fail(WEFT_ERROR_DATA, "%s: %s%s", mapped->reference, weft_message(),
                     own.text && offered.text && own.text != offered.text
                         ? "; `max_text` gives all texts one length"
                         : "");
  if (mapped->unit || !own.unit || !*own.unit) return WEFT_OK;
  return weft_allocated(mapped->unit = arena_print(memory, "%s", own.unit));
}

static weft_status open_column(hdf5_file *file, const mapping *with, const mapped_table *table,
                               const char *reference, file_column *column) {
  WEFT_TRY(column_open(file, reference, with->max_text, &column->stored));
  column->levels = column->stored.levels + table->lh5_rows;
  return column_in_table(table, reference, &column->stored, &column->value);
}

static weft_status differ(const field *own, const field *other) {
  return weft_fail(WEFT_ERROR_DATA, "%s: it has %" PRIu64 " row%s, but %s has %" PRIu64,
                   own->reference, own->rows, plural(own->rows), other->reference, other->rows);
}

typedef struct {
  uint64_t events;
  const field *by;        /* null while they are not known, or if /committed gives them */
  const file_table *from; /* the table of that field; null for an id */
  bool committed;
} event_count;

/* A job that is writing has more in some datasets than it has committed. */
static weft_status count_events(event_count *count, const file_table *table, const field *of,
                                uint64_t events) {
  if (count->committed && events < count->events)
    return weft_fail(WEFT_ERROR_DATA, "%s: it has %" PRIu64 " row%s for %" PRIu64 " event%s",
                     of->reference, events, plural(events), count->events, plural(count->events));
  if (count->committed) return WEFT_OK;
  if (!count->by) *count = (event_count){events, of, table};
  if (events == count->events) return WEFT_OK;
  if (table == count->from) return differ(of, count->by);
  return weft_fail(WEFT_ERROR_DATA,
                   "the tables disagree: %s has %" PRIu64 " event%s, but %s has %" PRIu64,
                   of->reference, events, plural(events), count->by->reference, count->events);
}

static weft_status open_index(hdf5_file *file, file_table *table, event_count *count) {
  const mapped_table *mapped = table->mapped;
  const char *references[] = {mapped->starts, mapped->ends, mapped->counts};
  field *fields[] = {&table->starts, &table->ends, &table->counts};
  for (size_t i = 0; i < WEFT_COUNT_OF(fields); i++) {
    if (!references[i]) continue;
    WEFT_TRY(field_open_integers(file, references[i], fields[i]));
    WEFT_TRY(count_events(count, table, fields[i], fields[i]->rows));
  }
  if (mapped->offsets) {
    WEFT_TRY(field_open_integers(file, mapped->offsets, &table->ends));
    WEFT_TRY(count_events(count, table, &table->ends, WEFT_MAX(table->ends.rows, 1) - 1));
  }
  if (!mapped->group_by) return WEFT_OK;
  table->shortest = &table->key;
  return field_open_integers(file, mapped->group_by, &table->key);
}

static weft_status add_rows(file_table *table, const file_column *column, event_count *count) {
  const mapped_table *mapped = table->mapped;
  const field *rows = column->levels, *outermost = column->stored.levels;
  if (!table->shortest && mapped->lh5_rows) table->ends = *outermost;
  if (mapped->lh5_rows || !mapped_has_rows(mapped))
    WEFT_TRY(count_events(count, table, outermost, outermost->rows));
  else if (table->shortest && rows->rows != table->shortest->rows)
    return differ(rows, table->shortest);
  if (!table->shortest || rows->rows < table->shortest->rows) table->shortest = rows;
  return WEFT_OK;
}

/* A record is decoded whole, however few of its fields are read. */
static uint64_t count_row_bytes(const file_table *table) {
  uint64_t bytes = 0, decoded = 0;
  const h5_dataset *last = NULL;
  for (uint32_t c = 0; c < table->mapped->column_count; c++) {
    const file_column *column = &table->columns[c];
    const h5_dataset *in = column->levels->in;
    bytes += column->value.list ? 2 * sizeof(uint32_t) : weft_value_size(&column->value);
    if (in != last && in->method != CONTIGUOUS) decoded += in->row_elements * in->element_size;
    last = in;
  }
  return WEFT_MAX(WEFT_MAX(bytes, decoded), 1);
}

/* Any column tells the length of a table of which none is read, so a file needs only one. */
static weft_status open_anchor(hdf5_file *file, const mapping *with, file_table *table,
                               event_count *count) {
  const mapped_table *mapped = table->mapped;
  weft_status status = WEFT_OK;
  for (uint32_t a = 0; a < mapped->anchors.count; a++) {
    status = open_column(file, with, mapped, mapped->anchors.items[a], table->columns);
    if (status == WEFT_OK) return add_rows(table, table->columns, count);
    if (status != WEFT_ERROR_DATA) return status;
  }
  return mapped->unread ? WEFT_OK : status;
}

static bool lacks_index(hdf5_file *file, const mapped_table *table) {
  const char *references[] = {table->starts, table->ends, table->counts, table->offsets,
                              table->group_by};
  for (size_t i = 0; i < WEFT_COUNT_OF(references); i++)
    if (references[i] && object_find(file, references[i], &(h5_object){0}) == WEFT_ERROR_DATA)
      return true;
  return false;
}

static weft_status open_table(event_file *self, mapping *with, uint32_t t, event_count *count) {
  mapped_table *mapped = &with->tables[t];
  file_table *table = &self->tables[t];
  *table = (file_table){mapped};
  if (mapped->unread && lacks_index(&self->file, mapped)) return WEFT_OK;
  WEFT_TRY(open_index(&self->file, table, count));
  WEFT_TRY(ARENA_NEW(&self->file.memory, table->columns, mapped->column_count + 1));
  for (uint32_t c = 0; c < mapped->column_count; c++) {
    file_column *column = &table->columns[c];
    *column = (file_column){&mapped->columns[c], .value.name = mapped->columns[c].value.name};
    if (column->mapped->problem) return weft_fail(WEFT_ERROR_DATA, "%s", column->mapped->problem);
    WEFT_TRY(open_column(&self->file, with, mapped, column->mapped->reference, column));
    WEFT_TRY(match_column(&mapped->columns[c], &with->memory, &column->value));
    WEFT_TRY(dataset_prepare(column_items(&column->stored)->in));
    WEFT_TRY(add_rows(table, column, count));
  }
  if (!table->shortest) WEFT_TRY(open_anchor(&self->file, with, table, count));
  table->row_bytes = count_row_bytes(table);
  return WEFT_OK;
}

weft_status event_file_bind(event_file *self, mapping *with, uint64_t committed) {
  event_count count = {.committed = committed != UINT64_MAX};
  if (count.committed) count.events = committed;
  self->mapping = with;
  memset(self->ids, 0, sizeof self->ids);
  for (int id = 0; id < ID_COUNT; id++) {
    if (!with->ids[id]) continue;
    WEFT_TRY(field_open_integers(&self->file, with->ids[id], &self->ids[id]));
    WEFT_TRY(count_events(&count, NULL, &self->ids[id], self->ids[id].rows));
  }
  WEFT_TRY(ARENA_NEW(&self->file.memory, self->tables, with->table_count));
  for (uint32_t t = 0; t < with->table_count; t++) WEFT_TRY(open_table(self, with, t, &count));
  if (!count.by && !count.committed && !mapping_groups_all(with))
    return weft_fail(WEFT_ERROR_DATA, "none of the tables has a column that counts its events");

  self->length = self->events = count.events;
  for (uint32_t t = 0; t < with->table_count; t++) {
    const field *key = &self->tables[t].key;
    if (mapping_groups_all(with))
      self->length += key->rows;
    else if (self->events == 0 && key->rows > 0 && !with->tables[t].unread)
      return weft_fail(WEFT_ERROR_DATA, "%s: it has rows, but there are no events", key->reference);
  }
  return WEFT_OK;
}

static weft_status check_field(const field *self) {
  if (!self->reference || !self->in->problem) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "%s", self->in->problem);
}

weft_status event_file_check_readable(const event_file *self) {
  for (int id = 0; id < ID_COUNT; id++) WEFT_TRY(check_field(&self->ids[id]));
  for (uint32_t t = 0; t < self->mapping->table_count; t++) {
    const file_table *table = &self->tables[t];
    const field *index[] = {&table->starts, &table->ends, &table->counts, &table->key};
    for (size_t i = 0; !table->mapped->unread && i < WEFT_COUNT_OF(index); i++)
      WEFT_TRY(check_field(index[i]));
    for (uint32_t c = 0; c < table->mapped->column_count; c++) {
      const stored_column *stored = &table->columns[c].stored;
      for (const field *level = stored->levels; level <= column_items(stored); level++)
        WEFT_TRY(check_field(level));
    }
  }
  return WEFT_OK;
}

weft_status file_table_check_rows(const file_table *self, span events) {
  /* The rows of the first event begin where the one before it ends. */
  const span rows = {events.first - (events.first > 0), events.count + (events.first > 0)};
  for (uint32_t c = 0; self->mapped->lh5_rows && c < self->mapped->column_count; c++)
    WEFT_TRY(field_check_same_ends(self->columns[c].stored.levels, &self->ends, rows));
  return WEFT_OK;
}
