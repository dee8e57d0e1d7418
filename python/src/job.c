/* One run of a job, in a capsule. */
#include "binding.h"

#include <weft/internal/edits.h>
#include <weft/internal/kinds.h>
#include <weft/internal/outline.h>
#include <weft/internal/program.h>
#include <weft/internal/queue.h>

typedef struct {
  PyObject *extension, *listener; /* the second has `log()` and `take_result()` */
  weft_registry *registry;
  weft_module_type results_type, progress_type;
  weft_queue *queue;
  uint32_t table_count; /* of a batch in the queue, with the ids */
  weft_job *job;        /* null once it has run; the interpreter's lock guards this pointer */
  bool hung;            /* a module is still running, so nothing can be freed */
  _Atomic uint64_t events;
  _Atomic double fraction;
} run;

static void write_log(void *data, weft_log_level level, const char *label, const char *text) {
  const run *self = data;
  PyGILState_STATE lock = PyGILState_Ensure();
  PyObject *result = PyObject_CallMethod(self->listener, "log", "iNN", level, text_object(label),
                                         text_object(text));
  if (!result) PyErr_WriteUnraisable(self->listener);
  Py_XDECREF(result);
  PyGILState_Release(lock);
}

typedef struct {
  weft_products products;
} results;

static weft_status hand_results(weft_context *ctx) {
  const run *self = weft_type_data(ctx);
  const weft_products *all = &((const results *)weft_self(ctx))->products;
  for (const weft_product *it = all->items; it < all->items + all->count; it++) {
    const weft_table *table;
    WEFT_TRY(weft_get_table(ctx, it->port, &table));
    if (!table) continue;
    PyGILState_STATE lock = PyGILState_Ensure();
    weft_status status =
        outcome_of(self->extension, hand_result(self->listener, it->name, it->origin, table,
                                                weft_binning_of(it->port)));
    PyGILState_Release(lock);
    WEFT_TRY(status);
  }
  return WEFT_OK;
}

static weft_status note_progress(weft_context *ctx) {
  run *self = weft_type_data(ctx);
  const weft_job_view job = weft_job_of(ctx);
  self->events = job.events_read;
  self->fraction = job.fraction;
  return WEFT_OK;
}

/* Their names begin with an underscore, so no file records the modules that Python adds. */
static weft_status add_own_types(run *self) {
  static const weft_field fields[] = {WEFT_PRODUCTS(results, products, "", .optional = true), {0}};
  self->results_type = (weft_module_type){.name = "_results",
                                          .kind = WEFT_WRITER,
                                          .size = sizeof(results),
                                          .fields = fields,
                                          .data = self,
                                          .end_job = hand_results,
                                          .stateless = true,
                                          .any_columns = true};
  self->progress_type = (weft_module_type){
      .name = "_progress", .kind = WEFT_SERVICE, .data = self, .tick = note_progress};
  WEFT_TRY(weft_registry_add(self->registry, &self->results_type));
  WEFT_TRY(weft_registry_add(self->registry, &self->progress_type));
  return weft_queue_create(self->registry, "_iterate", "_iterate_on_device", &self->queue);
}

static void destroy_run(PyObject *capsule) {
  run *self = PyCapsule_GetPointer(capsule, "weft.run");
  if (self->hung) return;
  WITHOUT_LOCK(weft_job_destroy(self->job));
  weft_registry_destroy(self->registry);
  weft_queue_destroy(self->queue);
  Py_DECREF(self->extension);
  Py_DECREF(self->listener);
  free(self);
}

static run *run_in(PyObject *arguments) {
  PyObject *capsule;
  if (!PyArg_ParseTuple(arguments, "O", &capsule)) return NULL;
  return PyCapsule_GetPointer(capsule, "weft.run");
}

static weft_status apply_edits(const run *self, weft_config *config, PyObject *edits) {
  weft_status status = WEFT_OK;
  for (Py_ssize_t i = 0; status == WEFT_OK && i < PyTuple_Size(edits); i++) {
    const char *origin, *key, *yaml;
    int adds;
    if (!PyArg_ParseTuple(PyTuple_GetItem(edits, i), "sssp", &origin, &key, &yaml, &adds))
      return WEFT_ERROR_MISUSE;
    WITHOUT_LOCK(status = adds ? weft_config_add_from(config, self->registry, origin, key, yaml)
                               : weft_config_set_from(config, origin, key, yaml));
  }
  return status;
}

PyObject *core_check_file(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  const char *path;
  weft_config *config;
  if (!PyArg_ParseTuple(arguments, "y", &path)) return NULL;
  weft_status status = weft_config_load(path, &config);
  weft_config_destroy(config);
  return status == WEFT_OK ? Py_NewRef(Py_None) : raise_failure(status);
}

