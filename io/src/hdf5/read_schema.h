/* Finding out what a column in a file is, from its shape alone. */
#ifndef WEFT_IO_READ_SCHEMA_H
#define WEFT_IO_READ_SCHEMA_H

#include "layout.h"

/* Fills in the type and unit. `*depth` counts the groups with `flattened_data` around its values,
 * and is at most `deepest`. */
weft_status read_column_schema(hid_t file, const char *path, unsigned deepest, arena *memory,
                               weft_column *column, unsigned *depth);

#endif
