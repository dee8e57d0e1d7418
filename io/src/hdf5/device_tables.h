/* The tables of a batch that the output takes on a device, to compress their chunks there. This is
 * the output's weft_state(). Such a table has rows only for the events that passed.
 *
 * Where chunks begin is known only in the batch's turn. The unfinished one of each dataset stays on
 * the host, so that a commit needs no device: it goes up with the next batch, whose last rows come
 * down as they are. */
#ifndef WEFT_IO_DEVICE_TABLES_H
#define WEFT_IO_DEVICE_TABLES_H

#include "../deflate/deflation.h"
#include "output.h"

typedef struct device_column {
  weft_column_data *data;
  int dataset;
} device_column;

typedef struct device_tables {
  /* By the output's tables, for those on the device: copies on the host, in which a column that is
   * compressed on the device has no values. */
  weft_table *tables;
  deflation work;
  device_column *columns; /* of the work's series */
} device_tables;

/* In `create`: tells the job which tables are worth leaving on a device. */
weft_status device_tables_offer(hdf5_output *output, weft_context *ctx);

/* The output's `prepare`. It takes all the memory, and fetches what is left for the host to do. */
weft_status device_tables_prepare(weft_context *ctx);

/* In the batch's turn, under the output's mutex, if there are any series. */
weft_status device_tables_compress(device_tables *self, const appender *out, weft_stream *stream);

/* Once that work is done, and deflation_fetch() is queued: appends all values of the series. */
void device_tables_append(const device_tables *self, appender *out, weft_stream *stream);

#endif
