#include "scheduler/intervals.h"

#include "api/context.h"

/* `entries` are by port index. */
static weft_status publish(weft_context *ctx, store_entry *entries) {
  const node *module = ctx->module;
  WEFT_TRY(ARENA_NEW(&ctx->own.scope->notes, ctx->published, module->port_count));
  WEFT_TRY(context_call(ctx, module->code->produce));
  FOR_EACH_PORT(port, module) {
    if (port->use != PORT_OUTPUT) continue;
    table_buffer *table = ctx->published[port->index].in[SPACE_HOST];
    if (!table) return weft_fail(WEFT_ERROR_MISUSE, "its output '%s' was never put", port->name);
    WEFT_TRY(weft_explain(table_buffer_trim(table), "its output '%s'", port->name));
    (entries ? &entries[port->index] : store_entry_of(ctx->store, port->product))->host = table;
  }
  return WEFT_OK;
}

weft_status publish_once(store *products, const node *module) {
  weft_context ctx = context_outside(products->env, products, module, STAGE_ONCE);
  return node_explain(module, publish(&ctx, NULL));
}

/* It is valid for as long as its range, its inputs and its own choice all are. */
static weft_status fill(payload *self, uint64_t lumi) {
  store *products = self->store;
  const node *provider = self->provider;
  weft_context ctx = context_outside(products->env, products, provider, STAGE_ONCE);
  spec_interval chosen = {lumi, lumi};
  ctx.own.scope = ctx.host.scope = &self->memory;
  ctx.run = (uint32_t)(lumi >> 32);
  ctx.lumi = (uint32_t)lumi;
  ctx.interval = provider->type->chooses_intervals ? &chosen : NULL;
  self->valid = provider->spec->interval;
  FOR_EACH_PORT(port, provider) {
    if (port->use == PORT_OUTPUT || !port->product->producer->varies) continue;
    payload *input = products->in_force[port->product->producer->varying_index];
    self->valid = intervals_intersect(self->valid, input->valid);
    WEFT_TRY(payload_use(input, &self->memory)); /* whose values it may borrow */
  }
  WEFT_TRY(publish(&ctx, self->entries));
  if (ctx.interval) self->valid = intervals_intersect(self->valid, chosen);
  return files_check_module(&products->env->files, provider->spec);
}

static weft_status load(store *products, const node *provider, uint64_t lumi, payload **loaded) {
  WEFT_TRY(payload_create(products, provider, loaded));
  weft_error error = {0};
  weft_error_keep(&error, fill(*loaded, lumi));
  if (error.status == WEFT_OK) {
    /* Any other provider may count on being called only once. */
    (*loaded)->stays =
        provider->is_stored ||
        !(provider->type->can_reload || provider->type->chooses_intervals || provider->is_derived);
    payload_add(*loaded);
    return WEFT_OK;
  }
  payload_release(*loaded);
  *loaded = NULL;
  return node_explain(provider, weft_error_raise(&error));
}

weft_status publish_range(store *products, const node *provider) {
  payload *loaded;
  WEFT_TRY(load(products, provider, provider->spec->interval.first, &loaded));
  FOR_EACH_PORT(port, provider)
    if (port->use == PORT_OUTPUT)
      store_entry_of(products, port->product)->host = loaded->entries[port->index].host;
  payload_release(loaded);
  return WEFT_OK;
}

/* The next range is most often the one after the last. */
static const node *find_range(const node *first, const node *last_used, uint64_t lumi) {
  for (int pass = 0; pass < 2; pass++)
    for (const node *it = pass ? first : last_used; it; it = it->next_range)
      if (interval_has(it->spec->interval, lumi)) return it;
  return NULL;
}

static bool has_inputs(const store *products, const node *provider) {
  FOR_EACH_PORT(port, provider) {
    const node *input = port->product->producer;
    if (port->use != PORT_OUTPUT && input->varies && !products->in_force[input->varying_index])
      return false;
  }
  return true;
}

/* A block that nothing covers is an error only if a module is called for it. */
static weft_status change(store *products, const node *first, uint64_t lumi) {
  payload **place = &products->in_force[first->varying_index];
  const node *provider = find_range(first, *place ? (*place)->provider : NULL, lumi);
  payload_release(*place);
  *place = NULL;
  if (!provider || !has_inputs(products, provider)) return WEFT_OK;
  *place = conditions_find(products, provider, lumi);
  return *place ? WEFT_OK : load(products, provider, lumi, place);
}

weft_status intervals_enter(store *products, batch *next) {
  const uint64_t lumi = lumi_key(next->run, next->lumi);
  products->env->lumi = next->lumi;
  FOR_EACH_NODE(it, products->env->graph->varying) {
    payload *const *place = &products->in_force[it->varying_index];
    if (!*place || !interval_has((*place)->valid, lumi))
      WEFT_TRY(weft_explain(change(products, it, lumi), "run %u, lumi %u", next->run, next->lumi));
    next->payloads[it->varying_index] = *place;
    if (*place) WEFT_TRY(payload_use(*place, &next->conditions));
  }
  return WEFT_OK;
}
