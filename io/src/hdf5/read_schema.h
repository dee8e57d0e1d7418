/* Finding out what a column in a file is, from its shape and attributes. */
#ifndef WEFT_IO_READ_SCHEMA_H
#define WEFT_IO_READ_SCHEMA_H

#include "layout.h"

/* Fills in what the values of a column that has its name are, and their unit. `*depth` counts the
 * groups with `flattened_data` around them, and is at most `deepest`. `*unnested` says that they
 * are arrays in one dataset of several dimensions. */
weft_status read_column_schema(hid_t file, const char *path, unsigned deepest, uint32_t max_text,
                               arena *memory, weft_column *column, unsigned *depth, bool *unnested);

#endif
