/* Weft's HDF5 files. */
#include "binding.h"

#include <weft/internal/paths.h>
#include <weft/internal/program.h>

static PyObject *table_at(const void *item) {
  const weft_stored_table *it = item;
  return Py_BuildValue("NNi", text_object(it->name), schema_object(&it->schema), it->extent);
}

static PyObject *input_at(const void *item) {
  const weft_stored_input *it = item;
  return Py_BuildValue("{sNsNsKsLsIsN}", "label", text_object(it->label), "path",
                       text_object(it->path), "bytes", (unsigned long long)it->bytes, "modified",
                       (long long)it->modified, "crc32c", it->crc32c, "sampled",
                       PyBool_FromLong(it->sampled));
}

static PyObject *inputs_object(weft_stored_inputs inputs) {
  return tuple_of(inputs.items, inputs.count, sizeof *inputs.items, input_at);
}

static PyObject *record_object(const weft_record *it) {
  if (!it) return PyDict_New();
#define FORMAT_(name) "sN"
#define PAIR_(name) #name, text_object(it->name),
  return Py_BuildValue("{" WEFT_RECORD_TEXTS(FORMAT_) "sLsLsNsNsNsN}",
                       WEFT_RECORD_TEXTS(PAIR_) "shard", (long long)it->shard, "shards",
                       (long long)it->shards, "finished", PyBool_FromLong(it->finished != 0),
                       "inputs", inputs_object(it->inputs), "plugins", inputs_object(it->plugins),
                       "warnings", texts_object(it->warnings));
}

static PyObject *describe(weft_store *store, PyObject *taker) {
  const weft_record *record;
  weft_results results = {0};
  weft_status status;
  WITHOUT_LOCK(status = weft_store_record(store, &record));
  if (status == WEFT_OK && taker != Py_None)
    WITHOUT_LOCK(status = weft_store_results(store, &results));
  if (status != WEFT_OK) return raise_failure(status);
  for (uint32_t i = 0; i < results.count; i++) {
    const weft_result *it = &results.items[i];
    PyObject *taken = hand_result(taker, it->name, it->origin, &it->table, it->binning);
    if (!taken) return NULL;
    Py_DECREF(taken);
  }
  const weft_store_view view = weft_store_view_of(store);
  return Py_BuildValue("KiNN", (unsigned long long)view.events, view.unclosed,
                       tuple_of(view.tables, view.table_count, sizeof *view.tables, table_at),
                       record_object(record));
}

/* Calls `taker` with the group of each table of blocks, and the table, which it must copy. */
static bool hand_blocks(weft_store *store, PyObject *taker) {
  const weft_store_view view = weft_store_view_of(store);
  for (uint32_t t = 0; t < view.block_table_count; t++) {
    const weft_stored_blocks *table = &view.block_tables[t];
    weft_table blocks;
    weft_status status;
    WITHOUT_LOCK(status = weft_store_blocks(store, t, &blocks));
    PyObject *taken = status != WEFT_OK
                          ? raise_failure(status)
                          : PyObject_CallFunction(taker, "sN", weft_blocks_group(table->per),
                                                  table_object(table->name, &blocks, -1));
    if (!taken) return false;
    Py_DECREF(taken);
  }
  return true;
}

PyObject *core_read_file(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  const char *path;
  PyObject *taker, *block_taker = NULL;
  if (!PyArg_ParseTuple(arguments, "yO|O", &path, &taker, &block_taker)) return NULL;
  weft_store *store;
  weft_status status;
  WITHOUT_LOCK(status = weft_store_open(path, &store));
  if (status != WEFT_OK) return raise_failure(status);
  PyObject *described =
      !block_taker || hand_blocks(store, block_taker) ? describe(store, taker) : NULL;
  WITHOUT_LOCK(weft_store_close(store));
  return described;
}

/* A negative `table` stands for the ids, which come as bytes. */
static PyObject *read_rows(weft_store *store, int table, uint64_t first, uint32_t count,
                           PyObject *taker) {
  weft_status status;
  weft_table rows;
  if (table >= 0) {
    WITHOUT_LOCK(status = weft_store_rows(store, (uint32_t)table, first, count, &rows));
    if (status != WEFT_OK) return raise_failure(status);
    const char *name = weft_store_view_of(store).tables[table].name;
    return PyObject_CallFunction(taker, "(N)", table_object(name, &rows, -1));
  }
  PyObject *ids = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(weft_event_id)));
  if (!ids) return NULL;
  void *bytes = PyBytes_AsString(ids);
  WITHOUT_LOCK(status = weft_store_ids(store, first, count, bytes));
  if (status == WEFT_OK) return ids;
  Py_DECREF(ids);
  return raise_failure(status);
}

PyObject *core_read_rows(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  const char *path;
  int table;
  unsigned long long first;
  uint32_t count;
  PyObject *taker;
  if (!PyArg_ParseTuple(arguments, "yiKIO", &path, &table, &first, &count, &taker)) return NULL;
  weft_store *store;
  weft_status status;
  WITHOUT_LOCK(status = weft_store_open(path, &store));
  if (status != WEFT_OK) return raise_failure(status);
  const weft_store_view view = weft_store_view_of(store);
  PyObject *rows = table < (int)view.table_count && first + count <= view.events
                       ? read_rows(store, table, first, count, taker)
                       : raise_failure(weft_fail(WEFT_ERROR_DATA, "%s: it has changed", path));
  WITHOUT_LOCK(weft_store_close(store));
  return rows;
}

PyObject *core_merge(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  PyObject *extension, *files;
  weft_merge_options options = {0};
  int force;
  if (!PyArg_ParseTuple(arguments, "OyO!p", &extension, &options.out, &PyTuple_Type, &files,
                        &force))
    return NULL;
  const uint32_t count = (uint32_t)PyTuple_Size(files);
  const char **paths = calloc(count + 1, sizeof *paths);
  if (!paths) return PyErr_NoMemory();
  weft_status status = WEFT_OK;
  for (uint32_t i = 0; status == WEFT_OK && i < count; i++)
    if (!(paths[i] = PyBytes_AsString(PyTuple_GetItem(files, i)))) status = WEFT_ERROR_MISUSE;
  weft_registry *registry = NULL;
  if (status == WEFT_OK) status = make_registry(extension, &registry);
  options.files = (weft_texts){count, paths};
  options.force = force;
  options.summarizer = (weft_summarizer){weft_derive_summaries, registry};
  if (status == WEFT_OK) WITHOUT_LOCK(status = weft_merge(&options, &(weft_merge_report){0}));
  weft_registry_destroy(registry);
  free(paths);
  return status == WEFT_OK ? Py_NewRef(Py_None) : raise_failure(status);
}

PyObject *core_shard_path(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  const char *name;
  uint32_t shard, shards;
  char path[PATH_MAX];
  if (!PyArg_ParseTuple(arguments, "yII", &name, &shard, &shards)) return NULL;
  weft_status status = weft_shard_path(name, shard, shards, path);
  return status == WEFT_OK ? text_object(path) : raise_failure(status);
}
