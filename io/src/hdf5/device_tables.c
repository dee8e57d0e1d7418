#include "device_tables.h"

#include <weft/internal/tables.h>
#include <weft/ports.h>

weft_status device_tables_offer(hdf5_output *output, weft_context *ctx) {
  weft_port **ports;
  uint32_t count = 0;
  WEFT_TRY(weft_allocated(
      ports = arena_alloc(&output->memory, output->plan.table_count, sizeof(weft_port *))));
  if (output->part.options.level == DEFLATE_QUICK && output->events == EVENTS_PASSED)
    for (uint32_t t = 0; t < output->plan.table_count; t++) {
      const weft_stored_table *table = &output->plan.tables[t];
      if (table->extent == WEFT_ROWS && !weft_has_lists(&table->schema))
        ports[count++] = output->ports[t];
    }
  return weft_follow_tables(ctx, ports, count);
}

#define FOR_TABLES_ON_DEVICE(t, output, ctx)                                                       \
  for (uint32_t t = 0; t < (output)->plan.table_count; t++)                                        \
    if (weft_is_on_device(ctx, (output)->ports[t]))

/* Turns the column's values from the device's into the host's. */
static weft_status fetch_column(weft_context *ctx, weft_column_data *column, const void *values,
                                size_t bytes) {
  WEFT_TRY(weft_allocate(ctx, true, bytes, 1, &column->values));
  return weft_copy_to_host(weft_stream_of(ctx), column->values, values, bytes);
}

/* Makes a series of each column that the device is to compress, and fetches the others. */
static weft_status share_out_table(weft_context *ctx, uint32_t t) {
  const hdf5_output *output = weft_self(ctx);
  device_tables *self = weft_state(ctx);
  weft_table *table = &self->tables[t];
  if (weft_table_check(table) != WEFT_OK)
    return weft_explain(WEFT_ERROR_MISUSE, "product %s", weft_product_of(output->ports[t]).origin);
  table->capacity = weft_rows(*table);
  for (uint32_t c = 0; c < table->schema->column_count; c++) {
    weft_column_data *column = &table->columns[c];
    const int s = output->plan.table_layouts[t].columns[c].items;
    const weft_column *value = &output->plan.datasets[s].value;
    const uint32_t rows = dataset_chunk_rows(&output->plan.datasets[s], output->part.options);
    const size_t bytes = weft_buffer_bytes(table, weft_value_buffer(table->schema, c));
    /* Less than a chunk is not worth a wait for the device. */
    if (bytes < rows * weft_value_size(value) || weft_column_needs_tidying(value)) {
      WEFT_TRY(fetch_column(ctx, column, column->values, bytes));
      continue;
    }
    self->columns[self->work.count] = (device_column){column, s};
    self->work.series[self->work.count++] =
        (deflate_series){column->values, bytes, rows * (uint32_t)weft_value_items(value),
                         (uint32_t)weft_item_size(value)};
    column->values = NULL;
  }
  return WEFT_OK;
}

static weft_status share_out(weft_context *ctx) {
  const hdf5_output *output = weft_self(ctx);
  device_tables *self = weft_state(ctx);
  deflation *work = &self->work;
  WEFT_TRY(weft_host_scratch(ctx, output->plan.dataset_count, &work->series));
  WEFT_TRY(weft_host_scratch(ctx, output->plan.dataset_count, &self->columns));
  FOR_TABLES_ON_DEVICE(t, output, ctx) WEFT_TRY(share_out_table(ctx, t));
  const weft_status status = work->count ? deflation_reserve(work, ctx, H5_PAGE) : WEFT_OK;
  if (status != WEFT_ERROR_MEMORY || weft_events_without_ids(ctx).count > 1) return status;

  /* The job would halve a batch that does not fit. One event it cannot, so the host takes that. */
  for (uint32_t i = 0; i < work->count; i++)
    WEFT_TRY(
        fetch_column(ctx, self->columns[i].data, work->series[i].values, work->series[i].bytes));
  work->count = 0;
  return WEFT_OK;
}

weft_status device_tables_prepare(weft_context *ctx) {
  const hdf5_output *output = weft_self(ctx);
  device_tables *self = weft_state(ctx);
  WEFT_TRY(weft_host_scratch(ctx, output->plan.table_count, &self->tables));
  FOR_TABLES_ON_DEVICE(t, output, ctx) {
    const weft_table *from;
    weft_table *own = &self->tables[t];
    WEFT_TRY(weft_get_table(ctx, output->ports[t], &from));
    *own = *from;
    WEFT_TRY(weft_host_scratch(ctx, own->schema->column_count, &own->columns));
    memcpy(own->columns, from->columns, own->schema->column_count * sizeof *own->columns);
    WEFT_TRY(weft_host_scratch(ctx, own->events + 1, &own->offsets));
    WEFT_TRY(weft_copy_to_host(weft_stream_of(ctx), own->offsets, from->offsets,
                               (own->events + 1) * sizeof *own->offsets));
  }
  weft_then(ctx, share_out);
  return WEFT_OK;
}

weft_status device_tables_compress(device_tables *self, const appender *out, weft_stream *stream) {
  for (uint32_t i = 0; i < self->work.count; i++) {
    size_t bytes;
    const void *tail = appender_tail(out, self->columns[i].dataset, &bytes);
    deflation_carry(&self->work, &self->work.series[i], tail, bytes);
  }
  return deflation_start(&self->work, stream);
}

static weft_status await_chunks(hid_t file WEFT_UNUSED, void *stream) {
  return weft_stream_finish(stream);
}

/* The appender's thread waits for the copy, so that the next batch need not. */
void device_tables_append(const device_tables *self, appender *out, weft_stream *stream) {
  appender_call(out, await_chunks, stream);
  for (uint32_t i = 0; i < self->work.count; i++) {
    const deflate_series *series = &self->work.series[i];
    const int s = self->columns[i].dataset;
    for (uint32_t c = 0; c < series->chunk_count; c++) {
      const deflated_chunk *it = &series->chunks[c];
      appender_append_chunk(out, s,
                            (finished_chunk){deflation_stream(&self->work, it), it->size,
                                             deflation_crc(&self->work, it),
                                             series->chunk_count - 1 - c});
    }
    appender_append(out, s, series->rest, series->rest_bytes / appender_value_size(out, s));
  }
}
