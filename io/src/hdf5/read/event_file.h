/* A file as a resolved mapping sees it: with the datasets of the columns that are read open, and
 * checked against the mapping and each other. Once it is bound, any threads may read it. */
#ifndef WEFT_IO_EVENT_FILE_H
#define WEFT_IO_EVENT_FILE_H

#include "mapping.h"

typedef struct file_column {
  const mapped_column *mapped;
  stored_column stored;
  const field *levels; /* those of `stored` from the one that has the table's rows on */
  weft_column value;   /* as it is stored, in this table */
} file_column;

typedef struct file_table {
  const mapped_table *mapped;
  file_column *columns;

  /* Those that the mapping has. `ends` also stands for LH5's offsets, and for `offsets`. */
  field starts, ends, counts, key;
  const field *shortest; /* of the datasets with its rows; null if the table is not there to read */
  uint64_t row_bytes;    /* that reading takes, apart from the values of lists; at least 1 */
} file_table;

typedef struct event_file {
  hdf5_file file;
  const mapping *mapping;
  file_table *tables;
  field ids[ID_COUNT];
  uint64_t events; /* 0 if `group_by` makes them */
  uint64_t length; /* in positions: its events, or else the rows of all its tables */
} event_file;

/* `self->file` is open. The mapping is borrowed, and learns units. `committed` is the number of
 * whole events if the file says it, or else UINT64_MAX. Messages do not name the file. */
weft_status event_file_bind(event_file *self, mapping *with, uint64_t committed);

/* Fails if something stands in the way of reading it, such as a missing filter. */
weft_status event_file_check_readable(const event_file *self);

/* Fails unless the columns of an LH5 table have the same rows in these events. */
weft_status file_table_check_rows(const file_table *self, span events);

#endif
