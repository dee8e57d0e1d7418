#include "binding.h"

#include <weft/internal/program.h>
#include <weft/weft.h>

PyObject *core_command(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  PyObject *extension, *words;
  if (!PyArg_ParseTuple(arguments, "OO!", &extension, &PyTuple_Type, &words)) return NULL;
  const int count = (int)PyTuple_Size(words);
  char **argv = calloc((size_t)count + 1, sizeof *argv);
  if (!argv) return PyErr_NoMemory();
  int exit_status = 0;
  for (int i = 0; i < count && !PyErr_Occurred(); i++)
    argv[i] = PyBytes_AsString(PyTuple_GetItem(words, i));
  const weft_extension more = {extend_registry, extension};
  if (!PyErr_Occurred()) WITHOUT_LOCK(exit_status = weft_main(count, argv, &more));
  free(argv);
  return PyErr_Occurred() ? NULL : PyLong_FromLong(exit_status);
}

#define LIST_(name) {#name, core_##name, METH_VARARGS},
static PyMethodDef functions[] = {CORE_FUNCTIONS(LIST_){0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "weft._core", .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void); // NOLINT(bugprone-reserved-identifier): Python's choice
PyMODINIT_FUNC PyInit__core(void) {
  PyObject *module = PyModule_Create(&definition);
  if (module && PyModule_AddStringConstant(module, "version", weft_version()) < 0) Py_CLEAR(module);
  return module;
}
