/* Tables and histograms as tuples, with their arrays as addresses. */
#include "binding.h"

#include <weft/internal/histograms.h>

static PyObject *size_at(const void *item) {
  return PyLong_FromUnsignedLong(*(const uint32_t *)item);
}

static PyObject *column_at(const void *item) {
  const weft_column *column = item;
  return Py_BuildValue("NiiiINNN", text_object(column->name), column->type, column->list,
                       column->boolean, column->text,
                       tuple_of(column->shape, column->rank, sizeof(uint32_t), size_at),
                       text_object(column->unit), text_object(column->row_of));
}

PyObject *schema_object(const weft_schema *schema) {
  return tuple_of(schema->columns, schema->column_count, sizeof(weft_column), column_at);
}

static PyObject *data_at(const void *item) {
  const weft_column_data *data = item;
  return Py_BuildValue("NNNI", PyLong_FromVoidPtr(data->values), PyLong_FromVoidPtr(data->start),
                       PyLong_FromVoidPtr(data->length), data->capacity);
}

PyObject *table_object(const char *name, const weft_table *table, int gpu) {
  return Py_BuildValue(
      "NNiIINNi", text_object(name), schema_object(table->schema), table->extent, table->events,
      table->capacity, PyLong_FromVoidPtr(table->offsets),
      tuple_of(table->columns, table->schema->column_count, sizeof(weft_column_data), data_at),
      gpu);
}

static void release_kept(PyObject *capsule) {
  weft_kept_table *kept = PyCapsule_GetPointer(capsule, "weft.table");
  WITHOUT_LOCK(weft_kept_table_release(kept));
}

static PyObject *kept_at(const void *item) {
  weft_kept_table *kept = *(weft_kept_table *const *)item;
  PyObject *capsule = PyCapsule_New(kept, "weft.table", release_kept);
  if (!capsule) return NULL;
  weft_kept_table_retain(kept);
  return Py_BuildValue("NN", table_object(kept->name, &kept->table, kept->gpu), capsule);
}

PyObject *kept_tables_object(weft_kept_table *const *tables, uint32_t count) {
  return tuple_of(tables, count, sizeof(weft_kept_table *), kept_at);
}

static PyObject *bytes_or_none(const void *items, size_t bytes) {
  return Py_BuildValue("y#", items, (Py_ssize_t)bytes);
}

static PyObject *axis_at(const void *item) {
  const weft_axis *axis = item;
  return Py_BuildValue("IddNNNN", axis->bins, axis->low, axis->high, text_object(axis->label),
                       text_object(axis->unit),
                       bytes_or_none(axis->edges, (axis->bins + 1) * sizeof(double)),
                       bytes_or_none(axis->categories, axis->bins * sizeof(int64_t)));
}

/* The sums of weights of all bins, and then those of their squares. */
static PyObject *sums_object(const weft_table *table, const weft_binning *binning) {
  if (!binning->weighted) Py_RETURN_NONE;
  const size_t bins = weft_bin_count(binning);
  const weft_weights words = {.capacity = table->capacity, .word = weft_words_of(table)};
  double *sums = calloc(2 * bins, sizeof *sums);
  if (!sums) return PyErr_NoMemory();
  for (uint32_t b = 0; b < bins; b++) {
    sums[b] = weft_sum_of_weights(words, b);
    sums[bins + b] = weft_sum_of_squares(words, b);
  }
  PyObject *bytes = bytes_or_none(sums, 2 * bins * sizeof *sums);
  free(sums);
  return bytes;
}

PyObject *hand_result(PyObject *taker, const char *name, const char *origin,
                      const weft_table *table, const weft_binning *binning) {
  if (!binning)
    return PyObject_CallMethod(taker, "take_result", "NN", text_object(origin),
                               table_object(name, table, -1));
  return PyObject_CallMethod(
      taker, "take_result", "NNNN", text_object(origin), table_object(name, table, -1),
      tuple_of(binning->axes, weft_axis_count(binning), sizeof(weft_axis), axis_at),
      sums_object(table, binning));
}

static void *allocate(arena *memory, size_t count, size_t size) {
  void *items = arena_alloc(memory, count, size);
  if (!items) PyErr_NoMemory();
  return items;
}

static bool column_from(arena *memory, PyObject *described, weft_column *column) {
  int type, list, boolean;
  PyObject *shape;
  if (!PyArg_ParseTuple(described, "sippIO!zz", &column->name, &type, &list, &boolean,
                        &column->text, &PyTuple_Type, &shape, &column->unit, &column->row_of))
    return false;
  column->type = (weft_type)type;
  column->list = list;
  column->boolean = boolean;
  column->rank = (uint8_t)WEFT_MIN(PyTuple_Size(shape), UINT8_MAX);
  uint32_t *sizes = allocate(memory, column->rank, sizeof *sizes);
  for (uint32_t d = 0; sizes && d < column->rank; d++)
    sizes[d] = (uint32_t)PyLong_AsUnsignedLong(PyTuple_GetItem(shape, d));
  column->shape = column->rank ? sizes : NULL;
  return !PyErr_Occurred();
}

bool schema_from(arena *memory, const char *name, PyObject *columns, weft_schema **schema) {
  const Py_ssize_t count = PyTuple_Size(columns);
  weft_column *items = count >= 0 ? allocate(memory, (size_t)count, sizeof *items) : NULL;
  if (!items || !(*schema = allocate(memory, 1, sizeof **schema))) return false;
  **schema = (weft_schema){name, (uint32_t)count, items};
  for (Py_ssize_t c = 0; c < count; c++)
    if (!column_from(memory, PyTuple_GetItem(columns, c), &items[c])) return false;
  return true;
}

bool table_from(arena *memory, PyObject *described, const char **name, weft_table *table) {
  PyObject *columns, *arrays;
  weft_schema *schema;
  int extent, gpu;
  if (!PyArg_ParseTuple(described, "sOiIIO&Oi", name, &columns, &extent, &table->events,
                        &table->capacity, to_address, &table->offsets, &arrays, &gpu) ||
      !schema_from(memory, *name, columns, &schema) ||
      !(table->columns = allocate(memory, schema->column_count, sizeof *table->columns)))
    return false;
  table->schema = schema;
  table->extent = (weft_extent)extent;
  for (uint32_t c = 0; c < schema->column_count; c++) {
    weft_column_data *data = &table->columns[c];
    PyObject *item = PyTuple_GetItem(arrays, c);
    if (!item || !PyArg_ParseTuple(item, "O&O&O&I", to_address, &data->values, to_address,
                                   &data->start, to_address, &data->length, &data->capacity))
      return false;
  }
  return true;
}
