#include "scheduler/each_event.h"

#include "api/context.h"

/* A product that is checked already is one that a source put while it read. */
static bool is_made_here(const attempt *within, const weft_port *port) {
  return port->use == PORT_OUTPUT && !port->product->accumulates &&
         !instance_of(within, port->product)->checked;
}

static weft_status take_table(product_instance *instance, table_buffer **table) {
  if (!instance->put) return weft_fail(WEFT_ERROR_MISUSE, "it was never put");
  *table = instance->in[SPACE_HOST];
  return table_buffer_trim(*table);
}

/* `tables` has a row per port, with an entry per event. */
static weft_status call_for(weft_context *ctx, uint32_t event, table_buffer **tables) {
  attempt *within = ctx->attempt;
  const node *module = ctx->module;
  weft_context one = *ctx;
  one.stage = STAGE_EVENT;
  one.event = event;
  mailbox_beat(&within->resources->mailbox, module, true);
  weft_status status = context_call(&one, module->code->each_event);
  if (status == WEFT_ERROR_DATA && !node_is_consumer(module))
    batch_fail_event(ctx->batch, within->begin + event, module, weft_message());
  else
    WEFT_TRY(status);

  FOR_EACH_PORT(port, module) {
    if (!is_made_here(within, port)) continue;
    product_instance *instance = instance_of(within, port->product);
    table_buffer **table = &tables[(size_t)port->index * attempt_events(within) + event];
    if (ctx->batch->alive[within->begin + event] && !port->product->unread)
      WEFT_TRY(weft_explain(take_table(instance, table), "its output '%s'", port->name));
    *instance = (product_instance){.rows = instance->rows};
  }
  return WEFT_OK;
}

weft_status call_for_each_event(weft_context *ctx) {
  attempt *within = ctx->attempt;
  size_t events = attempt_events(within);
  table_buffer **tables;
  WEFT_TRY(ARENA_NEW(&within->memory.notes, tables, ctx->module->port_count * events));
  for (uint32_t e = 0; e < events; e++)
    if (ctx->step->passed[e]) WEFT_TRY(call_for(ctx, e, tables));

  FOR_EACH_PORT(port, ctx->module) {
    if (!is_made_here(within, port) || port->product->extent == WEFT_OPAQUE) continue;
    product_instance *instance = instance_of(within, port->product);
    weft_table shape = {port->schema, port->product->extent, (uint32_t)events};
    WEFT_TRY(table_buffer_join(&ctx->own, &shape, tables + port->index * events,
                               &instance->in[SPACE_HOST]));
    instance->put = instance->selected = true;
  }
  return WEFT_OK;
}
