/* Which of an attempt's events a module gets. Modules that get the same ones share a selection, and
 * with it each copy of a table that has only those. The attempt owns them, so they have no lock. */
#ifndef WEFT_CORE_SELECTION_H
#define WEFT_CORE_SELECTION_H

#include "batch/attempt.h"

/* Something that one stream has put in a device's memory, for others to read. */
typedef struct shared_copy {
  const product *of; /* null for the selection's own flags */
  memory_space space;
  const void *data; /* the flags, or a weft_table */
  weft_token *made; /* null on the host */
  struct shared_copy *next;
} shared_copy;

typedef struct selection {
  const uint8_t *passed;
  uint32_t passing; /* fewer than all */
  shared_copy *copies;
  struct selection *next;
} selection;

/* Clears the events that the filters reject, and returns how many are left. */
uint32_t selection_apply(const attempt *self, const weft_port *filters, uint8_t *passed);

/* Fills the step's `passed`, `passing` and `selection`. */
weft_status selection_choose(attempt *self, step *reader);

/* The selection with these flags, which it may keep; null if they pass all events. */
weft_status selection_find(attempt *self, const uint8_t *passed, uint32_t passing,
                           selection **found);

/* `*data` is null if there is no such copy yet. Otherwise the stream waits for it. */
weft_status selection_find_copy(const selection *self, const product *of, memory_space space,
                                weft_stream *stream, const void **data);

/* For a copy that has just been queued on the stream. */
weft_status selection_add_copy(attempt *within, selection *self, const product *of,
                               memory_space space, weft_stream *stream, const void *data);

/* Queues a copy of a table in the stream's memory, in which the other events have no rows or a
 * blank one. */
weft_status selection_copy_table(attempt *within, selection *self, const node *module,
                                 slot_stream *on, const weft_table *from, table_buffer **to);

#endif
