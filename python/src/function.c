/* A Python function as a producer, filter or analyzer.
 *
 * Each module has a thread of its own that makes the calls, one at a time, while the batch waits
 * under a hold. So no worker ever waits for the interpreter's lock on its behalf, and libraries
 * that keep state for each thread find it again. */
#include "returned.h"

#include <weft/internal/pool.h>
#include <weft/internal/sharing.h>

typedef struct {
  PyObject *hooks, *instance, *ports; /* the last owns the texts of the members below */
  arena memory;
  weft_products inputs;
  weft_texts *reads; /* for each input, its columns; null `items` are all */
  int wants_ids;
  weft_schema *schema; /* null if it returns nothing */
  weft_port *output, *like;
  bool is_analyzer;

  weft_pool *thread;
  weft_pool_task enter, leave;
  PyThreadState *thread_state;
  PyGILState_STATE entered;
} python_function;

typedef struct {
  weft_pool_task task;
  python_function *function;
  weft_kept_batch *batch;
  weft_hold *hold;
  void *stream;
  PyObject *result; /* keeps the returned arrays until they are copied */
  returned_table returned;
} call;

/* Setting up */

static bool read_input(python_function *self, PyObject *input, weft_product *item,
                       weft_texts *reads) {
  PyObject *columns;
  if (!PyArg_ParseTuple(input, "ssO", &item->name, &item->origin, &columns)) return false;
  if (columns == Py_None) return true;
  const uint32_t count = (uint32_t)PyTuple_Size(columns);
  const char **names = arena_alloc(&self->memory, count, sizeof *names);
  if (!names) return PyErr_NoMemory();
  *reads = (weft_texts){count, names};
  for (uint32_t c = 0; c < count; c++)
    if (!(names[c] = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(columns, c), NULL))) return false;
  return true;
}

typedef struct {
  weft_product *inputs;
  int extent, like;
  unsigned long long rows;
} declared_ports;

static bool read_ports(weft_context *ctx, python_function *self, declared_ports *ports) {
  PyObject *inputs, *columns;
  const char *name;
  if (!(self->instance = create_instance(ctx)) ||
      !(self->ports = PyObject_CallMethod(self->instance, "ports", NULL)) ||
      !PyArg_ParseTuple(self->ports, "O!psOiiK", &PyTuple_Type, &inputs, &self->wants_ids, &name,
                        &columns, &ports->extent, &ports->like, &ports->rows))
    return false;
  const uint32_t count = (uint32_t)PyTuple_Size(inputs);
  ports->inputs = arena_alloc(&self->memory, count, sizeof *ports->inputs);
  self->reads = arena_alloc(&self->memory, count, sizeof *self->reads);
  if (!ports->inputs || !self->reads) return PyErr_NoMemory();
  self->inputs = (weft_products){count, ports->inputs};
  for (uint32_t i = 0; i < count; i++)
    if (!read_input(self, PyTuple_GetItem(inputs, i), &ports->inputs[i], &self->reads[i]))
      return false;
  return columns == Py_None || schema_from(&self->memory, name, columns, &self->schema);
}

static weft_status create(weft_context *ctx) {
  python_function *self = weft_self(ctx);
  const weft_kind kind = ((const python_type *)weft_type_data(ctx))->type.kind;
  self->hooks = hooks_of(ctx);
  self->is_analyzer = kind == WEFT_ANALYZER;
  declared_ports ports = {0};
  PyGILState_STATE lock = PyGILState_Ensure();
  const bool valid = read_ports(ctx, self, &ports);
  const weft_status status = valid ? WEFT_OK : failure_from(self->hooks);
  PyGILState_Release(lock);
  if (!valid) return status;

  for (weft_product *it = ports.inputs; it < ports.inputs + self->inputs.count; it++)
    WEFT_TRY(weft_add_input(ctx, it->name, it->origin, NULL, WEFT_ROWS, &it->port));
  if (!self->schema) return WEFT_OK;
  const char *name = self->schema->name;
  if (self->is_analyzer)
    return weft_add_accumulator(ctx, name, self->schema, ports.rows, &self->output);
  weft_port *like = ports.like >= 0 ? ports.inputs[ports.like].port : NULL;
  const weft_extent extent = like ? weft_product_of(like).extent : (weft_extent)ports.extent;
  if (extent == WEFT_NO_EVENTS)
    return weft_fail(WEFT_ERROR_CONFIG, "'%s' has no events, so its output cannot be like it",
                     weft_product_of(like).origin);
  WEFT_TRY(weft_add_output(ctx, name, self->schema, extent, &self->output));
  self->like = like;
  return like ? weft_share_rows(ctx, self->output, like) : WEFT_OK;
}

static weft_status prune(weft_context *ctx) {
  const python_function *self = weft_self(ctx);
  for (uint32_t i = 0; i < self->inputs.count; i++)
    if (self->reads[i].items)
      WEFT_TRY(weft_prune_input(ctx, self->inputs.items[i].port, self->reads[i]));
  return WEFT_OK;
}

