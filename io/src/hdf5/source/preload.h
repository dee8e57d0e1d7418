/* One pass over the input, decoded and held in memory. Starts zeroed. */
#ifndef WEFT_IO_HDF5_PRELOAD_H
#define WEFT_IO_HDF5_PRELOAD_H

#include "input_cursor.h"

/* An event with a value that does not fit its reader's type. */
typedef struct misfit {
  uint32_t event;
  const char *cause;
  struct misfit *next;
} misfit;

typedef struct held_piece {
  weft_source_range range; /* in the first pass */
  weft_table *tables;      /* those that are read */
  misfit *misfits;
  struct held_piece *next;
} held_piece;

typedef struct hdf5_preload {
  arena memory;
  const input_set *set;
  held_piece *first;
  weft_error damage; /* what ended the pass early, to be raised after the events before it */

  /* The next event. */
  uint64_t pass;
  const held_piece *piece;
  uint32_t event;
} hdf5_preload;

/* `shapes` has the schema and extent of each table that is read. */
weft_status hdf5_preload_fill(hdf5_preload *self, input_set *set, weft_context *ctx,
                              const weft_table *shapes, uint32_t count);

void hdf5_preload_seek(hdf5_preload *self, uint64_t position);

/* Adds events to the batch. They are those of `*piece`, from `*first` on. */
weft_status hdf5_preload_read(hdf5_preload *self, weft_context *ctx, uint32_t passes,
                              const held_piece **piece, uint32_t *first);

/* Puts the batch's events of a piece's table, which are those from `first` on. */
weft_status hdf5_preload_put(weft_context *ctx, weft_port *port, const weft_table *held,
                             uint32_t first);

#endif