PyObject *core_job_create(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  PyObject *extension, *listener, *edits;
  const char *path;
  int level, force, resume;
  weft_job_options options = {0};
  if (!PyArg_ParseTuple(arguments, "OOiyO!(pp(II)zd)", &extension, &listener, &level, &path,
                        &PyTuple_Type, &edits, &force, &resume, &options.shard, &options.shards,
                        &options.validate, &options.tolerance))
    return NULL;
  run *self = calloc(1, sizeof *self);
  if (!self) return PyErr_NoMemory();
  PyObject *capsule = PyCapsule_New(self, "weft.run", destroy_run);
  if (!capsule) {
    free(self);
    return NULL;
  }
  self->extension = Py_NewRef(extension);
  self->listener = Py_NewRef(listener);
  self->fraction = -1;
  options.logger = (weft_logger){write_log, self, (weft_log_level)level};
  options.force = force;
  options.resume = resume;
  options.local_rank = options.shard;

  weft_config *config = NULL;
  weft_status status = make_registry(extension, &self->registry);
  if (status == WEFT_OK) status = add_own_types(self);
  if (status == WEFT_OK)
    status = path[0] ? weft_config_load(path, &config) : weft_config_create(&config);
  if (status == WEFT_OK) status = apply_edits(self, config, edits);
  if (status == WEFT_OK)
    WITHOUT_LOCK(status = weft_job_create(self->registry, config, &options, &self->job));
  weft_config_destroy(config);
  if (status != WEFT_OK) {
    Py_DECREF(capsule);
    return raise_failure(status == WEFT_ERROR_MISUSE ? WEFT_ERROR_CONFIG : status);
  }
  const weft_products *products = weft_queue_products(self->queue, &(bool){0});
  self->table_count = 1 + (products ? products->count : 0);
  return capsule;
}

static PyObject *module_at(const void *item) {
  const weft_module_view *it = item;
  return Py_BuildValue("NNss", text_object(it->label), text_object(it->type),
                       weft_kind_name(it->kind), it->on_device ? it->backend : "host");
}

static PyObject *edge_at(const void *item) {
  const weft_edge *it = item;
  return Py_BuildValue("IINii", it->from, it->to, text_object(it->product),
                       it->use != WEFT_EDGE_INPUT, strcmp(it->made_on, it->used_on) != 0);
}

static weft_job *job_before_run(const run *self) {
  if (self && !self->job) PyErr_SetString(PyExc_RuntimeError, "the job has run");
  return self ? self->job : NULL;
}

PyObject *core_job_outline(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  const weft_job *job = job_before_run(run_in(arguments));
  if (!job) return NULL;
  const weft_outline *it = weft_job_outline(job);
  return Py_BuildValue("NNN",
                       tuple_of(it->modules, it->module_count, sizeof *it->modules, module_at),
                       tuple_of(it->edges, it->edge_count, sizeof *it->edges, edge_at),
                       text_object(weft_job_configuration(job)));
}

PyObject *core_job_run(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  run *self = run_in(arguments);
  weft_job *job = job_before_run(self);
  if (!job) return NULL;
  weft_error error = {0};
  WITHOUT_LOCK(weft_error_keep(&error, weft_job_run(job)));
  char *report = weft_report_text(job, &error);
  self->job = NULL;
  self->hung = error.status == WEFT_ERROR_TIMEOUT;
  WITHOUT_LOCK(weft_queue_end(self->queue); weft_job_destroy(job));
  PyObject *text = report ? text_object(report) : PyErr_NoMemory();
  free(report);
  return text;
}

PyObject *core_job_stop(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  const run *self = run_in(arguments);
  if (!self) return NULL;
  if (self->job) weft_job_stop(self->job);
  WITHOUT_LOCK(weft_queue_end(self->queue));
  Py_RETURN_NONE;
}

PyObject *core_job_take(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  const run *self = run_in(arguments);
  if (!self) return NULL;
  weft_kept_table **tables = calloc(self->table_count, sizeof(weft_kept_table *));
  if (!tables) return PyErr_NoMemory();
  weft_taken taken;
  WITHOUT_LOCK(taken = weft_queue_take(self->queue, 0.1, tables));
  const uint32_t count = taken == WEFT_TOOK_BATCH ? self->table_count : 0;
  PyObject *batch =
      taken == WEFT_QUEUE_ENDED ? Py_NewRef(Py_None) : kept_tables_object(tables, count);
  for (uint32_t t = 0; t < count; t++) weft_kept_table_release(tables[t]);
  free(tables);
  return batch;
}

PyObject *core_job_progress(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  const run *self = run_in(arguments);
  return self ? Py_BuildValue("Kd", (unsigned long long)self->events, (double)self->fraction)
              : NULL;
}
