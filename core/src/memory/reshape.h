/* Work on a table's rows that is queued on a stream of the memory that the table is in. */
#ifndef WEFT_CORE_RESHAPE_H
#define WEFT_CORE_RESHAPE_H

#include "memory/table_buffer.h"

/* A copy in which events that did not pass have no rows, or a blank one. It shares the lists'
 * values. */
weft_status table_select(const scoped_allocator *in, weft_stream *stream, const weft_table *from,
                         const uint8_t *passed, table_buffer **to);

/* Puts the lists of one column end to end in `*values`. `copy` holds the table's rows on the host,
 * and gets the new starts and capacity. */
weft_status list_pack(const scoped_allocator *in, weft_stream *stream, const weft_table *from,
                      weft_buffer lists, weft_table *copy, void **values);

/* From a count for each row of a parent table to the rows of a new one, or the values of a list. */
typedef struct counting {
  const uint32_t *parent; /* its offsets; null to count per event */
  uint32_t events, capacity;
  uint32_t *counts, *first; /* by parent row; for new rows `first` replaces the counts */
  uint32_t *offsets;        /* of the new table; null for a list */
  uint64_t *device_total, *total;
  uint32_t cap;              /* of the rows of an event, */
  uint32_t *offsets_on_host; /* if this is not null */
  bool queued;
} counting;

/* Makes zeroed counts for a parent table with room for `rows`. */
weft_status counting_begin(counting *self, const scoped_allocator *in, const scoped_allocator *host,
                           weft_stream *stream, uint32_t rows);

/* The counts are the list's `rows` lengths, which this zeroes, and `first` is its starts. */
weft_status counting_begin_values(counting *self, const scoped_allocator *in,
                                  const scoped_allocator *host, weft_stream *stream,
                                  const weft_column_data *list, uint32_t rows);

/* Queues the sums, if it has begun and they are not queued yet. `*total` is valid when the stream
 * has finished. */
weft_status counting_queue(counting *self, weft_stream *stream);

/* After the sums: for each parent row, its first new row within the event, and how many it has. */
weft_status counting_describe(const counting *self, weft_stream *stream, uint32_t *first,
                              uint32_t *count);

#endif
