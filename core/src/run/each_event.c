/* Runs a module that knows nothing of batches: each event gets its own tables, which are joined. */
#include "context/context.h"
#include "run/step.h"

/* A product that is final already is one that a source put while it read. */
static bool makes_piece(const slot *owner, const weft_port *port) {
  return port->use == PORT_OUTPUT && !port->product->accumulates &&
         !owner->products[port->product->index].final;
}

static weft_status take_piece(holding *held, stored **piece) {
  if (!held->put) return weft_fail(WEFT_ERROR_MISUSE, "it was never published");
  if (!held->in[PLACE_HOST])
    return weft_fail(WEFT_ERROR_MISUSE, "`each_event` cannot make an opaque product");
  *piece = held->in[PLACE_HOST];
  return stored_trim(*piece);
}

/* `pieces` has a row per port, with an entry per event. */
static weft_status call_for(weft_context *ctx, uint32_t event, stored **pieces) {
  slot *owner = ctx->slot;
  weft_context one = *ctx;
  one.stage = STAGE_EVENT;
  one.event = event;
  slot_pulse(owner, ctx->node, true);
  weft_status status = context_call(&one, ctx->node->code->each_event);
  if (status == WEFT_ERROR_DATA && !node_commits(ctx->node))
    batch_fail_event(&owner->batch, owner->begin + event, ctx->node, weft_message());
  else
    WEFT_TRY(status);

  FOR_EACH_PORT(port, ctx->node) {
    if (!makes_piece(owner, port)) continue;
    holding *held = &owner->products[port->product->index];
    if (owner->batch.alive[owner->begin + event])
      WEFT_TRY(weft_explain(take_piece(held, &pieces[port->index * slot_events(owner) + event]),
                            "its output '%s'", port->name));
    *held = (holding){0};
  }
  return WEFT_OK;
}

weft_status call_for_each_event(weft_context *ctx) {
  slot *owner = ctx->slot;
  uint32_t events = slot_events(owner);
  stored **pieces;
  WEFT_TRY(ARENA_NEW(&owner->memory.notes, pieces, (size_t)ctx->node->port_count * events));
  for (uint32_t e = 0; e < events; e++)
    if (ctx->step->work.passed[e]) WEFT_TRY(call_for(ctx, e, pieces));

  FOR_EACH_PORT(port, ctx->node) {
    if (!makes_piece(owner, port) || port->product->extent == WEFT_OPAQUE) continue;
    holding *held = &owner->products[port->product->index];
    weft_table shape = {port->schema, port->product->extent, events};
    WEFT_TRY(stored_join(&ctx->own, &shape, pieces + port->index * events, &held->in[PLACE_HOST]));
    held->put = held->selected = true;
  }
  return WEFT_OK;
}
