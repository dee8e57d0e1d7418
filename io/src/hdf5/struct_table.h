/* A small table in a file, written from an array of structs and read back into one. The caller's
 * arena owns what is read. Each call takes the lock around HDF5. */
#ifndef WEFT_IO_STRUCT_TABLE_H
#define WEFT_IO_STRUCT_TABLE_H

#include "h5.h"

typedef struct struct_column {
  const char *name;
  size_t offset;
  weft_type type;
  bool text; /* the member is a `const char *`, and `type` is unused */
} struct_column;

#define STRUCT_COLUMN(type, member, ...)                                                           \
  { #member, offsetof(type, member), __VA_ARGS__ }

typedef struct struct_table {
  size_t row_size;
  size_t column_count;
  const struct_column *columns;
} struct_table;

weft_status struct_table_write(hid_t file, const char *path, const struct_table *table,
                               arena *memory, const void *rows, uint32_t count);

/* `rows` is the address of a pointer to the struct, which is not null afterwards. */
weft_status struct_table_read(hid_t file, const char *path, const struct_table *table,
                              arena *memory, void *rows, uint32_t *count);

#endif
