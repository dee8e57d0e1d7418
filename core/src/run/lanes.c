/* Waiting for a slot's streams. A long wait takes no worker: the device sends a notice. But that
 * wakes three sleeping threads in turn, which can take longer than a small batch does. So while a
 * lane's waits are brief, its slot stays in the workers' queue and polls at each turn. */
#include "run/slot.h"

static const double brief_seconds = 500e-6;

weft_stream *lane_use(lane *self, const node *user) {
  self->dirty = self->on_device;
  self->last_user = user;
  return self->stream;
}

uint64_t lane_ticket(lane *self) {
  self->wanted = self->armed + self->dirty;
  return self->wanted;
}

static bool wait_is_brief(const lane *self) {
  return weft_seconds() - self->armed_at < brief_seconds;
}

static void notice(void *data, weft_status status) {
  lane *self = data;
  slot *owner = self->slot;
  self->was_brief = wait_is_brief(self);
  slot_fail(owner, NULL, status);
  pthread_mutex_lock(&owner->lock);
  self->done++;
  slot_wake_locked(owner);
  pthread_mutex_unlock(&owner->lock);
}

/* The batch's memory is only safe to free once the stream is idle, so block this once. */
static void give_up(lane *self, weft_status status) {
  slot_fail(self->slot, NULL, status);
  notice(self, weft_stream_finish(self->stream));
}

static void ask_for_notice(lane *self) {
  weft_status status = weft_stream_notify(self->stream, notice, self);
  if (status != WEFT_OK) give_up(self, status);
}

static weft_status begin_polling(lane *self) {
  WEFT_TRY(weft_event_create(weft_stream_device(self->stream), &self->polled));
  return weft_event_record(self->polled, self->stream);
}

static void end_polling(lane *self) {
  weft_event_destroy(self->polled);
  self->polled = NULL;
}

static void arm(lane *self) {
  self->armed++;
  self->dirty = false;
  self->armed_at = weft_seconds();
  if (!self->was_brief || !self->slot->mostly_launches) {
    ask_for_notice(self);
    return;
  }
  weft_status status = begin_polling(self);
  if (status == WEFT_OK) return;
  end_polling(self);
  give_up(self, status);
}

/* One wait at a time per lane, so that they end in order. */
void lanes_arm(slot *self) {
  FOR_EACH_LANE(it, self)
  if (it->wanted > it->armed && lane_reached(it, it->armed)) arm(it);
}

static void poll_lane(lane *self) {
  bool done;
  weft_status status = weft_event_query(self->polled, &done);
  if (status == WEFT_OK && !done && wait_is_brief(self)) return;
  end_polling(self);
  if (status != WEFT_OK)
    give_up(self, status);
  else if (done)
    notice(self, WEFT_OK);
  else
    ask_for_notice(self);
}

void lanes_poll(slot *self) {
  FOR_EACH_LANE(it, self)
  if (it->polled) poll_lane(it);
}

bool lanes_are_polled(const slot *self) {
  FOR_EACH_LANE(it, self)
  if (it->polled) return true;
  return false;
}
