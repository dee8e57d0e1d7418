/* Arrow's structs in capsules, as its PyCapsule interface passes them. */
#include "binding.h"

#include <errno.h>
#include <weft/internal/arrow_export.h>

#define DEFINE_DESTRUCTOR(function, type, name)                                                    \
  static void function(PyObject *capsule) {                                                        \
    struct type *held = PyCapsule_GetPointer(capsule, name);                                       \
    if (held->release) held->release(held);                                                        \
    free(held);                                                                                    \
  }
DEFINE_DESTRUCTOR(destroy_schema, ArrowSchema, "arrow_schema")
DEFINE_DESTRUCTOR(destroy_array, ArrowArray, "arrow_array")
DEFINE_DESTRUCTOR(destroy_stream, ArrowArrayStream, "arrow_array_stream")

/* With a zeroed struct. `pointer` is the address of a pointer to that. */
static PyObject *new_capsule(const char *name, size_t size, PyCapsule_Destructor destroy,
                             void *pointer) {
  void *held = calloc(1, size);
  PyObject *capsule = held ? PyCapsule_New(held, name, destroy) : PyErr_NoMemory();
  memcpy(pointer, &held, sizeof held);
  if (!capsule) free(held);
  return capsule;
}

PyObject *core_export_array(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  PyObject *described, *owner;
  int as_records;
  if (!PyArg_ParseTuple(arguments, "O!pO", &PyTuple_Type, &described, &as_records, &owner))
    return NULL;
  struct ArrowSchema *schema;
  struct ArrowArray *array;
  PyObject *both =
      Py_BuildValue("NN", new_capsule("arrow_schema", sizeof *schema, destroy_schema, &schema),
                    new_capsule("arrow_array", sizeof *array, destroy_array, &array));
  arena memory = {0};
  const uint32_t count = (uint32_t)PyTuple_Size(described);
  weft_table *tables = arena_alloc(&memory, count, sizeof *tables);
  const char **names = arena_alloc(&memory, count, sizeof *names);
  weft_status status = weft_allocated(both && tables && names);
  for (uint32_t t = 0; status == WEFT_OK && t < count; t++)
    if (!table_from(&memory, PyTuple_GetItem(described, t), &names[t], &tables[t]))
      status = WEFT_ERROR_MISUSE;
  if (status == WEFT_OK) {
    const weft_arrow_export what = {as_records ? WEFT_AS_RECORDS : WEFT_AS_ENTRIES,
                                    count,
                                    tables,
                                    names,
                                    .release = release_object,
                                    .owner = Py_NewRef(owner)};
    WITHOUT_LOCK(status = weft_export_tables(&what, schema, array));
  }
  arena_clear(&memory);
  if (status == WEFT_OK) return both;
  Py_XDECREF(both);
  return raise_failure(status);
}

static bool move_out(PyObject *capsules, struct ArrowSchema *schema, struct ArrowArray *array) {
  PyObject *first, *second;
  struct ArrowSchema *its_schema;
  struct ArrowArray *its_array;
  const bool valid = capsules && PyArg_ParseTuple(capsules, "OO", &first, &second) &&
                     (its_schema = PyCapsule_GetPointer(first, "arrow_schema")) &&
                     (its_array = PyCapsule_GetPointer(second, "arrow_array"));
  if (valid && schema) {
    *schema = *its_schema;
    its_schema->release = NULL;
  }
  if (valid && array) {
    *array = *its_array;
    its_array->release = NULL;
  }
  Py_XDECREF(capsules);
  return valid;
}

bool arrow_schema_from(PyObject *object, struct ArrowSchema *schema) {
  PyObject *capsule = PyObject_CallMethod(object, "__arrow_c_schema__", NULL);
  struct ArrowSchema *held = capsule ? PyCapsule_GetPointer(capsule, "arrow_schema") : NULL;
  if (held) {
    *schema = *held;
    held->release = NULL;
  }
  Py_XDECREF(capsule);
  return held;
}

bool arrow_from(PyObject *object, struct ArrowSchema *schema, struct ArrowArray *array) {
  return move_out(PyObject_CallMethod(object, "__arrow_c_array__", NULL), schema, array);
}

typedef struct {
  PyObject *pieces; /* with `model()`, `next()` and `explain()` */
  weft_error failure;
} lazy_stream;

/* `method` gives a pair of capsules, or None at the end. */
static int pull(struct ArrowArrayStream *stream, const char *method, struct ArrowSchema *schema,
                struct ArrowArray *array) {
  lazy_stream *self = stream->private_data;
  PyGILState_STATE lock = PyGILState_Ensure();
  PyObject *capsules = PyObject_CallMethod(self->pieces, method, NULL);
  if (capsules == Py_None)
    Py_DECREF(capsules);
  else if (!move_out(capsules, schema, array))
    weft_error_keep(&self->failure, failure_from(self->pieces));
  PyGILState_Release(lock);
  return self->failure.status == WEFT_OK ? 0 : EIO;
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *schema) {
  return pull(stream, "model", schema, NULL);
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *array) {
  array->release = NULL;
  return pull(stream, "next", NULL, array);
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
  return ((const lazy_stream *)stream->private_data)->failure.message;
}

static void release_stream(struct ArrowArrayStream *stream) {
  release_object(((lazy_stream *)stream->private_data)->pieces);
  free(stream->private_data);
  stream->release = NULL;
}

PyObject *core_export_stream(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  PyObject *pieces;
  if (!PyArg_ParseTuple(arguments, "O", &pieces)) return NULL;
  struct ArrowArrayStream *stream;
  PyObject *capsule = new_capsule("arrow_array_stream", sizeof *stream, destroy_stream, &stream);
  lazy_stream *self = capsule ? calloc(1, sizeof *self) : NULL;
  if (!self) {
    Py_XDECREF(capsule);
    return PyErr_NoMemory();
  }
  self->pieces = Py_NewRef(pieces);
  *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release_stream, self};
  return capsule;
}