static void destroy(void *data) {
  python_function *self = data;
  release_object(self->ports);
  release_object(self->instance);
  arena_clear(&self->memory);
}

/* On the module's thread */

static void enter_python(weft_pool_task *task) {
  python_function *self = WEFT_CONTAINER_OF(task, python_function, enter);
  self->entered = PyGILState_Ensure();
  self->thread_state = PyEval_SaveThread();
}

static void leave_python(weft_pool_task *task) {
  python_function *self = WEFT_CONTAINER_OF(task, python_function, leave);
  PyEval_RestoreThread(self->thread_state);
  PyGILState_Release(self->entered);
}

/* `*is_ordered` says whether Weft's stream waits for all the work that the function has queued. */
static weft_status call_function(call *self, int *is_ordered) {
  const python_function *function = self->function;
  const weft_kept_batch *batch = self->batch;
  PyGILState_STATE lock = PyGILState_Ensure();
  self->result = PyObject_CallMethod(function->instance, "call", "NN",
                                     kept_tables_object(batch->tables, batch->table_count),
                                     PyLong_FromVoidPtr(self->stream));
  PyObject *table;
  const bool valid =
      self->result && PyArg_ParseTuple(self->result, "Op", &table, is_ordered) &&
      (!function->schema || returned_from(table, function->schema->column_count, &self->returned));
  const weft_status status = valid ? WEFT_OK : failure_from(function->hooks);
  PyGILState_Release(lock);
  return status;
}

static void make_call(weft_pool_task *task) {
  call *self = WEFT_CONTAINER_OF(task, call, task);
  weft_kept_table *const *tables = self->batch->tables;
  int is_ordered = false;
  weft_status status = weft_device_use(tables[0]->device);
  if (status == WEFT_OK) status = call_function(self, &is_ordered);
  if (!is_ordered) weft_device_finish(tables[0]->device);
  for (uint32_t t = 0; self->function->is_analyzer && t < self->batch->table_count; t++)
    tables[t]->is_used_on_device = tables[t]->owners > 1; /* it has kept an array */
  weft_hold_release(self->hold, status);
}

static void free_call(weft_pool_task *task) {
  call *self = WEFT_CONTAINER_OF(task, call, task);
  release_object(self->result);
  free(self->returned.columns);
  free(self);
}

/* On the job's threads */

static weft_status begin_job(weft_context *ctx) {
  python_function *self = weft_self(ctx);
  WEFT_TRY(weft_pool_create(1, &self->thread));
  self->enter.run = enter_python;
  weft_pool_submit(self->thread, &self->enter);
  return WEFT_OK;
}

static weft_status end_job(weft_context *ctx) {
  python_function *self = weft_self(ctx);
  self->leave.run = leave_python;
  weft_pool_submit(self->thread, &self->leave);
  weft_pool_destroy(self->thread);
  return WEFT_OK;
}

static void end_call(void *data) {
  call *self = data;
  self->task.run = free_call;
  weft_pool_submit(self->function->thread, &self->task);
}

static call **call_of(const weft_context *ctx) {
  return weft_state(ctx);
}

static weft_status gather_inputs(weft_context *ctx) {
  python_function *function = weft_self(ctx);
  call *self;
  WEFT_TRY(WEFT_NEW(self, 1));
  self->function = function;
  WEFT_TRY(weft_defer(ctx, end_call, self));
  *call_of(ctx) = self;
  return weft_kept_batch_begin(ctx, function->inputs, function->wants_ids, &self->batch);
}

static weft_status take_result(weft_context *ctx) {
  const call *self = *call_of(ctx);
  const python_function *function = self->function;
  if (!function->output) return WEFT_OK;
  if (function->is_analyzer) return returned_accumulate(&self->returned, ctx, function->output);
  return returned_put(&self->returned, ctx, function->output, function->like, self->batch);
}

/* The stream is done by now, so the function can read the inputs on any stream of its own. */
static weft_status begin_call(weft_context *ctx) {
  call *self = *call_of(ctx);
  weft_kept_batch_finish(self->batch);
  self->stream = weft_stream_handle(weft_stream_of(ctx));
  self->hold = weft_hold_take(ctx);
  self->task.run = make_call;
  weft_then(ctx, take_result);
  weft_pool_submit(self->function->thread, &self->task);
  return WEFT_OK;
}

weft_module_type function_type(weft_kind kind, bool on_device) {
  weft_module_type type = {.kind = kind,
                           .size = sizeof(python_function),
                           .state_size = sizeof(call *),
                           .create = create,
                           .prune = prune,
                           .begin_job = begin_job,
                           .end_job = end_job,
                           .destroy = destroy,
                           .checks_passed = true,
                           .any_columns = true};
  weft_implementation *code = on_device ? &type.device : &type.host;
  *(kind == WEFT_ANALYZER ? &code->prepare : &code->acquire) = gather_inputs;
  code->produce = begin_call;
  return type;
}
