/* A source whose events come from Python, as pieces in Arrow's layout. */
#include "binding.h"

#include <stdio.h>
#include <weft/internal/arrow_reader.h>

typedef struct {
  weft_arrow_reader reader;
  PyObject *instance, *pieces;
} python_source;

static PyObject *path_at(const void *item) {
  const weft_arrow_path *path = item;
  return Py_BuildValue("NN", text_object(path->field), text_object(path->member));
}

static bool take_piece(weft_context *ctx, python_source *self, weft_arrow_piece *piece) {
  const weft_arrow_reader *reader = &self->reader;
  if (!self->pieces)
    self->pieces = PyObject_CallMethod(
        self->instance, "pieces", "NKI",
        tuple_of(reader->paths, reader->path_count, sizeof *reader->paths, path_at),
        (unsigned long long)reader->position, weft_provenance_of(ctx)->threads);
  PyObject *next = self->pieces ? PyIter_Next(self->pieces) : NULL, *array;
  const char *origin;
  if (next && PyArg_ParseTuple(next, "yO", &origin, &array) &&
      arrow_from(array, &piece->schema, &piece->array))
    snprintf(piece->origin, sizeof piece->origin, "%s", origin);
  Py_XDECREF(next);
  return !PyErr_Occurred();
}

static weft_status next_piece(weft_context *ctx, weft_arrow_piece *piece) {
  PyGILState_STATE lock = PyGILState_Ensure();
  weft_status status =
      take_piece(ctx, weft_self(ctx), piece) ? WEFT_OK : failure_from(hooks_of(ctx));
  PyGILState_Release(lock);
  return status;
}

static weft_status create(weft_context *ctx) {
  python_source *self = weft_self(ctx);
  self->reader.next = next_piece;
  struct ArrowSchema schema;
  PyGILState_STATE lock = PyGILState_Ensure();
  self->instance = create_instance(ctx);
  PyObject *types = self->instance ? PyObject_CallMethod(self->instance, "schema", NULL) : NULL;
  const bool described = types && arrow_schema_from(types, &schema);
  weft_status status = described ? WEFT_OK : failure_from(hooks_of(ctx));
  Py_XDECREF(types);
  PyGILState_Release(lock);
  if (!described) return status;
  status = weft_arrow_reader_create(ctx, &schema);
  schema.release(&schema);
  return status;
}

static weft_status seek(weft_context *ctx, uint64_t position) {
  ((python_source *)weft_self(ctx))->reader.position = position;
  return WEFT_OK;
}

static weft_status tell_end(weft_context *ctx, uint64_t *position) {
  const python_source *self = weft_self(ctx);
  PyGILState_STATE lock = PyGILState_Ensure();
  PyObject *count =
      PyObject_CallMethod(self->instance, "count", "I", weft_provenance_of(ctx)->threads);
  *position = count ? PyLong_AsUnsignedLongLong(count) : 0;
  if (PyErr_Occurred()) Py_CLEAR(count);
  weft_status status = outcome_of(hooks_of(ctx), count);
  PyGILState_Release(lock);
  return status;
}

/* Counting opens every file, so a bad one stops the job before any output is touched. */
static weft_status begin_job(weft_context *ctx) {
  return tell_end(ctx, &(uint64_t){0});
}

static void destroy(void *data) {
  python_source *self = data;
  weft_arrow_reader_destroy(&self->reader);
  release_object(self->pieces);
  release_object(self->instance);
}

weft_module_type source_type(bool of_files) {
  static const weft_field file_fields[] = {WEFT_ARROW_READER_FIELDS("true"), {0}};
  static const weft_field array_fields[] = {WEFT_ARROW_READER_FIELDS("false"), {0}};
  weft_module_type type = weft_arrow_reader_type();
  type.size = sizeof(python_source);
  type.fields = of_files ? file_fields : array_fields;
  type.create = create;
  type.destroy = destroy;
  if (of_files) {
    type.begin_job = begin_job;
    type.seek = seek;
    type.tell_end = tell_end;
  }
  return type;
}
