/* From rows that have been located in a file, to tables in memory. Thread-safe. Messages do not
 * name the file. */
#ifndef WEFT_IO_LOAD_H
#define WEFT_IO_LOAD_H

#include "event_file.h"

/* The rows that some events have in one table. */
typedef struct located {
  const file_table *table;
  span rows;       /* from the first to the last, with any gaps */
  int64_t *ends;   /* of each event, counted in the file; null with one row per event */
  int64_t *starts; /* the same, if there may be gaps; else null */
  bool is_taken;   /* by another way of reading, so piece_load() passes over it */
} located;

/* Events of a file that follow each other, and their rows. */
typedef struct event_piece {
  span events;
  uint32_t table_count;
  located *tables;
} event_piece;

/* For a table with `ends`: the offsets of its events in memory, where they have no gaps. */
void located_offsets(const located *at, uint64_t events, uint32_t *offsets);

/* Whether its values change their type on the way to their reader. */
bool file_column_is_converted(const file_column *column);

/* About how much memory it takes to read those rows of a table. */
weft_status table_bytes(const file_table *table, span rows, uint64_t *bytes);

/* Whoever owns the tables' memory. `t` counts in the piece. */
typedef struct table_sink {
  /* As weft_put_table() and weft_put_table_values(). The table has the mapping's columns. */
  weft_status (*table)(void *data, uint32_t t, uint32_t rows, weft_table **table);
  weft_status (*values)(void *data, uint32_t t, uint32_t column, uint32_t count);
  /* A value of that event does not fit its reader's type, as the message says. */
  weft_status (*misfit)(void *data, uint32_t event);
  void *data;
} table_sink;

weft_status piece_load(const event_file *file, const event_piece *self, const table_sink *sink);

/* Tables in an arena, as a sink's data. */
typedef struct arena_tables {
  arena *memory;
  uint32_t events;
  weft_table *tables; /* for each of the piece; they come with their schema and extent */
} arena_tables;

/* A misfit is an error. */
table_sink arena_sink(arena_tables *data);

/* Points `schema` at a copy of a table's columns. */
weft_status mapped_schema(arena *memory, const mapped_table *table, weft_schema *schema);

#endif
