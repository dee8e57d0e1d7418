/* A column in a file: a field, within any number of LH5's vectors of vectors. Each of those is a
 * group with `cumulative_length` and `flattened_data`. */
#ifndef WEFT_IO_COLUMN_H
#define WEFT_IO_COLUMN_H

#include "field.h"

typedef struct stored_column {
  /* The ends of each level, from the outermost on, and then the items. Each level counts the rows
   * of the next. The first has a row for each of the column's. */
  field *levels;
  unsigned lists;        /* the outer levels, which are real lists */
  unsigned array_levels; /* those that follow, which the attribute `weft_shape` calls arrays */
  weft_column value;     /* with its unit and link; `list` is not set */
} stored_column;

static inline field *column_items(const stored_column *self) {
  return &self->levels[self->lists + self->array_levels];
}

/* Its memory is the file's. Messages begin with the reference. If it is an array of a type that
 * cannot be read, the failure leaves its first level with a `reference` and `rows`. */
weft_status column_open(hdf5_file *file, const char *reference, uint32_t max_text,
                        stored_column *self);

/* Whether the reference names a vector of vectors. */
bool is_vector_of_vectors(const hdf5_file *file, const char *reference);

typedef struct reference_list {
  uint32_t count, capacity;
  const char **items;
} reference_list;

/* Adds all that may be a column within a group or compound type, at any depth: those that an LH5
 * table lists in its order, and then the others. Anything else is added itself. */
weft_status columns_within(hdf5_file *file, const char *reference, reference_list *found);

/* The names in a `datatype` attribute such as "table{a,b}"; none if it is no table or struct. */
weft_status lh5_members(hdf5_file *file, const char *group, weft_texts *names);

/* A reference as seen from `path`. It begins with a slash, and ends with none. Null if memory is
 * short. */
const char *reference_join(arena *memory, const char *path, const char *reference);

#endif
