/* One array of events, with the place of each column that is read. The reader and the batches that
 * have its events each own a count. It is constant, so they need no lock. */
#ifndef WEFT_EXCHANGE_PIECE_H
#define WEFT_EXCHANGE_PIECE_H

#include <stdatomic.h>

#include "mapping.h"

typedef struct arrow_offsets {
  const char *data; /* null if there is no such list */
  int width;
} arrow_offsets;

static inline int64_t offset_at(arrow_offsets offsets, int64_t i) {
  if (!offsets.data) return i;
  return offsets.width == 4 ? ((const int32_t *)offsets.data)[i]
                            : ((const int64_t *)offsets.data)[i];
}

/* An event has the rows from `rows[event]` on, and a row the values from `lists[row]` on. A value
 * has the items of `items` from `shift + value * weft_value_items()` on. */
typedef struct placed_column {
  arrow_offsets rows, lists;
  const struct ArrowArray *items;
  int64_t shift;
  arrow_type type;
} placed_column;

typedef struct placed_table {
  arrow_offsets rows;
  placed_column *columns;
} placed_table;

typedef struct arrow_piece {
  atomic_uint owners;
  weft_arrow_piece given;
  arena memory;
  uint64_t events, bytes;
  placed_table *tables;
  placed_column ids[ID_COUNT];
} arrow_piece;

/* Finds the columns of the mapping in `self->given`, and checks their types and for nulls. */
weft_status arrow_piece_place(arrow_piece *self, const arrow_mapping *mapping);

void arrow_piece_release(void *data);

/* Puts the piece's origin before the message of a failure. */
weft_status arrow_piece_explain(const arrow_piece *self, weft_status status);

/* load.c. `ids` has the defaults already. */
weft_status arrow_piece_ids(const arrow_piece *self, const arrow_mapping *mapping, uint64_t first,
                            uint32_t count, weft_event_id *ids);
weft_status arrow_piece_load(const arrow_piece *self, const arrow_mapping *mapping, uint64_t first,
                             weft_context *ctx);

#endif
