/* Goes through a file's events in order, and finds their ids and rows. For one thread at a time.
 * Messages do not name the file. */
#ifndef WEFT_IO_HDF5_CURSOR_H
#define WEFT_IO_HDF5_CURSOR_H

#include "load.h"

#include <weft/source.h>

enum { IDS_AT_ONCE = 1024, KEYS_AT_ONCE = 4096 };

typedef struct table_cursor {
  uint64_t row; /* where the last event ended */

  /* With `group_by`. */
  uint64_t searched; /* how far the search has got */
  struct key_groups *keys;
} table_cursor;

/* The keys that were last read, with each stretch of equal ones as one group. */
typedef struct key_groups {
  span rows;
  uint32_t count, searched;    /* that is the group which has the row `searched`, if any has */
  uint32_t ends[KEYS_AT_ONCE]; /* counted in `rows` */
  uint64_t values[KEYS_AT_ONCE];
} key_groups;

typedef struct event_cursor {
  const event_file *file;
  uint64_t event;       /* of the file, from 0 */
  uint64_t last_number; /* of the event before, if a table has `group_by` */
  table_cursor *tables; /* for each of those in `found` */

  event_piece found;
  uint32_t capacity; /* of the arrays here and in `found`, in events */
  weft_event_id *ids;
  uint64_t *positions;
} event_cursor;

/* Starts at the file's first event. `self` is zeroed, and needs closing even after a failure. */
weft_status cursor_open(event_cursor *self, const event_file *file);
void cursor_close(event_cursor *self);

/* Within the file. It is the file's `length` after the last event. */
uint64_t cursor_position(const event_cursor *self);

/* Moves on to the first event whose position is not below this one. */
weft_status cursor_seek(event_cursor *self, uint64_t position);

/* Finds the next events, which are of one run: at least one, and then at most `events` and about
 * `bytes`. It stops short of damage, since the job may never get there. The range is the cursor's,
 * and its positions count on from `first_position`, the file's in the input. */
weft_status cursor_find(event_cursor *self, uint64_t first_position, uint32_t events,
                        uint64_t bytes, weft_source_range *range);

/* Takes the first `count` of those, and leaves just them in `found`. */
void cursor_advance(event_cursor *self, uint32_t count);

/* The ids of any events, unless `group_by` makes them. Thread-safe. */
weft_status read_ids(const event_file *file, uint64_t first_position, span events,
                     weft_event_id *ids);

/* locate.c. Each finds the rows of the cursor's next `*count` events, and fills in `ends` and
 * `starts`. */

/* By the index of one table. */
weft_status locate_by_index(const event_cursor *self, uint32_t t, uint32_t count);

/* Of all tables with `group_by`. If their values make the events, it also gives those their ids and
 * positions. It finds fewer once they have `bytes`, or the file ends. */
weft_status locate_by_key(event_cursor *self, uint32_t *count, uint64_t bytes);

#endif
