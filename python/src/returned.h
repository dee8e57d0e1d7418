/* The arrays that a Python function has returned for a table. They describe only the events that
 * passed, and Python has checked their types and lengths. */
#ifndef WEFT_PYTHON_RETURNED_H
#define WEFT_PYTHON_RETURNED_H

#include "binding.h"

typedef struct returned_array {
  const void *data;
  Py_ssize_t stride; /* in bytes; on the host the entries have no gaps */
  int on_host;
} returned_array;

typedef struct returned_column {
  returned_array values, start, length;
  uint32_t capacity; /* of a list's values */
} returned_column;

typedef struct returned_table {
  uint32_t rows;
  returned_array offsets;
  returned_column *columns; /* for free() */
} returned_table;

/* It borrows the arrays from `result`. False after an exception. */
bool returned_from(PyObject *result, uint32_t column_count, returned_table *self);

/* These need no lock. `like` is the input whose rows the output has, or null. */
weft_status returned_put(const returned_table *self, weft_context *ctx, weft_port *output,
                         weft_port *like, const weft_kept_batch *batch);
weft_status returned_accumulate(const returned_table *self, weft_context *ctx, weft_port *sums);

#endif
