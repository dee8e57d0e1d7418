/* Errors, texts and references, in both directions. */
#include "binding.h"

PyObject *raise_failure(weft_status status) {
  if (PyErr_Occurred()) return NULL;
  PyObject *message = text_object(weft_message());
  PyObject *errors = message ? PyImport_ImportModule("weft._errors") : NULL;
  PyObject *error =
      errors ? PyObject_CallMethod(errors, "failure", "sO", weft_status_name(status), message)
             : NULL;
  if (error) PyErr_SetObject((PyObject *)Py_TYPE(error), error);
  Py_XDECREF(error);
  Py_XDECREF(errors);
  Py_XDECREF(message);
  return NULL;
}

weft_status failure_from(PyObject *explainer) {
  PyObject *type, *error, *traceback;
  PyErr_Fetch(&type, &error, &traceback);
  PyErr_NormalizeException(&type, &error, &traceback);
  if (traceback) PyException_SetTraceback(error, traceback);
  PyObject *answer = error ? PyObject_CallMethod(explainer, "explain", "(O)", error) : NULL;
  const char *name = "", *message = "an exception could not be described";
  if (!answer || !PyArg_ParseTuple(answer, "sy", &name, &message)) PyErr_Clear();
  weft_status status = WEFT_ERROR_STOPPED;
  while (status > WEFT_ERROR_CONFIG && strcmp(weft_status_name(status), name) != 0) status--;
  weft_message_set("%s", message);
  Py_XDECREF(answer);
  Py_XDECREF(type);
  Py_XDECREF(error);
  Py_XDECREF(traceback);
  return status;
}

weft_status outcome_of(PyObject *explainer, PyObject *result) {
  if (!result) return failure_from(explainer);
  Py_DECREF(result);
  return WEFT_OK;
}

void release_object(void *object) {
  if (!object || !Py_IsInitialized()) return;
  PyGILState_STATE lock = PyGILState_Ensure();
  Py_DECREF((PyObject *)object);
  PyGILState_Release(lock);
}

PyObject *text_object(const char *text) {
  if (!text) Py_RETURN_NONE;
  return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "surrogateescape");
}

static PyObject *text_at(const void *item) {
  return text_object(*(const char *const *)item);
}

PyObject *texts_object(weft_texts texts) {
  return tuple_of(texts.items, texts.count, sizeof *texts.items, text_at);
}

PyObject *tuple_of(const void *items, size_t count, size_t size, PyObject *(*make)(const void *)) {
  PyObject *tuple = PyTuple_New((Py_ssize_t)count);
  for (size_t i = 0; tuple && i < count; i++) {
    PyObject *item = make((const char *)items + i * size);
    if (!item || PyTuple_SetItem(tuple, (Py_ssize_t)i, item) < 0) Py_CLEAR(tuple);
  }
  return tuple;
}

PyObject *integer_at(const void *item) {
  return PyLong_FromLongLong(*(const int64_t *)item);
}

int to_address(PyObject *number, void *pointer) {
  void *address = PyLong_AsVoidPtr(number);
  memcpy(pointer, &address, sizeof address);
  return !PyErr_Occurred();
}
