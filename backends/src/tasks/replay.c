#include "flow.h"

static weft_status find_stand_in(weft_flow *flow, weft_token *token, stand_in **found) {
  for (size_t i = flow->stand_in_count; i--;) {
    *found = &flow->stand_ins[i];
    if ((*found)->use.token == token) return WEFT_OK;
  }
  stand_in *all = realloc(flow->stand_ins, (flow->stand_in_count + 1) * sizeof *all);
  WEFT_TRY(weft_allocated(all));
  flow->stand_ins = all;
  *found = &all[flow->stand_in_count];
  **found = (stand_in){.use.token = token};
  WEFT_TRY(weft_token_create(flow->backend, &(*found)->token));
  flow->stand_in_count++;
  return WEFT_OK;
}

weft_status replay_take_stand_ins(weft_task *task) {
  if (task->flow->replayed_uses)
    return weft_fail(WEFT_ERROR_MISUSE, "a flow that has been replayed takes no more tasks");
  for (weft_use *use = task->uses; use < task->uses + task->count; use++) {
    stand_in *found;
    WEFT_TRY(find_stand_in(task->flow, use->token, &found));
    found->use.access |= use->access;
    use->token = found->token;
  }
  return WEFT_OK;
}

static weft_status replay(weft_flow *flow) {
  if (!flow->replayed_uses) {
    WEFT_TRY(WEFT_NEW(flow->replayed_uses, flow->stand_in_count));
    for (size_t i = 0; i < flow->stand_in_count; i++)
      flow->replayed_uses[i] = flow->stand_ins[i].use;
  }
  weft_task *task;
  WEFT_TRY(task_begin(flow, flow->backend->devices, "replay", flow->replayed_uses,
                      flow->stand_in_count, TASK_REPLAY, &task));
  return weft_task_end(task, recording_replay(flow->recording, weft_task_stream(task)));
}

weft_status weft_flow_replay(weft_flow *flow) {
  if (!flow->recording) return weft_fail(WEFT_ERROR_MISUSE, "the flow was not recorded");
  WEFT_TRY(turn_take(&flow->recording_turn));
  weft_status status = replay(flow);
  pthread_mutex_unlock(&flow->recording_turn);
  return status;
}

void replay_close(weft_flow *flow) {
  recording_destroy(flow->recording);
  for (size_t i = 0; i < flow->stand_in_count; i++) weft_token_destroy(flow->stand_ins[i].token);
  free(flow->stand_ins);
  free(flow->replayed_uses);
}
