#include "returned.h"

static int to_array(PyObject *described, void *data) {
  returned_array *array = data;
  return described == Py_None || PyArg_ParseTuple(described, "O&np", to_address, &array->data,
                                                  &array->stride, &array->on_host);
}

bool returned_from(PyObject *result, uint32_t column_count, returned_table *self) {
  PyObject *columns, *owners;
  if (!PyArg_ParseTuple(result, "IO&OO", &self->rows, to_array, &self->offsets, &columns, &owners))
    return false;
  if (!(self->columns = calloc(column_count + 1, sizeof *self->columns))) return PyErr_NoMemory();
  for (uint32_t c = 0; c < column_count; c++) {
    returned_column *column = &self->columns[c];
    PyObject *item = PyTuple_GetItem(columns, c);
    if (!item || !PyArg_ParseTuple(item, "O&O&O&I", to_array, &column->values, to_array,
                                   &column->start, to_array, &column->length, &column->capacity))
      return false;
  }
  return true;
}

/* Copies `count` entries. With an index, it spreads them over `spread` entries. */
static weft_status copy(weft_context *ctx, void *to, returned_array from, weft_buffer buffer,
                        uint32_t count, const uint32_t *index, uint32_t spread) {
  weft_stream *stream = weft_stream_of(ctx);
  if (count == 0) return WEFT_OK;
  if (from.on_host) {
    void *sent = to;
    if (index) WEFT_TRY(weft_allocate(ctx, false, count, buffer.width, &sent));
    WEFT_TRY(weft_copy_to_device(stream, sent, from.data, count * buffer.width));
    if (!index) return WEFT_OK;
    from.data = sent;
  }
  const weft_gather gather = {index,        index ? spread : count, count - 1,
                              buffer.width, (size_t)from.stride,    buffer.word};
  return weft_gather_entries(stream, to, from.data, &gather);
}

weft_status returned_put(const returned_table *self, weft_context *ctx, weft_port *output,
                         weft_port *like, const weft_kept_batch *batch) {
  const uint32_t events = weft_events_without_ids(ctx).count;
  const bool per_event = weft_product_of(output).extent == WEFT_PER_EVENT;
  weft_table *table;
  WEFT_TRY(like ? weft_put_table_like(ctx, output, like, &table)
                : weft_put_table(ctx, output, per_event ? events : self->rows, &table));
  const weft_buffer offsets = {.width = sizeof(uint32_t), .word = sizeof(uint32_t)};
  if (!like && !per_event)
    WEFT_TRY(copy(ctx, table->offsets, self->offsets, offsets, batch->events + 1,
                  batch->passed_before, events + 1));

  /* An event that did not pass gets a neighbour's row, which Weft then drops. */
  WEFT_FOR_ROW_BUFFERS(buffer, table->schema) {
    const returned_column *column = &self->columns[buffer.column];
    const returned_array from = buffer.role == WEFT_LIST_STARTS    ? column->start
                                : buffer.role == WEFT_LIST_LENGTHS ? column->length
                                                                   : column->values;
    WEFT_TRY(copy(ctx, weft_buffer_at(table, buffer, 0), from, buffer, self->rows,
                  per_event ? batch->passed_before : NULL, events));
  }
  WEFT_FOR_LIST_BUFFERS(buffer, table->schema) {
    const returned_column *column = &self->columns[buffer.column];
    WEFT_TRY(weft_put_table_values(ctx, output, buffer.column, NULL, column->capacity));
    WEFT_TRY(copy(ctx, weft_buffer_at(table, buffer, 0), column->values, buffer, column->capacity,
                  NULL, 0));
  }
  return WEFT_OK;
}

weft_status returned_accumulate(const returned_table *self, weft_context *ctx, weft_port *sums) {
  weft_table *sum;
  WEFT_TRY(weft_get_accumulator(ctx, sums, &sum));
  weft_table part = *sum;
  WEFT_TRY(weft_host_scratch(ctx, sum->schema->column_count, &part.columns));
  for (uint32_t c = 0; c < sum->schema->column_count; c++)
    part.columns[c] = (weft_column_data){(void *)self->columns[c].values.data};
  const char *wrapped = weft_table_add(sum, &part);
  if (!wrapped) return WEFT_OK;
  return weft_fail(WEFT_ERROR_DATA, "the sum in its column '%s' is too large for its type",
                   wrapped);
}
