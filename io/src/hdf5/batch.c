/* From the tables of a batch to the datasets of a file, a run of passed events at a time. */
#include "device_tables.h"

#include <string.h>
#include <weft/internal/tables.h>
#include <weft/ports.h>

/* Values that must first be computed or gathered are appended in blocks of this many. */
enum { BLOCK = 512 };

static void append_ids(appender *out, int first_dataset, const weft_event_id *ids, uint32_t count) {
  for (uint32_t done = 0, rows; done < count; done += rows) {
    uint32_t runs[BLOCK], lumis[BLOCK];
    uint64_t events[BLOCK];
    rows = WEFT_MIN(count - done, BLOCK);
    for (uint32_t i = 0; i < rows; i++) {
      runs[i] = ids[done + i].run;
      lumis[i] = ids[done + i].lumi;
      events[i] = ids[done + i].event;
    }
    appender_append(out, first_dataset, runs, rows);
    appender_append(out, first_dataset + 1, lumis, rows);
    appender_append(out, first_dataset + 2, events, rows);
  }
}

/* A long message loses its middle: it starts with the module, and ends with the cause. */
static void append_failure(appender *out, const weft_event_id *id, const char *why) {
  enum { HEAD_BYTES = 80 };
  char cause[CAUSE_BYTES] = {0}, *end = cause;
  if (strlen(why) >= CAUSE_BYTES) {
    end = stpcpy(mempcpy(cause, why, weft_text_fit(why, HEAD_BYTES)), "...");
    why += strlen(why) - (cause + CAUSE_BYTES - 1 - end);
    while ((*why & 0xc0) == 0x80) why++; /* within a UTF-8 character */
  }
  stpcpy(end, why);
  append_ids(out, DATASET_FAILED, id, 1);
  appender_append(out, DATASET_CAUSE, cause, 1);
}

/* The offsets of `count` lists that are all `size` long. */
static void append_equal_lists(appender *out, int s, uint64_t count, uint32_t size) {
  for (uint64_t done = 0, rows; done < count; done += rows) {
    uint64_t ends[BLOCK], before = appender_length(out, s);
    rows = WEFT_MIN(count - done, BLOCK);
    for (uint64_t i = 0; i < rows; i++) ends[i] = (before + i + 1) * size;
    appender_append(out, s, ends, rows);
  }
}

/* A column of a batch, and where it goes. */
typedef struct {
  const weft_table *table;
  weft_buffer values;
  column_layout datasets;
} outgoing;

static void append_values(appender *out, const outgoing *column, uint64_t first, uint64_t end) {
  if (end == first) return;
  const uint32_t *shape = column->table->schema->columns[column->values.column].shape;
  uint64_t count = end - first;
  for (int s = column->datasets.arrays; s < column->datasets.items; s++, count *= *shape++)
    append_equal_lists(out, s, count, *shape);
  if (!column->table->columns[column->values.column].values) return; /* they are on a device */
  appender_append_from_batch(out, column->datasets.items,
                             weft_buffer_at(column->table, column->values, first), count);
}

/* Lists that follow one another in memory are appended together. */
static void append_lists(appender *out, const outgoing *column, uint32_t first_row,
                         uint32_t end_row) {
  const weft_column_data *data = &column->table->columns[column->values.column];
  uint64_t total = appender_length(out, column->datasets.arrays), first = 0, end = 0, ends[BLOCK];
  uint32_t count = 0;
  for (uint32_t r = first_row; r < end_row; r++) {
    if (data->length[r] > 0 && data->start[r] != end) {
      append_values(out, column, first, end);
      first = end = data->start[r];
    }
    end += data->length[r];
    ends[count++] = total += data->length[r];
    if (count < BLOCK && r + 1 < end_row) continue;
    appender_append(out, column->datasets.lists, ends, count);
    count = 0;
  }
  append_values(out, column, first, end);
}

/* `first_row` is the table's first that the file does not have yet. */
static void append_offsets(appender *out, int s, const uint32_t *offsets, uint32_t events,
                           uint32_t first_row) {
  const uint64_t shift = appender_length(out, s + 1) - first_row; /* s + 1 is the first column */
  for (uint32_t done = 0, rows; done < events; done += rows) {
    uint64_t ends[BLOCK];
    rows = WEFT_MIN(events - done, BLOCK);
    for (uint32_t i = 0; i < rows; i++) ends[i] = shift + offsets[done + i + 1];
    appender_append(out, s, ends, rows);
  }
}

static void append_rows(appender *out, const table_layout *datasets, const weft_table *table,
                        uint32_t first_row, uint32_t end_row) {
  for (uint32_t c = 0; c < table->schema->column_count; c++) {
    const outgoing column = {table, weft_value_buffer(table->schema, c), datasets->columns[c]};
    if (column.datasets.lists >= 0)
      append_lists(out, &column, first_row, end_row);
    else
      append_values(out, &column, first_row, end_row);
  }
}

/* The rows of a table from a device follow later, all at once. */
static void append_events(hdf5_output *self, weft_context *ctx, uint32_t first, uint32_t end) {
  if (end == first) return;
  append_ids(self->appender, DATASET_IDS, weft_events_of(ctx).ids + first, end - first);
  for (uint32_t t = 0; t < self->plan.table_count; t++) {
    const table_layout *datasets = &self->plan.table_layouts[t];
    const weft_table *table = self->tables[t];
    const bool follows = weft_is_on_device(ctx, self->ports[t]);
    const uint32_t first_row = follows ? 0 : weft_first_row(table, first);
    if (datasets->rows >= 0)
      append_offsets(self->appender, datasets->rows, table->offsets + first, end - first,
                     first_row);
    if (!follows)
      append_rows(self->appender, datasets, table, first_row, weft_first_row(table, end));
  }
  self->appended.written += end - first;
}

void output_append(hdf5_output *self, weft_context *ctx) {
  const weft_events events = weft_events_without_ids(ctx);
  for (uint32_t first = 0, end; first < events.count; first = end + 1) {
    const uint8_t *stop = memchr(events.passed + first, 0, events.count - first);
    end = stop ? (uint32_t)(stop - events.passed) : events.count;
    if (self->keeps_events && self->events == EVENTS_PASSED)
      append_events(self, ctx, first, end);
    else
      self->appended.rejected += end - first;
    if (end == events.count) break;
    const char *why = weft_event_failure(ctx, end);
    if (why) append_failure(self->appender, &weft_events_of(ctx).ids[end], why);
    if (why && self->keeps_events && self->events == EVENTS_FAILED)
      append_events(self, ctx, end, end + 1);
    *(why ? &self->appended.failed : &self->appended.rejected) += 1;
  }

  const device_tables *on_device = weft_state(ctx);
  for (uint32_t t = 0; t < self->plan.table_count; t++)
    if (weft_is_on_device(ctx, self->ports[t]))
      append_rows(self->appender, &self->plan.table_layouts[t], self->tables[t], 0,
                  self->tables[t]->capacity);
  if (on_device->work.count) device_tables_append(on_device, self->appender, weft_stream_of(ctx));
  self->appended.read += events.count;
  self->appended.position = weft_position_after(ctx);
}
