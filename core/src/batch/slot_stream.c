/* A long wait takes no worker: the device sends a notice. But that wakes three sleeping threads in
 * turn, which can take longer than a small batch does. So while a stream's waits are brief, its
 * slot may stay in the workers' queue and poll at each turn. */
#include "batch/slot_stream.h"

#include <assert.h>

static const double brief_seconds = 500e-6;

weft_stream *slot_stream_use(slot_stream *self, const node *user) {
  self->dirty = self->space != SPACE_HOST;
  self->last_user = user;
  return self->stream;
}

uint64_t slot_stream_ticket(slot_stream *self) {
  self->wanted = self->asked + self->dirty;
  return self->wanted;
}

/* The batch's memory is only safe to free once the stream is idle, so block this once. */
static void give_up(slot_stream *self, weft_status status) {
  mailbox_post_failure(self->notices->mailbox, NULL, status);
  mailbox_notify(self->notices, weft_stream_finish(self->stream));
}

static void ask_for_notice(slot_stream *self) {
  weft_status status = weft_stream_notify(self->stream, mailbox_notify, self->notices);
  if (status != WEFT_OK) give_up(self, status);
}

static void end_polling(slot_stream *self) {
  weft_event_destroy(self->polled);
  self->polled = NULL;
}

void slot_stream_await(slot_stream *self, bool may_poll) {
  /* One wait at a time, so that they end in order. */
  if (self->wanted <= self->asked || !slot_stream_reached(self, self->asked)) return;
  assert(self->space != SPACE_HOST && !self->polled);
  self->asked++;
  self->dirty = false;
  self->notices->asked_at = weft_seconds();
  if (!may_poll || self->notices->last_wait >= brief_seconds) {
    ask_for_notice(self);
    return;
  }
  weft_status status = weft_event_create(weft_stream_device(self->stream), &self->polled);
  if (status == WEFT_OK) status = weft_event_record(self->polled, self->stream);
  if (status == WEFT_OK) return;
  end_polling(self);
  give_up(self, status);
}

void slot_stream_poll(slot_stream *self) {
  bool done;
  weft_status status = weft_event_query(self->polled, &done);
  if (status == WEFT_OK && !done && weft_seconds() - self->notices->asked_at < brief_seconds)
    return;
  end_polling(self);
  if (status != WEFT_OK)
    give_up(self, status);
  else if (done)
    mailbox_notify(self->notices, WEFT_OK);
  else
    ask_for_notice(self);
}
