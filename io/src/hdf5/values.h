/* Datasets of a column's values: numbers, bools or texts, or fixed arrays of those. The first
 * dimension counts the values. Of a weft_column, these calls use only what describes one value. */
#ifndef WEFT_IO_VALUES_H
#define WEFT_IO_VALUES_H

#include "h5.h"

#include <weft/internal/tables.h>

/* The length that texts of variable length are read at, unless `max_text` gives one. */
enum { DEFAULT_MAX_TEXT = 256, LARGEST_MAX_TEXT = 1 << 20 };

/* A size or position in each dimension, as HDF5 takes them. */
typedef struct extents {
  hsize_t of[1 + WEFT_MAX_RANK];
} extents;

/* Of that many values. */
extents values_extents(const weft_column *value, uint64_t count);

/* `rows`, or fewer if a chunk of that many wide values would be too large. */
uint32_t values_chunk_rows(const weft_column *value, uint32_t rows);

/* The type of one number, bool or text. */
hid_t values_type(h5_scope *scope, const weft_column *value);

/* The `datatype` attribute of values inside `depth` groups with `flattened_data`. */
typedef struct datatype_text {
  char text[sizeof "array<1>{}" * (WEFT_MAX_RANK + 3) + sizeof "array_of_equalsized_arrays"];
} datatype_text;
datatype_text values_datatype(const weft_column *value, unsigned depth);

/* An empty dataset that can grow, with its `datatype`. The scope owns it. */
hid_t values_create(h5_scope *scope, hid_t parent, const char *path, const weft_column *value,
                    uint32_t chunk_rows, bool compress);

/* Fills in the shape from that many sizes, and checks the value. */
weft_status values_describe_shape(const hsize_t *sizes, int rank, arena *memory,
                                  weft_column *value);

/* Copies a text of at most `size` bytes to `to`, which gets `bytes`. False if that would cut it. */
bool text_copy(char *to, size_t bytes, const char *from, size_t size);

#endif
