/* Arrays on a GPU, as DLPack's capsules. NumPy does the same for those on the host. */
#include "binding.h"

#include <dlpack/dlpack.h>

typedef struct {
  DLManagedTensor managed;
  int64_t shape[WEFT_MAX_RANK + 2];
} exported;

static void delete_tensor(DLManagedTensor *self) {
  release_object(self->manager_ctx);
  free(self);
}

/* A consumer renames the capsule when it takes the tensor over. */
static void destroy_capsule(PyObject *capsule) {
  if (PyCapsule_IsValid(capsule, "dltensor"))
    delete_tensor(PyCapsule_GetPointer(capsule, "dltensor"));
}

PyObject *core_export_dlpack(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  DLTensor tensor = {.device.device_type = kDLCUDA, .dtype.lanes = 1};
  PyObject *shape, *owner;
  if (!PyArg_ParseTuple(arguments, "O&i(bb)O!O", to_address, &tensor.data, &tensor.device.device_id,
                        &tensor.dtype.code, &tensor.dtype.bits, &PyTuple_Type, &shape, &owner))
    return NULL;
  exported *self = malloc(sizeof *self);
  if (!self) return PyErr_NoMemory();
  tensor.shape = self->shape;
  tensor.ndim = (int)WEFT_MIN((size_t)PyTuple_Size(shape), WEFT_COUNT_OF(self->shape));
  for (int d = 0; d < tensor.ndim; d++)
    self->shape[d] = PyLong_AsLongLong(PyTuple_GetItem(shape, d));
  self->managed = (DLManagedTensor){tensor, Py_NewRef(owner), delete_tensor};
  PyObject *capsule = PyCapsule_New(self, "dltensor", destroy_capsule);
  if (!capsule) delete_tensor(&self->managed);
  return capsule;
}

PyObject *core_inspect_dlpack(PyObject *module WEFT_UNUSED, PyObject *arguments) {
  PyObject *capsule;
  const DLTensor *tensor;
  if (!PyArg_ParseTuple(arguments, "O", &capsule) ||
      !(tensor = PyCapsule_GetPointer(capsule, "dltensor")))
    return NULL;
  const size_t rank = (size_t)tensor->ndim;
  return Py_BuildValue(
      "K(bb)NN", (unsigned long long)(uintptr_t)tensor->data + tensor->byte_offset,
      tensor->dtype.code, tensor->dtype.bits,
      tuple_of(tensor->shape, rank, sizeof(int64_t), integer_at),
      tuple_of(tensor->strides, tensor->strides ? rank : 0, sizeof(int64_t), integer_at));
}
