/* Making contexts, and calling hooks with them. */
#include "api/context.h"

#include <assert.h>
#include <string.h>

#include "api/running.h"

weft_context context_outside(environment *env, store *products, const node *module, stage at) {
  scoped_allocator host = pinned_allocator(env, &state_of(env, module)->memory, module);
  return (weft_context){env, products, module, at, env->devices.host_stream, host, host};
}

weft_context context_in_source(slot_resources *resources, batch *filled, const node *source,
                               stage at) {
  scoped_allocator host = pinned_allocator(resources->env, &filled->memory, source);
  return (weft_context){.env = resources->env,
                        .store = resources->store,
                        .module = source,
                        .stage = at,
                        .stream = resources->streams[0].stream,
                        .own = host,
                        .host = host,
                        .batch = filled};
}

weft_context context_in_step(attempt *within, step *part) {
  const node *module = part->module;
  return (weft_context){.env = within->resources->env,
                        .store = within->resources->store,
                        .module = module,
                        .stage = STAGE_BATCH,
                        .stream = slot_stream_use(part->stream, module),
                        .own = attempt_allocator(within, module->space, module),
                        .host = attempt_allocator(within, SPACE_HOST, module),
                        .batch = within->batch,
                        .attempt = within,
                        .step = part};
}

weft_status context_call(weft_context *ctx, weft_hook hook) {
  assert(lock_none_held() && "a hook may take long, and may call back");
  uint32_t first = context_first_event(ctx);
  running_code code = {ctx->module, ctx->batch, first, first + context_event_count(ctx)};
  const running_code *outer = running_set(&code);
  if (*weft_message()) weft_message_set("%s", "");
  weft_status status = hook(ctx);
  running_set(outer);
  if (ctx->misuse) return weft_fail(WEFT_ERROR_MISUSE, "%s", ctx->misuse);
  if (status != WEFT_OK && !*weft_message()) weft_message_set("%s", weft_status_text(status));
  return status;
}

weft_status call_outside(store *products, const node *module, weft_hook hook) {
  if (!hook) return WEFT_OK;
  weft_context ctx = context_outside(products->env, products, module, STAGE_JOB);
  ctx.run = ctx.env->run;
  ctx.lumi = ctx.env->lumi;
  return node_explain(module, context_call(&ctx, hook));
}

weft_status context_expect(const weft_context *ctx, unsigned stages, const char *call) {
  if (ctx->stage & stages) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "%s cannot be called in this hook", call);
}

weft_status context_expect_port(const weft_context *ctx, const weft_port *port, port_use use) {
  if (!port)
    return weft_fail(WEFT_ERROR_MISUSE, "it uses a port that is not declared, or not connected");
  if (port->owner != ctx->module)
    return weft_fail(WEFT_ERROR_MISUSE, "it uses another module's port '%s'", port->name);
  if (port->use == use) return WEFT_OK;
  return weft_fail(WEFT_ERROR_MISUSE, "'%s' is not one of its %s", port->name,
                   use == PORT_INPUT ? "inputs" : "outputs");
}

weft_status context_new_state(weft_context *ctx, void **state) {
  size_t size = ctx->module->type->state_size;
  if (!size) return WEFT_OK;
  WEFT_TRY(scope_allocate(&ctx->host, size, state));
  memset(*state, 0, size);
  return WEFT_OK;
}
