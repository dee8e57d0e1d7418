/* Bringing a device's products to the host. */
#include "run/step.h"

static weft_status queue_part(slot *owner, step *self, const product *made, lane *on) {
  holding *held = &owner->products[made->index];
  if (held->download.stage == DOWNLOAD_NEW) {
    held->download.from = &held->in[held->made_in]->table;
    if (made->keeper)
      WEFT_TRY(input_select_at_producer(owner, made->keeper, on, &held->download.from));
  }
  memory host = slot_memory(owner, PLACE_HOST, self->node);
  memory device = slot_memory(owner, held->made_in, self->node);
  return download_advance(&held->download, &host, &device, on->stream);
}

/* The first part has to wait for the producer. Later ones have nothing to wait for, and go on a
 * stream that all slots share: a device's copy engine would not serve several in order. */
static weft_status begin_part(slot *owner, step *self, const product *made) {
  holding *held = &owner->products[made->index];
  bool first = held->download.stage == DOWNLOAD_NEW;
  lane *on =
      &owner->lanes[first ? made->download_lane : owner->job->graph.shared_lanes[held->made_in]];
  lane_use(on, self->node);
  if (first) WEFT_TRY(weft_token_acquire(self->token, WEFT_READ, on->stream));
  if (made->extent == WEFT_OPAQUE) {
    /* Nothing is copied, but its consumer still must not overtake the producer's kernels. */
    held->download.stage = DOWNLOAD_LAST;
  } else {
    slot_signal(owner, WEFT_SIGNAL_BEGIN, WEFT_DOWNLOADING, self->node, on);
    slot_fail(owner, self->node,
              weft_explain(queue_part(owner, self, made, on), "its output '%s'", made->name));
    slot_signal(owner, WEFT_SIGNAL_END, WEFT_DOWNLOADING, self->node, on);
  }
  held->downloading = on;
  held->ticket = lane_ticket(on);
  return WEFT_OK;
}

static weft_status advance(slot *owner, step *self, const product *made) {
  holding *held = &owner->products[made->index];
  if (held->downloading && !lane_reached(held->downloading, held->ticket)) return WEFT_OK;
  if (owner->failed || (made->keeper && !input_is_decided(owner, made->keeper))) return WEFT_OK;
  if (held->download.stage != DOWNLOAD_LAST) return begin_part(owner, self, made);
  if (held->download.copy) WEFT_TRY(stored_trim(held->download.copy));
  held->in[PLACE_HOST] = held->download.copy;
  held->on_host = true;
  return WEFT_OK;
}

bool step_download(slot *owner, step *self, bool with_keeper) {
  bool arrived = true;
  FOR_EACH_PORT(port, self->node) {
    const holding *held = &owner->products[port->product->index];
    if (port->use != PORT_OUTPUT || !port->product->downloaded || held->on_host) continue;
    if ((port->product->keeper != NULL) != with_keeper) continue;
    slot_fail(owner, self->node,
              weft_explain(advance(owner, self, port->product), "its output '%s'", port->name));
    arrived &= held->on_host;
  }
  return arrived;
}
