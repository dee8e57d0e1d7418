/* Module types that Python declares, and their parameters. */
#include "binding.h"

#include <weft/internal/kinds.h>
#include <weft/weft.h>

typedef union parameter {
  bool flag;
  int64_t integer;
  double number;
  const char *text;
  weft_texts texts;
  weft_numbers numbers;
  weft_integers integers;
} parameter;

static const struct {
  const char *name;
  weft_field_kind kind;
} field_kinds[] = {
    {"flag", WEFT_FIELD_FLAG},       {"integer", WEFT_FIELD_I64}, {"number", WEFT_FIELD_F64},
    {"text", WEFT_FIELD_TEXT},       {"file", WEFT_FIELD_FILE},   {"integers", WEFT_FIELD_INTEGERS},
    {"numbers", WEFT_FIELD_NUMBERS}, {"texts", WEFT_FIELD_TEXTS}, {"files", WEFT_FIELD_FILES}};

static PyObject *number_at(const void *item) {
  return PyFloat_FromDouble(*(const double *)item);
}

static PyObject *value_of(weft_field_kind kind, const parameter *it) {
  switch (kind) {
  case WEFT_FIELD_FLAG: return PyBool_FromLong(it->flag);
  case WEFT_FIELD_I64: return integer_at(it);
  case WEFT_FIELD_F64: return number_at(it);
  case WEFT_FIELD_TEXT:
  case WEFT_FIELD_FILE: return text_object(it->text);
  case WEFT_FIELD_INTEGERS:
    return tuple_of(it->integers.items, it->integers.count, sizeof(int64_t), integer_at);
  case WEFT_FIELD_NUMBERS:
    return tuple_of(it->numbers.items, it->numbers.count, sizeof(double), number_at);
  default: return texts_object(it->texts);
  }
}

PyObject *create_instance(weft_context *ctx) {
  const python_type *type = weft_type_data(ctx);
  PyObject *values = PyDict_New();
  for (const weft_field *field = type->parameters; values && field->name; field++) {
    if (!weft_given(ctx, field->name)) continue;
    PyObject *value = value_of(field->kind, (void *)((char *)weft_self(ctx) + field->offset));
    if (!value || PyDict_SetItemString(values, field->name, value) < 0) Py_CLEAR(values);
    Py_XDECREF(value);
  }
  return values ? PyObject_CallMethod(type->hooks, "create", "N", values) : NULL;
}

static bool add_parameters(arena *memory, python_type *self, PyObject *parameters) {
  weft_module_type *type = &self->type;
  size_t own = 0;
  while (type->fields && type->fields[own].name) own++;
  const size_t count = (size_t)PyTuple_Size(parameters);
  weft_field *fields = arena_alloc(memory, own + count + 1, sizeof *fields);
  if (!fields) return PyErr_NoMemory();
  for (size_t i = 0; i < own; i++) fields[i] = type->fields[i];
  type->fields = fields;
  self->parameters = fields += own;
  for (size_t i = 0; i < count; i++, type->size += sizeof(parameter)) {
    const char *kind;
    int optional;
    if (!PyArg_ParseTuple(PyTuple_GetItem(parameters, (Py_ssize_t)i), "ssszp", &fields[i].name,
                          &kind, &fields[i].help, &fields[i].fallback, &optional))
      return false;
    fields[i].offset = type->size;
    fields[i].optional = optional;
    for (size_t k = 0; k < WEFT_COUNT_OF(field_kinds); k++)
      if (strcmp(kind, field_kinds[k].name) == 0) fields[i].kind = field_kinds[k].kind;
  }
  return true;
}

static bool type_from(arena *memory, PyObject *declared, python_type *self) {
  const char *name, *help, *kind_name;
  PyObject *parameters;
  int flag;
  if (!PyArg_ParseTuple(declared, "ssspO!O", &name, &help, &kind_name, &flag, &PyTuple_Type,
                        &parameters, &self->hooks))
    return false;
  weft_kind kind = WEFT_PRODUCER;
  while (kind < WEFT_SOURCE && strcmp(weft_kind_name(kind), kind_name) != 0) kind++;
  self->type = kind == WEFT_SOURCE ? source_type(flag) : function_type(kind, flag);
  self->type.name = name;
  self->type.help = help;
  self->type.data = self;
  return add_parameters(memory, self, parameters);
}

/* It borrows the texts and hooks of its declarations. */
typedef struct {
  weft_plugin plugin;
  PyObject *declarations;
  arena memory;
} python_plugin;

static void destroy_plugin(PyObject *capsule) {
  python_plugin *self = PyCapsule_GetPointer(capsule, "weft.plugin");
  Py_DECREF(self->declarations);
  arena_clear(&self->memory);
  free(self);
}

PyObject *core_make_plugin(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  python_plugin *self = calloc(1, sizeof *self);
  if (!self) return PyErr_NoMemory();
  PyObject *capsule = PyCapsule_New(self, "weft.plugin", destroy_plugin);
  if (!capsule) {
    free(self);
    return NULL;
  }
  self->declarations = Py_NewRef(arguments);
  const size_t count = (size_t)PyTuple_Size(arguments);
  python_type *types = arena_alloc(&self->memory, count, sizeof *types);
  const weft_module_type **list = arena_alloc(&self->memory, count + 1, sizeof(void *));
  bool valid = types && list;
  if (!valid) PyErr_NoMemory();
  for (size_t i = 0; valid && i < count; i++) {
    valid = type_from(&self->memory, PyTuple_GetItem(arguments, (Py_ssize_t)i), &types[i]);
    list[i] = &types[i].type;
  }
  self->plugin = (weft_plugin){WEFT_ABI, list};
  if (!valid) Py_CLEAR(capsule);
  return capsule;
}

/* The extension keeps the plugins that it gives. */
static weft_status ask_for_plugin(PyObject *extension, const char *method, const char *path,
                                  const weft_plugin **plugin) {
  PyGILState_STATE lock = PyGILState_Ensure();
  PyObject *capsule = path ? PyObject_CallMethod(extension, method, "N", text_object(path))
                           : PyObject_CallMethod(extension, method, NULL);
  *plugin = capsule ? PyCapsule_GetPointer(capsule, "weft.plugin") : NULL;
  Py_XDECREF(capsule);
  weft_status status = *plugin ? WEFT_OK : failure_from(extension);
  PyGILState_Release(lock);
  return *plugin ? WEFT_OK : status == WEFT_OK ? WEFT_ERROR_MISUSE : status;
}

static weft_status load_plugin(void *extension, const char *path, const weft_plugin **plugin) {
  return ask_for_plugin(extension, "load", path, plugin);
}

weft_status extend_registry(void *extension, weft_registry *registry) {
  weft_registry_set_loader(registry, &(weft_loader){".py", load_plugin, extension});
  const weft_plugin *sources, *functions;
  WEFT_TRY(ask_for_plugin(extension, "sources", NULL, &sources));
  WEFT_TRY(ask_for_plugin(extension, "functions", NULL, &functions));
  for (const weft_module_type *const *type = sources->types; *type; type++)
    WEFT_TRY(weft_registry_add_builtin(registry, *type));
  for (const weft_module_type *const *type = functions->types; *type; type++)
    WEFT_TRY(weft_registry_add(registry, *type));
  return WEFT_OK;
}

weft_status make_registry(PyObject *extension, weft_registry **registry) {
  WEFT_TRY(weft_registry_create(registry));
  WEFT_TRY(weft_registry_add_builtins(*registry));
  return extend_registry(extension, *registry);
}
