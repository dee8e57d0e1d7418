/* <weft/context.h>: objects that end with a batch, and memory that outlasts it. */
#include <string.h>
#include <weft/internal/sharing.h>

#include "api/context.h"
#include "store/conditions.h"

weft_status weft_defer(weft_context *ctx, void (*destroy)(void *object), void *object) {
  weft_status status = context_expect(ctx, ~(unsigned)STAGE_TICK, "weft_defer");
  if (status == WEFT_OK) status = scope_defer(ctx->own.scope, destroy, object);
  if (status == WEFT_OK) return WEFT_OK;
  (void)weft_stream_finish(ctx->stream);
  destroy(object);
  return status;
}

/* A list of blocks. Each also owns the backends, since one of them has its allocator. */
struct weft_kept {
  weft_kept *next;
  block *block;
  weft_backend *backends[SPACE_COUNT];
};

/* The scopes of the source and of conditions do not change while batches run. */
static block *find_block(const weft_context *ctx, const void *address) {
  block *found = scope_find_block(&ctx->attempt->memory, address);
  if (!found) found = scope_find_block(&ctx->batch->memory, address);
  if (!found)
    found = scope_find_block(&state_of(ctx->env, ctx->env->graph->source)->memory, address);
  FOR_EACH_PORT(port, ctx->module) {
    const node *provider = port->product->producer;
    if (found || !node_is(provider, WEFT_CONDITIONS)) continue;
    const payload *own = provider->varies ? ctx->batch->payloads[provider->varying_index] : NULL;
    found = scope_find_block(own ? &own->memory : &state_of(ctx->env, provider)->memory, address);
  }
  return found;
}

weft_status weft_keep(weft_context *ctx, void *pointer, size_t bytes, weft_kept **kept) {
  WEFT_TRY(context_expect(ctx, STAGES_OF_STEP, "weft_keep"));
  if (bytes == 0) return WEFT_OK;
  void *address;
  memcpy(&address, pointer, sizeof address);
  block *found = find_block(ctx, address);
  if (!found) {
    void *copy;
    WEFT_TRY(scope_allocate(&ctx->own, bytes, &copy));
    WEFT_TRY(weft_copy_on_device(ctx->stream, copy, address, bytes));
    memcpy(pointer, &copy, sizeof copy);
    found = scope_find_block(ctx->own.scope, copy);
  }
  if (*kept && (*kept)->block == found) return WEFT_OK; /* a table's columns share one */

  weft_kept *added;
  WEFT_TRY(WEFT_NEW(added, 1));
  *added = (weft_kept){.next = *kept, .block = found};
  block_retain(found);
  job_devices *devices = &ctx->env->devices;
  devices->has_kept = true;
  for (memory_space space = 0; space < SPACE_COUNT; space++)
    if ((added->backends[space] = devices->sets[space].backend))
      weft_backend_retain(added->backends[space]);
  *kept = added;
  return WEFT_OK;
}

void weft_kept_release(weft_kept *kept) {
  while (kept) {
    weft_kept *next = kept->next;
    block_release(kept->block);
    for (memory_space space = 0; space < SPACE_COUNT; space++)
      weft_backend_close(kept->backends[space]);
    free(kept);
    kept = next;
  }
}
