#include "batch/slot_resources.h"

weft_status resources_init(slot_resources *self, store *products, uint32_t index,
                           const slot_resources *const first_on_device[SPACE_COUNT],
                           void (*run)(weft_pool_task *task)) {
  environment *env = products->env;
  const graph *g = env->graph;
  self->env = env;
  self->store = products;
  self->index = index;
  WEFT_TRY(mailbox_init(&self->mailbox, env, run));
  WEFT_TRY(ARENA_NEW(&env->memory, self->uploads, (size_t)g->batch_product_count * SPACE_COUNT));

  WEFT_TRY(ARENA_NEW(&env->memory, self->streams, g->stream_count));
  for (uint32_t i = 0; i < g->stream_count; i++) {
    slot_stream *made = &self->streams[i];
    memory_space space = g->stream_spaces[i];
    made->notices = &self->mailbox.notices[i];
    made->space = space;
    made->borrowed =
        space != SPACE_HOST && i == g->shared_streams[space] && first_on_device[space] != self;
    if (made->borrowed)
      made->stream = first_on_device[space]->streams[i].stream;
    else
      WEFT_TRY(weft_stream_create(device_of_slot(&env->devices, space, index), &made->stream));
  }

  WEFT_TRY(ARENA_NEW(&env->memory, self->modules, g->steps.count));
  FOR_EACH_NODE(it, g->steps) {
    module_resources *made = &self->modules[it->step_index];
    made->workspace_memory = environment_scope(env, NO_SLOT); /* another slot may clear it */
    if (it->space != SPACE_HOST)
      WEFT_TRY(weft_token_create(env->devices.sets[it->space].backend, &made->token));
  }
  return WEFT_OK;
}

void resources_drop_workspaces(slot_resources *self) {
  FOR_EACH_NODE(it, self->env->graph->steps) {
    module_resources *kept = &self->modules[it->step_index];
    if (kept->workspace && it->type->destroy_workspace)
      it->type->destroy_workspace(kept->workspace);
    kept->workspace = NULL;
    scope_clear(&kept->workspace_memory);
  }
}

void resources_destroy(slot_resources *self) {
  if (!self->env) return;
  const graph *g = self->env->graph;
  if (self->modules) resources_drop_workspaces(self);
  for (uint32_t i = 0; self->modules && i < g->steps.count; i++)
    weft_token_destroy(self->modules[i].token);
  for (uint32_t i = 0; self->uploads && i < g->batch_product_count * SPACE_COUNT; i++)
    weft_token_destroy(self->uploads[i]);
  for (uint32_t i = 0; self->streams && i < g->stream_count; i++)
    if (!self->streams[i].borrowed) weft_stream_destroy(self->streams[i].stream);
  mailbox_destroy(&self->mailbox);
}
