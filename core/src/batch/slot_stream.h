/* One of a slot's streams, and the slot's waits for it. The slot owns it, and it has no lock.
 *
 * A wait takes a ticket, which is reached when all work queued so far has finished. One notice from
 * the device serves all tickets that were taken before the slot went to sleep. */
#ifndef WEFT_CORE_SLOT_STREAM_H
#define WEFT_CORE_SLOT_STREAM_H

#include "batch/mailbox.h"

typedef struct slot_stream {
  weft_stream *stream;
  stream_notices *notices; /* in the mailbox */
  memory_space space;
  bool borrowed; /* from another slot of the same device */
  bool dirty;    /* work was queued since the last notice was asked for */
  const node *last_user;
  uint64_t wanted, asked; /* the highest ticket, and the notices that were asked for */
  weft_event *polled;     /* where the present wait ends, if the slot polls for it */
} slot_stream;

/* Call it before queueing work. */
weft_stream *slot_stream_use(slot_stream *self, const node *user);

uint64_t slot_stream_ticket(slot_stream *self);

static inline bool slot_stream_reached(const slot_stream *self, uint64_t ticket) {
  return self->notices->count >= ticket;
}

/* Before the slot sleeps: sees to it that the tickets will be reached. */
void slot_stream_await(slot_stream *self, bool may_poll);

/* At each turn of a slot, if `polled` is set. */
void slot_stream_poll(slot_stream *self);

#endif
