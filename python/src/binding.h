/* What the files of the extension `weft._core` share. weft/_core.pyi describes its functions and
 * the tuples that they pass.
 *
 * The interpreter's lock is never held while Weft waits or works. A function here needs the lock
 * unless it says otherwise, and a hook takes it for itself. */
#ifndef WEFT_PYTHON_BINDING_H
#define WEFT_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <weft/arrow/abi.h>
#include <weft/internal/kept_batch.h>
#include <weft/internal/tables.h>
#include <weft/output.h>

#define WITHOUT_LOCK(statement)                                                                    \
  do {                                                                                             \
    PyThreadState *saved_ = PyEval_SaveThread();                                                   \
    statement;                                                                                     \
    PyEval_RestoreThread(saved_);                                                                  \
  } while (0)

/* objects.c */

/* Raises ConfigError or JobError with weft_message(), unless Python has raised already. */
PyObject *raise_failure(weft_status status);

/* Clears the exception, and turns it into a status and a message with `explainer.explain()`. */
weft_status failure_from(PyObject *explainer);

/* For a hook: WEFT_OK if there is a `result`, which it releases. */
weft_status outcome_of(PyObject *explainer, PyObject *result);

/* Drops a reference. It takes the lock, on any thread, and accepts null. */
void release_object(void *object);

/* None for null. Bytes that are not UTF-8 are kept as os.fsdecode() keeps them. */
PyObject *text_object(const char *text);
PyObject *texts_object(weft_texts texts);

/* A tuple of `make(items + i * size)`. */
PyObject *tuple_of(const void *items, size_t count, size_t size, PyObject *(*make)(const void *));

/* Such a `make`, for int64_t. */
PyObject *integer_at(const void *item);

/* A converter for "O&", from an int to a pointer. */
int to_address(PyObject *number, void *pointer);

/* tables.c */

PyObject *schema_object(const weft_schema *schema);
PyObject *table_object(const char *name, const weft_table *table, int gpu);

/* Pairs of a table and a capsule that keeps it. */
PyObject *kept_tables_object(weft_kept_table *const *tables, uint32_t count);

/* Calls `taker.take_result()`, which copies the table. `binning` may be null. */
PyObject *hand_result(PyObject *taker, const char *name, const char *origin,
                      const weft_table *table, const weft_binning *binning);

/* These borrow the objects' texts. They return false after an exception. */
bool schema_from(arena *memory, const char *name, PyObject *columns, weft_schema **schema);
bool table_from(arena *memory, PyObject *described, const char **name, weft_table *table);

/* arrow.c: these move what `__arrow_c_schema__()` and `__arrow_c_array__()` give. */
bool arrow_schema_from(PyObject *object, struct ArrowSchema *schema);
bool arrow_from(PyObject *object, struct ArrowSchema *schema, struct ArrowArray *array);

/* types.c */

/* Adds the extension's types and its loader, and borrows it. It takes the lock. */
weft_status extend_registry(void *extension, weft_registry *registry);

/* Builtins and those. It needs no lock. */
weft_status make_registry(PyObject *extension, weft_registry **registry);

/* What `weft_type_data()` gives for a type that Python has declared. */
typedef struct python_type {
  weft_module_type type;
  PyObject *hooks; /* with `create()` and `explain()` */
  const weft_field *parameters;
} python_type;

static inline PyObject *hooks_of(const weft_context *ctx) {
  return ((const python_type *)weft_type_data(ctx))->hooks;
}

/* Calls `hooks.create()` with the module's parameters. */
PyObject *create_instance(weft_context *ctx);

/* source.c and function.c fill in all but the name and the help. The parameters that Python has
 * declared will follow these fields, and their members the struct. */
weft_module_type source_type(bool of_files);
weft_module_type function_type(weft_kind kind, bool on_device);

#define CORE_FUNCTIONS(X)                                                                          \
  X(export_array)                                                                                  \
  X(export_stream)                                                                                 \
  X(export_dlpack)                                                                                 \
  X(inspect_dlpack)                                                                                \
  X(make_plugin)                                                                                   \
  X(job_create)                                                                                    \
  X(job_outline)                                                                                   \
  X(job_run)                                                                                       \
  X(job_stop)                                                                                      \
  X(job_take)                                                                                      \
  X(job_progress) X(check_file) X(read_file) X(read_rows) X(merge) X(shard_path) X(command)
#define DECLARE_(name) PyObject *core_##name(PyObject *module, PyObject *arguments);
CORE_FUNCTIONS(DECLARE_)

#endif
