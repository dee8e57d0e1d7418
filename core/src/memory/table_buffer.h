/* Tables in memory: making, slicing and joining them. Each belongs to the scope that it was
 * allocated in, and has no lock. */
#ifndef WEFT_CORE_TABLE_BUFFER_H
#define WEFT_CORE_TABLE_BUFFER_H

#include <weft/internal/tables.h>

#include "memory/scope.h"

/* The buffers with an entry per row lie in one block, so that one copy can move them all. */
typedef struct table_buffer {
  weft_table table;
  char *block; /* null if some lie elsewhere, as in a slice */
  size_t block_bytes;
  uint32_t allocated_rows; /* the rows that the block is laid out for */
  bool shares_offsets;     /* they lie outside the block */
} table_buffer;

/* A table with the schema, extent, events and capacity of `shape`, and undefined rows. It shares
 * `offsets`, or has its own if that is null. */
weft_status table_buffer_create(const scoped_allocator *in, const weft_table *shape,
                                uint32_t *offsets, table_buffer **made);

/* Replaces `*table` with one that shares the columns of `schema` with it, and has no others. */
weft_status table_keep_columns(scope *in, const weft_schema *schema, const weft_table **table);

/* The rest is for tables in host memory. */

/* No rows, or blank ones where the extent asks for rows. */
weft_status table_buffer_create_empty(const scoped_allocator *in, const weft_table *shape,
                                      table_buffer **made);

/* Moves a table with offsets of its own, or none, to a block with room for `rows`. */
weft_status table_buffer_move(const scoped_allocator *in, table_buffer *self, uint32_t rows);

weft_status table_buffer_check_offsets(const table_buffer *self);

/* Checks a finished table, and lowers its capacities to what it uses. */
weft_status table_buffer_trim(table_buffer *self);

/* Some of a table's events, sharing its rows and values. */
weft_status table_buffer_slice(const scoped_allocator *in, const weft_table *whole, uint32_t first,
                               uint32_t count, table_buffer **made);

/* A copy of a table with offsets in which only the events that passed have rows. Its lists have
 * only their values. */
weft_status table_buffer_pack(const scoped_allocator *in, const weft_table *from,
                              const uint8_t *passed, table_buffer **made);

/* For a table with one row per event: blanks those of the events that did not pass. */
void table_blank_rows(const weft_table *table, const uint8_t *passed);

/* One table from tables of one event each. A null part is an event with no rows, or a blank one. */
weft_status table_buffer_join(const scoped_allocator *in, const weft_table *shape,
                              table_buffer *const *parts, table_buffer **made);

#endif
