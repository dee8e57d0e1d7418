/* Waiting for a slot's streams with no worker. */
#include "run/slot.h"

weft_stream *lane_use(lane *self, const node *user) {
  self->dirty = self->on_device;
  self->last_user = user;
  return self->stream;
}

uint64_t lane_ticket(lane *self) {
  self->wanted = self->armed + self->dirty;
  return self->wanted;
}

static void notice(void *data, weft_status status) {
  lane *self = data;
  slot *owner = self->slot;
  slot_fail(owner, NULL, status);
  pthread_mutex_lock(&owner->lock);
  self->done++;
  slot_wake_locked(owner);
  pthread_mutex_unlock(&owner->lock);
}

/* One notice at a time per lane, so that they come in order. */
void lanes_arm(slot *self) {
  for (uint32_t i = 0; i < self->job->graph.lane_count; i++) {
    lane *it = &self->lanes[i];
    if (it->wanted <= it->armed || !lane_reached(it, it->armed)) continue;
    it->armed++;
    it->dirty = false;
    weft_status status = weft_stream_notify(it->stream, notice, it);
    if (status == WEFT_OK) continue;
    /* The batch's memory is only safe to free once the stream is idle, so block this once. */
    slot_fail(self, NULL, status);
    notice(it, weft_stream_finish(it->stream));
  }
}
