/* From the tables of a batch to the datasets of a file. */
#include "output.h"

#include <string.h>
#include <weft/internal/tables.h>

static void append_id(appender *out, int first_dataset, const weft_event_id *id) {
  appender_append(out, first_dataset, &id->run, 1);
  appender_append(out, first_dataset + 1, &id->lumi, 1);
  appender_append(out, first_dataset + 2, &id->event, 1);
}

static void append_failure(appender *out, const weft_event_id *id, const char *why) {
  char cause[CAUSE_BYTES] = {0};
  memcpy(cause, why, weft_text_fit(why, CAUSE_BYTES - 1));
  append_id(out, DATASET_FAILED, id);
  appender_append(out, DATASET_CAUSE, cause, 1);
}

static void append_values(appender *out, int s, const weft_column_data *data, size_t size,
                          uint64_t first, uint64_t end) {
  if (end > first)
    appender_append_from_batch(out, s, (char *)data->values + first * size, end - first);
}

/* Lists that follow one another in memory go in one piece. */
static void append_lists(appender *out, column_layout datasets, const weft_column_data *data,
                         size_t size, uint32_t first_row, uint32_t end_row) {
  int64_t total = (int64_t)appender_length(out, datasets.values);
  uint64_t first = 0, end = 0;
  for (uint32_t r = first_row; r < end_row; r++) {
    total += data->length[r];
    appender_append(out, datasets.lists, &total, 1);
    if (data->length[r] > 0 && data->start[r] != end) {
      append_values(out, datasets.values, data, size, first, end);
      first = end = data->start[r];
    }
    end += data->length[r];
  }
  append_values(out, datasets.values, data, size, first, end);
}

static void append_table(appender *out, const table_layout *datasets, const weft_table *table,
                         uint32_t first, uint32_t end) {
  uint32_t first_row = weft_first_row(table, first), end_row = weft_first_row(table, end);
  if (datasets->rows >= 0) {
    uint64_t before = appender_length(out, datasets->rows + 1); /* the first column's */
    for (uint32_t e = first; e < end; e++)
      appender_append(out, datasets->rows, &(uint64_t){before + table->offsets[e + 1] - first_row},
                      1);
  }
  for (uint32_t c = 0; c < table->schema->column_count; c++) {
    size_t size = weft_type_size(table->schema->columns[c].type);
    if (datasets->columns[c].lists >= 0)
      append_lists(out, datasets->columns[c], &table->columns[c], size, first_row, end_row);
    else
      append_values(out, datasets->columns[c].values, &table->columns[c], size, first_row, end_row);
  }
}

void output_append(hdf5_output *self, weft_context *ctx) {
  weft_events events = weft_events_of(ctx);
  for (uint32_t first = 0, end; first < events.count; first = end + 1) {
    for (end = first; end < events.count && events.passed[end]; end++)
      append_id(self->appender, DATASET_IDS, &events.ids[end]);
    for (uint32_t t = 0; t < self->plan.table_count && end > first; t++)
      append_table(self->appender, &self->plan.table_layouts[t], self->tables[t], first, end);
    self->appended.written += end - first;
    if (end == events.count) break;
    const char *why = weft_event_failure(ctx, end);
    if (why) append_failure(self->appender, &events.ids[end], why);
    *(why ? &self->appended.failed : &self->appended.rejected) += 1;
  }
  self->appended.read += events.count;
  self->appended.position = weft_position_after(ctx);
}
